// The kernel's as-of and range joins against the TypeScript's, through the library.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { forAll } from '../oracle/property.mjs';
import { lines } from '../support/library.mjs';
import { bothWays } from './both-ways.mjs';

/** In order. Some have more digits than the kernel reads, and some more than fixed point holds. */
const NUMBERS =
  `-1000000.5 -1000000 -999999.999999999 -1 -0 0.0000000001 0.0000000002 0.000000001 0.5 1 02 3.50 1e1 999999
  1000000 12345678 123456789 9999999999999999 10000000000000000 1234567890123456789012345`.split(/\s+/);

const key = fc.constantFrom('a', 'a', 'A', 'abc', 'abcd', 'abcdefgh', 'abcdXefgh', 'abcdYefgh', '');
const place = fc.nat(NUMBERS.length - 1);
const row = fc.tuple(key, place, place, fc.nat(11)).map(([own, a, b, open]) => {
  const ends = [Math.min(a, b), Math.max(a, b)].map((end, side) => (open === side ? '' : NUMBERS[end]));
  return `${own},${ends},v\n`;
});
const text = fc.array(row, { minLength: 1, maxLength: 40, size: 'max' }).map((rows) => `a,1,3,v\n${rows.join('')}`);

const CONDITIONS = [
  { asOf: '2=2' },
  { asOf: '2=2', direction: 'forward', strict: true },
  { asOf: '2=2', direction: 'nearest', within: '2' },
  { between: '2=2,3' },
  { between: '2=2,3', halfOpen: true },
  { overlaps: '2,3' },
  { overlaps: '2,3', halfOpen: true },
];

test('the kernel gives the same bytes and report', () => {
  const cases = fc.record({
    texts: fc.tuple(text, text),
    condition: fc.constantFrom(...CONDITIONS),
    type: fc.constantFrom('inner', 'inner', 'left', 'full', 'right', 'semi', 'anti'),
    shape: fc.constantFrom(
      {},
      {},
      { select: 'left.2' },
      { on: undefined },
      { on: undefined, ignoreCase: true },
      { null: '02' },
    ),
    tuning: fc.record({
      hashMask: fc.constantFrom(-1, -1, 0),
      chunkBytes: fc.constantFrom(1, 1 << 19),
      // An inexact value takes its whole batch from the kernel, so some batches are of a row or two.
      windowBytes: fc.constantFrom(70, 1 << 17),
    }),
  });
  return forAll(cases, 250, async ({ texts, condition, type, shape, tuning }) => {
    await bothWays(texts, { ...condition, type, ...shape, compare: 'number' }, tuning);
  });
});

test.each([
  ['many batches', 5000, 3, 1],
  ['more partners than it lists', 300, 17, 1],
  ['more partners than a list holds', 2500, 2500, 1],
  ['more output than it has room for', 40, 3, 60_000],
  ['rows longer than that room', 2, 1, 1_100_000],
])('so it does with %s', async (_, count, reach, length) => {
  const points = reach > 1000 ? 3 : count;
  const left = lines(points, (n) => `k,${count - 1 - n},x`);
  const right = lines(count, (n) => `k,${(n * 7) % count},${((n * 7) % count) + reach},${'y'.repeat(length)}`);
  const { output } = await bothWays([left, right], { between: '2=2,3', halfOpen: true });
  const partners = Array.from({ length: points }, (_, n) => Math.min(count - n, reach));
  expect(output.rows).toBe(partners.reduce((sum, own) => sum + own));
});
