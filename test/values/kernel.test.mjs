import fc from 'fast-check';
import { expect, test } from 'vitest';
import { HANDED_BACK, NOT_A_NUMBER } from '../../src/kernel/scales';
import { canonicalNumber, isNumber } from '../../src/values/numbers';
import { rankOf } from '../../src/values/ranks';
import { readableRank, ValueReader } from '../../src/values/values';
import { forAll } from '../oracle/property.mjs';
import { cellsOf, kernel, SCALES, written } from './cells.mjs';

const following = fc.constantFrom('\t', '123', '.5', 'e1', 'T09:30', ' 09:30', ':30', 'Z', '+01:00', '30', 'S', '.1.1');

test('the kernel spells and ranks numbers as the reference does', () => {
  return forAll(fc.tuple(cellsOf({ kind: 'number' }), following), 2000, ([cell, after]) => {
    for (const [name, reference] of Object.entries({ writeNumberKey: canonicalNumber, writeNumberRank: rankOf })) {
      expect([HANDED_BACK, isNumber(cell) ? reference(cell) : NOT_A_NUMBER]).toContain(written(name, cell, after));
    }
  });
});

test.each(SCALES)('the kernel ranks cells as the reference does, and takes the usual ones: %j', async (scale) => {
  const reader = new ValueReader(scale, kernel);
  let [seen, taken] = [0, 0];
  await forAll(fc.tuple(cellsOf(scale), following), 1000, ([cell, after]) => {
    seen++;
    const early = written('writeRank', cell, after, reader.kernelScale);
    const rank = reader.rank(cell);
    const late = written('writeRank', cell, after, reader.kernelScale);
    for (const found of [early, late]) expect([HANDED_BACK, rank]).toContain(found);
    if (late !== HANDED_BACK) taken++;
    if (
      typeof rank !== 'string' ||
      scale.timeFormat ||
      scale.kind === 'address' ||
      (scale.dated === false && scale.zoned)
    )
      return;
    expect(reader.rank(readableRank(rank, scale))).toBe(rank);
  });
  expect(taken).toBeGreaterThan(seen / 10);
});
