import { expect, test } from 'vitest';
import { viewOf } from '../../src/base/bytes';
import { BloomFilter } from '../../src/operators/hash/bloom-filter';

test('a filter lets through every key that it has, and few others', () => {
  const keys = Array.from({ length: 40_000 }, (_, n) => [viewOf(Buffer.from(`${n}`)), 0, `${n}`.length]);
  const [held, others] = [keys.slice(0, 20_000), keys.slice(20_000)];
  const filter = BloomFilter.forKeys(held.length);
  for (const key of held) filter.add(...key);
  expect(held.every((key) => filter.mayHave(...key))).toBe(true);
  expect(others.filter((key) => filter.mayHave(...key)).length / others.length).toBeLessThan(0.03);
});
