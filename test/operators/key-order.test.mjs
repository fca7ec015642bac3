import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ByteBuffer } from '../../src/base/byte-buffer';
import { textAt } from '../../src/base/bytes';
import { Rows } from '../../src/base/rows';
import { KeyRanges, KeySorter, rankedText } from '../../src/operators/sorted/key-order';
import { appendKey } from '../../src/tasks/wire';
import { forAll } from '../oracle/property.mjs';

const endings = fc.string({ unit: fc.constantFrom(...'\0\x08\t0a\xff'), maxLength: 9 });
const keyLists = fc
  .tuple(fc.constantFrom('', 'customer-'), fc.array(endings, { maxLength: 300, size: 'max' }), fc.array(endings))
  .map(([start, ends, others]) => [...ends.map((end) => start + end), ...others]);

function rowsOf(keys) {
  const [bytes, rows] = [new ByteBuffer(), new Rows()];
  for (const key of keys) {
    rows.add(0, 0, bytes.length, bytes.length + key.length);
    bytes.appendText(key);
  }
  return Object.assign(rows, { view: bytes.view });
}

function onWire({ view, keyStarts, keyEnds }, row) {
  const out = new ByteBuffer();
  appendKey(out, view, keyStarts[row], keyEnds[row]);
  return textAt(out.view, 0, out.length);
}

test("keys are sorted as on the wire, and a key's rows keep their order", () => {
  const sorter = new KeySorter();
  return forAll(keyLists, 60, async (keys) => {
    const rows = rowsOf(keys);
    const digits = keys.map((_, row) => onWire(rows, row));
    const expected = [...keys.keys()].sort((a, b) =>
      digits[a] === digits[b] ? a - b : digits[a] < digits[b] ? -1 : 1,
    );
    sorter.sort(rows);
    expect([...sorter.order.subarray(0, keys.length)]).toEqual(expected);
    const found = [];
    for (let from = 0; from < keys.length; from = sorter.keyEnds[from]) found.push(keys[sorter.order[from]]);
    expect(found).toEqual([...new Set(expected.map((row) => keys[row]))]);
  });
});

test('a key falls in the range of the last bound that is not above it', () =>
  forAll(keyLists, 60, async (keys) => {
    const rows = rowsOf(keys);
    const texts = keys.map((_, row) => rankedText(rows.view, rows.keyStarts[row], rows.keyEnds[row]));
    const bounds = [...new Set(texts.slice(0, 12).sort())];
    const ranges = new KeyRanges(bounds).find(rows, new Int32Array(keys.length));
    expect([...ranges]).toEqual(texts.map((text) => bounds.filter((bound) => bound <= text).length));
  }));
