import { readdirSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { viewOf } from '../../src/base/bytes';
import { RowBuffer } from '../../src/operators/sorted/row-buffer';
import { bash, folderWith } from '../support/shell.mjs';
import { linesOf, reduce } from './in-process.mjs';
import { joinSpec } from './jobs.mjs';

function pagesOf(rows, spillBytes) {
  const buffer = new RowBuffer(spillBytes, { sorts: true });
  for (const row of rows) buffer.add(viewOf(Buffer.from(row)), 0, row.length);
  const pages = Array.from({ length: buffer.seal() }, (_, index) => {
    const { lines } = buffer.pageAt(index);
    return lines.bytes.toString('latin1', 0, lines.length - 1).split('\n');
  });
  buffer.clear();
  return pages;
}

test('a buffer gives its rows back in byte order, on the same pages whatever order they came in', () => {
  const rows = fc.array(fc.stringMatching(/^[ab\t]{0,12}$/), { maxLength: 120, size: 'max' });
  fc.assert(
    fc.property(rows, fc.constantFrom(1, 64, 320, 800, 1 << 20), (unsorted, spillBytes) => {
      const pages = pagesOf(unsorted, spillBytes);
      expect(pages.flat()).toEqual(unsorted.toSorted());
      expect(pagesOf(unsorted.toSorted(), spillBytes)).toEqual(pages);
    }),
    { seed: 1, numRuns: 150 },
  );
});

const rowsOf = (side, count) => Array.from({ length: count }, (_, n) => `k\t${side}${100 + n}`);
const [LEFT, RIGHT] = [rowsOf('l', 40), rowsOf('r', 50)];
const LINES = [...LEFT.map((row) => `7900\tL\t${row}\n`), ...RIGHT.map((row) => `7900\tR\t${row}\n`)];

test.each([
  ['in memory', 1 << 20],
  ['spilled', 400],
])("a key's lines give the same bytes in any order, %s", async (_, spillBytes) => {
  const joined = async (lines) =>
    (await reduce(await joinSpec('inner', {}, { spillBytes }), lines.join(''))).channels[0];
  const fromSorted = await joined(LINES);
  expect(linesOf(fromSorted)).toEqual(LEFT.flatMap((left) => RIGHT.map((right) => `${left}\t${right}\n`)));
  const orders = fc.sample(fc.shuffledSubarray(LINES, { minLength: LINES.length }), { seed: 1, numRuns: 10 });
  for (const lines of [LINES.toReversed(), ...orders]) expect((await joined(lines)) === fromSorted).toBe(true);
});

test('the reducer spills to TMPDIR, and leaves nothing there', async () => {
  const folder = folderWith();
  const reduceWith = (TMPDIR) =>
    bash('mrjoin-reduce --type semi', { input: LINES.join(''), env: { TMPDIR, MRJOIN_TUNING: '{"spillBytes":400}' } });
  expect((await reduceWith(folder)).stdout).toBe(`${LEFT.join('\n')}\n`);
  expect(readdirSync(folder)).toEqual([]);
  expect(await reduceWith(`${folder}/missing`)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(`${folder}/missing`),
  });
});
