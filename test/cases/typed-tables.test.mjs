// Typed tables with the options that were first made for text.
import { gzipSync } from 'node:zlib';
import { DuckDBInstance } from '@duckdb/node-api';
import { describe, expect, test } from 'vitest';
import { filesAt, join, STRATEGIES } from '../support/library.mjs';
import { bash } from '../support/shell.mjs';
import { check, encoded } from './check.mjs';

const database = await (await DuckDBInstance.create(':memory:', { threads: '1' })).connect();

async function parquetOf(query) {
  const path = filesAt({})('t.parquet');
  await database.run(`COPY (${query}) TO '${path}'`);
  return path;
}

const pairsOf = async (job) => (await job.toArray()).map(({ n, m }) => `${n}${m}`).sort();

describe('infinite ends', () => {
  const days = ['1999-01-01', '2024-01-01', '9999-01-01'].map((t, n) => ({ n, t }));
  const ranges = "(VALUES ('a', '-infinity', '2024-01-01'), ('b', '2024-01-01', 'infinity')) t(m, low, high)";
  const cases = [
    ['DATE', {}],
    ['TIMESTAMP', { timeZone: 'Europe/Paris' }],
    ['TEXT', {}],
  ];

  test.each(cases)('of a %s are beyond every time', async (type, options) => {
    const right = await parquetOf(`SELECT m, low::${type} AS low, high::${type} AS high FROM ${ranges}`);
    for (const strategy of STRATEGIES) {
      const job = join(days, right, { between: 't=low,high', strategy, ...options });
      expect(await pairsOf(job)).toEqual(['0a', '1a', '1b', '2b']);
    }
  });

  test('of floats are open, and no value', async () => {
    const right = [
      { m: 'a', low: -Infinity, high: 0 },
      { m: 'b', low: 0, high: Infinity },
    ];
    const joined = (...values) =>
      join(
        values.map((t, n) => ({ n, t })),
        right,
        { between: 't=low,high' },
      );
    expect(await pairsOf(joined(-1e300, 1e300))).toEqual(['0a', '1b']);
    await expect(joined(1, Infinity).toArray()).rejects.toThrow(/"Infinity" is not a number.*make it a real null/s);
  });

  test('years with a sign are as far apart as the calendar says', async () => {
    const times = ['-000401-03-01', '-000400-02-29', '-000001-12-31', '0000-03-01', '+012345-06-07'];
    for (const [index, t] of times.slice(1).entries()) {
      const report = await join([{ t }], [{ t: times[index] }], { asOf: 't' }).run();
      expect(report.ordered.asOf.distance.greatest).toBe((Date.parse(t) - Date.parse(times[index])) / 1000);
    }
  });
});

test.each([
  ['TIMESTAMP', '1970-01-01T00:00:00', 'TIMESTAMP'],
  ['TIMESTAMPTZ', '9999-12-31T23:59:59.999999Z', 'TIMESTAMP WITH TIME ZONE'],
  ['TIME', '00:00:00.5', 'TIME'],
  ['TIMESTAMP', '1970-01-01T00:00:00Z', 'VARCHAR'],
  ['TIMESTAMP', '2024-02-30T00:00:00', 'VARCHAR'],
  ['TIMESTAMP_MS', '1970-01-01T00:00:00.0001', 'VARCHAR'],
  ['TIMESTAMP_NS', '9999-12-31T00:00:00', 'VARCHAR'],
])('a %s that is filled with %s is a %s', async (type, fill, expected) => {
  const right = await parquetOf(`SELECT 1 AS k, NULL::${type} AS t`);
  const output = filesAt({})('out.parquet');
  await join([{ k: 2 }], right, { on: 'k', type: 'left', fill, output }).run();
  const found = await database.runAndReadAll(`SELECT typeof(t), t = '${fill}' FROM '${output}'`);
  expect(found.getRowsJS()).toEqual([[expected, true]]);
});

describe('a refusal names the cause', () => {
  test('of packed JSON Lines under a plain name', async () => {
    const at = filesAt({ 'l.jsonl': gzipSync('{"k":1}\n') });
    await expect(join(at('l.jsonl'), [{ k: 1 }], { on: 'k' }).run()).rejects.toThrow('this is gzip data');
  });

  test('of --no-header, when only one table has none', async () => {
    const at = filesAt({ 'l.jsonl': '{"k":1}\n', 'r.csv': '1,x\n' });
    const run = (options) => join(at('l.jsonl'), at('r.csv'), { on: 'k=1', ...options }).run();
    await expect(run({ header: false })).rejects.toThrow('--no-right-header');
    expect((await run({ rightHeader: false })).output.rows).toBe(1);
  });

  test('of JSON Lines that the bare mapper is given', async () => {
    const cwd = filesAt({ 'l.jsonl': '{"k":1}\n', r: '1\tx\n' })();
    const { status, stderr } = await bash('mrjoin-map --left l.jsonl --right r', { cwd });
    expect([status, stderr]).toEqual([1, expect.stringContaining('Use the mrjoin command')]);
  });
});

describe("a table's format", () => {
  const files = { 'r.csv': 'id,w\nKöln,x\n', 'user.json': '{"user":{"id":"Köln"}}\n' };

  check('is the same to its key as to its reader, under the ending .json too', {
    files,
    run: 'mrjoin join user.json r.csv --on user.id=id --select w',
    rows: '{"w":"x"}\n',
  });

  for (const format of ['parquet', 'xlsx']) {
    check(`spares a pipe of ${format} the encoding of the other table`, {
      files: { ...files, 'latin.csv': encoded('id,v\nKöln,y\n', 'latin1') },
      run: `mrjoin join r.csv r.csv --on id --select id --output-format ${format} |
        mrjoin join - latin.csv --left-format ${format} --encoding latin1 --on id`,
      rows: 'id,id_right,v\nKöln,Köln,y\n',
    });
  }

  check('is decoded if an option says that it is text, whatever its name', {
    files: { ...files, 'l.pq': encoded('id\nKöln\n', 'latin1') },
    run: 'mrjoin join l.pq r.csv --left-format csv --left-encoding latin1 --on id',
    rows: 'id,id_right,w\nKöln,Köln,x\n',
  });
});
