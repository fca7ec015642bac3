// Row groups that are gathered into one block, or written again with small pages, give the rows that they hold.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { tuningFrom } from '../../../src/base/tuning.ts';
import { readBlocks } from '../../../src/formats/parquet/blocks.ts';
import { sniff } from '../../../src/formats/parquet/sniff.ts';
import { ByteReader } from '../../../src/storage/byte-reader.ts';
import { filesAt, tune } from '../../support/library.mjs';
import { expectSame, NO_MATCH, save, textOf, through, withFooter, written } from './support.mjs';

const EVERY_KIND = `SELECT i id, (i % 7)::INT few, CASE WHEN i % 11 > 0 THEN i % 3 = 0 END flag, i / 8 ratio,
  CASE WHEN i % 5 > 0 THEN 'name, ' || i END AS name, 'kind ' || i % 3 kind, NULL::INT nothing, (i * 1.25)::DECIMAL(30, 2) wide,
  DATE '2020-01-01' + i::INT AS day, [{'a': range(i % 3), 'b': i}, NULL] list, {'x': i, 'y': 'y'} struct FROM range(3000) t(i)`;

const column = (value, length = 1000) => Array.from({ length }, (_, row) => value(row));

/** Returns what the scanner is told of each block of a file. */
async function blocksOf(bytes, tuning, more) {
  const open = async ({ start, end }) => ByteReader.of('t', bytes.subarray(start, end));
  const file = { name: 't', size: bytes.length, open };
  const { columns } = await sniff([{ name: 't', origin: file }], { scope: { signal: new AbortController().signal } });
  const sizes = { tuning: tuningFrom(JSON.stringify(tuning)) };
  const details = [];
  for await (const { detail } of readBlocks({ columns, ...more }, sizes, { file })) details.push(detail);
  return details;
}

test.each([
  ['V1', 3000],
  ['V2', 100_000],
])('pages of %s that do not fit in memory together are read in blocks of %i bytes', async (version, blockBytes) => {
  const at = filesAt(NO_MATCH);
  await save(EVERY_KIND, at('in.parquet'), `, PARQUET_VERSION ${version}, ROW_GROUP_SIZE 2048`);
  const tuning = { blockBytes, spillBytes: 1000 };
  const blocks = await blocksOf(readFileSync(at('in.parquet')), tuning);
  expect(new Set(blocks.map(({ slices }) => slices.get(0).codec))).toEqual(new Set(['UNCOMPRESSED']));
  const usual = await textOf(at('in.parquet'), at);
  tune(JSON.stringify(tuning));
  expect(await textOf(at('in.parquet'), at)).toBe(usual);
  await expect(textOf(at('in.parquet'), at, { tempDir: at('missing') })).rejects.toThrow(/missing/);
});

const SMALL_GROUPS = written(
  { id: column((row) => row), kind: column((row) => (row % 9 ? `kind ${(row >> 4) + (row % 2)}` : null)) },
  { rowGroupSize: 10 },
);

test('small row groups share blocks, each with a dictionary of its own', async () => {
  expect((await blocksOf(SMALL_GROUPS, {})).map(({ rows }) => rows)).toEqual([1000]);
  const at = filesAt({ ...NO_MATCH, 'in.parquet': SMALL_GROUPS });
  tune(JSON.stringify({ blockBytes: 20_000 }));
  await through(at('in.parquet'), at, { output: at('out.parquet') }).run();
  await expectSame(`FROM '${at('out.parquet')}'`, `FROM '${at('in.parquet')}'`);
});

test('the rows after a skipped row group keep their numbers', async () => {
  const rows = written(
    {
      id: column((row) => (row >= 10 && row < 20 ? 0 : 1), 30),
      text: column((row) => 'x'.repeat(row === 25 ? 2000 : 1), 30),
    },
    { rowGroupSize: 10 },
  );
  const at = filesAt({ ...NO_MATCH, 'in.parquet': rows });
  const job = textOf(at('in.parquet'), at, { where: 'id = 1', maxRowSize: 1000 });
  await expect(job).rejects.toThrow(/in\.parquet:26: this row is longer/);
});

test('a row group with no rows is passed over, whatever its offsets say', async () => {
  const file = withFooter(written({ id: [1, 2] }), (footer) => {
    const [chunk] = footer.field_4[0].field_1;
    footer.field_4.unshift({
      field_1: [{ ...chunk, field_3: { ...chunk.field_3, field_9: 0n } }],
      field_2: 0n,
      field_3: 0n,
    });
  });
  const at = filesAt({ ...NO_MATCH, 'in.parquet': file });
  expect(await textOf(at('in.parquet'), at)).toBe('id\n1\n2\n');
});

test('a table of a thousand columns is scanned in short batches', async () => {
  const names = column((place) => `c${place}`);
  const file = written(Object.fromEntries(names.map((name, place) => [name, column((row) => row + place, 150)])));
  const at = filesAt({ ...NO_MATCH, 'in.parquet': file });
  const rows = [names, ...column((row) => column((place) => row + place), 150)];
  expect(await textOf(at('in.parquet'), at)).toBe(`${rows.join('\n')}\n`);
});
