// Keys that are whole numbers are found through an index. The merge join of --sorted, which has none, is the reference.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { HASH_REGION, INPUT, PICKED } from '../../src/kernel/area';
import { createHeap } from '../../src/kernel/heap';
import { Kernel } from '../../src/kernel/kernel';
import { NOT_A_KEY_NUMBER } from '../../src/kernel/records';
import { LARGEST_NUMBER } from '../../src/kernel/regions/hash';
import { Arena } from '../../src/operators/hash/arena';
import { layOutIndex, noNumbers, numberOf } from '../../src/operators/hash/number-index';
import { forAll } from '../oracle/property.mjs';
import { lines } from '../support/library.mjs';
import { bothWays } from './both-ways.mjs';

test.each([
  ['0', 0],
  ['7', 7],
  ['1020', 1020],
  ['99999999', 99_999_999],
  ...['', '00', '07', '100000000', '-1', '+1', '1.0', '1 ', '1/', ':', '1\xb1'].map((key) => [key, NOT_A_KEY_NUMBER]),
])('the key %j has the number %d, in the kernel and outside it', (key, number) => {
  const kernel = Kernel.withOwnHeap();
  const start = kernel.address + INPUT;
  kernel.bytes.write(`${key}55555555`, start, 'latin1');
  kernel.rows.clear().add(0, 0, start, start + key.length);
  kernel.wasm.readNumbers(1);
  expect([kernel.words(PICKED)[0], kernel.words(HASH_REGION + LARGEST_NUMBER)[0]]).toEqual([number, number]);
  expect(numberOf(kernel.rows.view, start, start + key.length)).toBe(number);
});

test('only keys that lie close together get an index', () => {
  const rangeOf = (least, largest) =>
    layOutIndex(new Arena(createHeap(1 << 16, 1)), { ...noNumbers(), least, largest }, 10)?.range;
  expect([rangeOf(500, 539), rangeOf(500, 599), rangeOf(99_999_999, NOT_A_KEY_NUMBER)]).toEqual([
    40,
    undefined,
    undefined,
  ]);
});

const numberFrom = (least) => fc.nat(12).map((number) => `${least + number}`);
const otherKey = fc.constantFrom('', '00', '01', '-1', '1.0', 'a', '"3"', '99999999', '100000000');
const textOf = (key) =>
  fc
    .array(key, { minLength: 1, maxLength: 14, size: 'max' })
    .map((keys) => lines(keys.length, (n) => `${keys[n]},${n}`));

test('joins on numbers give the same rows and report', () => {
  const cases = fc.constantFrom(0, 95, 99_999_990).chain((least) =>
    fc.record({
      texts: fc.array(fc.oneof(textOf(numberFrom(least)), textOf(fc.oneof(numberFrom(least), otherKey))), {
        minLength: 2,
        maxLength: 3,
      }),
      type: fc.constantFrom('inner', 'left', 'full', 'right', 'semi', 'anti', 'semi', 'anti'),
      keep: fc.constantFrom({}, {}, { rightKeep: 'last' }),
      tuning: fc.record({
        orderedBytes: fc.constantFrom(0, 1 << 20),
        blockBytes: fc.constantFrom(16, 1 << 20),
      }),
    }),
  );
  return forAll(cases, 150, async ({ texts, type, keep, tuning }) => {
    const takesMany = ['inner', 'left', 'full'].includes(type);
    await bothWays(takesMany ? texts : texts.slice(0, 2), { type, ...(takesMany && keep) }, tuning);
  });
});

test.each(['semi', 'anti'])('a %s join counts keys of many batches and lengths, on threads', async (type) => {
  const keyOf = (n) => (n % 50 === 0 ? `k${n}` : (n * n) % 30_011);
  const texts = [lines(9000, (n) => `${n % 7 === 0 ? `k${n}` : 5 * n},x`), lines(9000, (n) => `${keyOf(n)},y`)];
  const { left, right } = await bothWays(texts, { type, threads: 2 }, { inlineBytes: 0, blockBytes: 1 << 12 });
  expect([left.matched > 100, right.unmatched > 100]).toEqual([true, true]);
});

test.each(['inner', 'semi'])('a %s join finds the numbers of rows that are too long for the kernel', async (type) => {
  const long = 'x'.repeat(3_200_000);
  const texts = [`1,a\n2,${long}\n9,${long}\n3,b\n`, type === 'semi' ? `2,c\n3,${long}\n3,d\n` : '2,c\n3,d\n'];
  const { left } = await bothWays(texts, { type });
  expect([left.matched, left.unmatched]).toEqual([2, 2]);
});
