// Tables that are too large to read. Small blocks shrink every limit, so that 60,000 rows count as many millions.
import { createReadStream } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { filesAt, join, library, tune } from '../support/library.mjs';
import { csv, dice, range, shuffled } from './tables.mjs';

const ROWS = 60_000;
const SMALL_BLOCKS = JSON.stringify({ blockBytes: 1 << 14 });
const roll = dice(1);

/** Half of the left keys are on the right. Both tables number their rows, and have a column of small integers. */
const LEFT = range(ROWS, (n) => [n, `K${1e6 + 2 * n}`, roll(50)]);
const RIGHT = range(ROWS, (n) => [roll(50), `K${1e6 + 4 * n}`, n % 1000]);
const [LEFT_NAMES, RIGHT_NAMES] = ['row,ref,qty', 'qty,code,batch'];

const jsonLines = (rows) =>
  csv(
    '',
    rows.map(([qty, code, batch]) => JSON.stringify({ qty, code, batch })),
  );
const inParts = (rows) =>
  Object.fromEntries(range(6, (n) => [`r/part=${n}/0.csv`, csv(RIGHT_NAMES, rows.slice((n - 1) * 1e4, n * 1e4))]));

const RIGHT_TABLES = {
  'shuffled text': ['r.csv', () => ({ 'r.csv': csv(RIGHT_NAMES, shuffled(RIGHT, roll)) })],
  'text in the opposite order': ['r.csv', () => ({ 'r.csv': csv(RIGHT_NAMES, RIGHT.toReversed()) })],
  'cells that span lines': [
    'r.csv',
    () => ({
      'r.csv': csv(
        `${RIGHT_NAMES},note`,
        RIGHT.toReversed().map((row) => [row, '"a,\n""b""\nc"']),
      ),
    }),
  ],
  'compressed text': ['r.csv.gz', () => ({ 'r.csv.gz': gzipSync(csv(RIGHT_NAMES, RIGHT.toReversed())) })],
  'JSON Lines': ['r.jsonl', () => ({ 'r.jsonl': jsonLines(RIGHT.toReversed()) })],
  'a folder': ['r', () => inParts(RIGHT.toReversed())],
};

function expectKey({ keys: [best], left, right }) {
  expect(best.options).toEqual({ on: 'ref=code' });
  expect(best.leftMatched).toBeGreaterThan(0.25);
  expect(best.leftMatched).toBeLessThan(0.85);
  for (const table of [left, right]) {
    expect(table.isSampled).toBe(true);
    expect(table.rows).toBeLessThan(ROWS / 4);
    expect(table.allRows / ROWS).toBeCloseTo(1, 0);
  }
}

test.each(Object.entries(RIGHT_TABLES))('the key is found in %s', async (_, [path, make]) => {
  const at = filesAt({ 'l.csv': csv(LEFT_NAMES, LEFT), ...make() });
  tune(SMALL_BLOCKS);
  expectKey(await library.suggest(at('l.csv'), at(path)));
});

test('the key is found in Parquet and in a pipe', async () => {
  const at = filesAt({ 'l.csv': csv(LEFT_NAMES, LEFT), 'r.csv': csv(RIGHT_NAMES, shuffled(RIGHT, roll)) });
  await join(at('r.csv'), at('r.csv'), { on: 'code', type: 'semi', output: at('r.parquet') }).run();
  tune(JSON.stringify({ blockBytes: 1 << 15 }));
  const found = await library.suggest({ name: 'l.csv', stream: createReadStream(at('l.csv')) }, at('r.parquet'));
  expect([found.keys[0].options, found.left.isSampled, found.right.allRows]).toEqual([{ on: 'ref=code' }, true, ROWS]);
});

test.each([
  ['sorted starts cannot meet', (rows) => rows, [{ options: { on: 'code' }, leftMatched: undefined, isWeak: true }]],
  ['shuffled ones would have met', (rows) => shuffled(rows, roll), []],
])('names alone suggest a key only if the samples prove nothing: %s', async (_, order, keys) => {
  const codes = (first) => gzipSync(csv('code', order(range(2 * ROWS, (n) => `K${first + n}`))));
  const at = filesAt({ 'l.csv.gz': codes(1e6), 'r.csv.gz': codes(2e6) });
  tune(JSON.stringify({ blockBytes: 1 << 11 }));
  expect((await library.suggest(at('l.csv.gz'), at('r.csv.gz'))).keys).toMatchObject(keys);
});

test.each([
  ['l.csv', 'ref\n', (n) => `K${n}\n`],
  ['l.jsonl', '', (n) => `{"ref":"K${n}"}\n`],
])('an endless %s gets an answer', async (name, header, line) => {
  async function* stream() {
    yield header;
    for (;;) yield range(1000, line).join('');
  }
  tune(JSON.stringify({ blockBytes: 1 << 12 }));
  const { keys, left } = await library.suggest(
    { name, stream: stream() },
    range(1000, (n) => ({ code: `K${n}` })),
  );
  expect([keys[0].options.on, left.isSampled, left.allRows]).toEqual(['ref=code', true, undefined]);
});
