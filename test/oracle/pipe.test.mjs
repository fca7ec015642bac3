import { expect, test } from 'vitest';
import { bash } from '../support/shell.mjs';
import { joinCases } from './cases.mjs';
import { expectedOf, expectRows } from './expected.mjs';
import { inFolder, store } from './files.mjs';
import { flagsOf } from './flags.mjs';
import { forAll } from './property.mjs';

const inTask = (name) => `mapreduce_map_input_file=hdfs://localhost/in/${name} mapreduce_map_input_start=0`;

/** Each way stores the tables, and gives the command that maps them. */
const WAYS = {
  '--left and --right': (tables, folder, map) => {
    const [left, right] = tables.map((table, side) =>
      store(table, folder, `t${side}`, table.kept.replace('stream', 'file')),
    );
    return `${map} ${flagsOf({ left, right })}`;
  },
  '--side': (tables, folder, map) => {
    const [left, right] = tables.map((table, side) => store(table, folder, `t${side}`, 'file'));
    return `{ ${map} --side right < ${right}; ${map} --side left < ${left}; }`;
  },
  "a task's path": (tables, folder, map) => {
    const tasks = tables.map((table, side) => {
      const path = store(table, folder, `t${side}`, 'file');
      return `${inTask(`t${side}/part-0`)} ${map} --left t0 --right t1 < ${path} 2> /dev/null;`;
    });
    return `{ ${tasks.join(' ')} }`;
  },
  widths: (tables, folder, map) => {
    const paths = tables.map((table, side) => store({ ...table, lastLineOpen: false }, folder, `t${side}`, 'file'));
    return `cat ${paths.join(' ')} | ${map} ${flagsOf({ leftWidth: tables[0].width, rightWidth: tables[1].width })}`;
  },
};

test.each(Object.keys(WAYS).map((way, index) => [way, 4 + index]))(
  'the pipe with sides told by %s agrees with SQL',
  (way, runs) => {
    const even = way === 'widths';
    const cases = joinCases({ bare: true, even }).filter(({ tables }) => !even || tables[0].width !== tables[1].width);
    return forAll(cases, runs, (job) =>
      inFolder(async (folder) => {
        const { type, select, pad, coalesce, ...keyOptions } = job.options;
        const [leftOn, rightOn] = job.tables.map(({ key }) => key.map((column) => column + 1));
        const [leftWidth, rightWidth] =
          even && job.tables.every(({ rows }) => rows.length > 0) ? job.tables.map(({ width }) => width) : [];
        const map = WAYS[way](job.tables, folder, `mrjoin-map ${flagsOf({ ...keyOptions, leftOn, rightOn })}`);
        const shaping = { select, pad, coalesce, leftOn, rightOn, leftWidth, rightWidth };
        const line = `${map} | sort | mrjoin-reduce ${flagsOf({ type, null: keyOptions.null, ...shaping })}`;
        const { status, stderr, bytes } = await bash(line, { env: { MRJOIN_TUNING: JSON.stringify(job.tuning) } });
        expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
        expectRows(bytes, await expectedOf(job), 'any');
      }),
    );
  },
);
