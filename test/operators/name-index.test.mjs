import { expect, test } from 'vitest';
import { viewOf } from '../../src/base/bytes';
import { NameIndex } from '../../src/operators/graph/name-index';
import { OutOfRoom } from '../../src/operators/out-of-room';

const rangeOf = (key) => [viewOf(Buffer.from(key)), 0, key.length];

function idOf(index, key) {
  const [view, start, end] = rangeOf(key);
  index.prepare(view, Int32Array.of(start), Int32Array.of(end), 0, 1);
  return index.id(index.findOrAdd(0, view, start, end));
}

const indexOf = (bytes, hashMask = -1) => NameIndex.create({ bytes, bytesPerKey: 0 }, 0, 0, hashMask);

test.each([-1, 3, 0])('with the hash mask %i, keys keep their ids as the index grows', (hashMask) => {
  const index = indexOf(1 << 20, hashMask);
  const keys = ['', '\0', '\0\0', ...Array.from({ length: 500 }, (_, n) => `key ${n}`)];
  for (const key of [...keys, ...keys]) index.add(...rangeOf(key));
  expect(index.size).toBe(keys.length);
  expect(keys.map((key) => idOf(index, key))).toEqual([...keys.keys()]);
  expect(idOf(index, 'key 500')).toBe(keys.length);
});

test('an index does not outgrow its room', () => {
  expect(() => indexOf(1000).add(...rangeOf('k'.repeat(1300)))).toThrow(OutOfRoom);
  const index = indexOf(1000);
  expect(() => Array.from({ length: 60 }, (_, n) => index.add(...rangeOf(`${n}`)))).toThrow(OutOfRoom);
});
