// The mapper and the reducer as Hadoop runs them for the driver, with its Bloom filter and its spread hot keys.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { channelFile, NOTES, SIDE_FOLDER } from '../../src/tasks/side-files';
import { encodeSpec } from '../../src/tasks/task-spec';
import { bash } from '../support/shell.mjs';
import { joinCases, TYPES } from './cases.mjs';
import { DIALECTS, plainCell } from './dialects.mjs';
import { expectedOf } from './expected.mjs';
import { inFolder } from './files.mjs';
import { forAll } from './property.mjs';
import { checkTasks, hintsFor, inLines, specOf, taskWays } from './tasks.mjs';

const inBundles = (folder) => async (spec, way) => {
  const { spread, filter } = await hintsFor(spec, way);
  const file = join(folder, 'filter');
  if (filter) writeFileSync(file, filter.bloom.words);
  const JOB = encodeSpec({ ...spec, texts: undefined, spread, filter: filter && { table: filter.table, file } });
  const env = { JOB, [SIDE_FOLDER]: folder };
  const { stderr, bytes } = await bash('mrjoin-map --job $JOB | sort | mrjoin-reduce --job $JOB', { env });
  expect(stderr).toBe('');
  const paths = [1, 2].map((channel) => join(folder, `${channelFile(channel)}-reduce`));
  return {
    channels: [[bytes], ...paths.map((path) => (existsSync(path) ? [readFileSync(path)] : []))],
    tallies: ['map', 'reduce'].map((role) => JSON.parse(readFileSync(join(folder, `${NOTES}-${role}`)))),
  };
};

const check = (job, way, runIn = () => inLines) =>
  inFolder(async (folder) => {
    const spec = await specOf(job, folder);
    return spec && checkTasks(job, await expectedOf(job), spec, runIn(folder), way);
  });

test("several reducers agree with SQL, whatever the order of a key's lines, and with a filter and spread keys", () =>
  forAll(fc.tuple(joinCases(), taskWays), 190, async (own) => void (await check(...own))));

/** One hot key on both sides and one on each alone, and more hopeless keys than the report's sample lets through. */
function skewedJob(type) {
  const table = (name, keys) => {
    const rows = [...keys, ...Array.from({ length: 4000 }, (_, n) => `${name}${n}`), ''].map((key, n) => [
      plainCell(key),
      plainCell(`v${n}`),
    ]);
    return { dialect: DIALECTS.tsv, header: false, lineEnd: '\n', key: [0], lines: rows, rows };
  };
  const tables = [table('l', [...'hxhhxhhxhbb']), table('r', [...'hyhhyhyhyb'])];
  return { tables, options: { type }, tuning: {} };
}

test.each(TYPES.map((type) => [type, ['inner', 'right'].includes(type) ? 0 : 1]))(
  'the bundles agree with SQL on --type %s, with the shortcuts on table %i',
  async (type, table) => {
    const { tallies } = await check(skewedJob(type), { probe: table, shares: 7, hotKeys: 2, filters: true }, inBundles);
    const [mapped, reduced] = tallies;
    // The one null key is counted by the mapper in any case.
    expect(mapped.counts.sides[table].unmatched > 1).toBe(type !== 'full');
    expect(reduced.examples.spread).toEqual([['h', [6, 5]]]);
  },
);
