import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ByteBuffer } from '../../../src/base/byte-buffer';
import { textAt, viewOf } from '../../../src/base/bytes';
import { Rows } from '../../../src/base/rows';
import { INPUT } from '../../../src/kernel/area';
import { SLOT_BYTES, SLOT_ENTRY, SLOT_KEY_END } from '../../../src/kernel/entries';
import { Kernel } from '../../../src/kernel/kernel';
import { appendEntry, readEntry } from '../../../src/operators/exchange/entries';
import { KeyRanges, RangeSample, sortedKeys } from '../../../src/operators/exchange/key-ranges';
import { Partitioner } from '../../../src/operators/exchange/partitioner';
import { appendWireKey } from '../../../src/tasks/wire';
import { forAll } from '../../oracle/property.mjs';

const endings = fc.string({ unit: fc.constantFrom(...'\0\x08\t0a\xff'), maxLength: 9 });
const keyLists = fc
  .tuple(
    fc.constantFrom('', 'cust-', 'a long start that all share/'),
    fc.array(endings, { maxLength: 300, size: 'max' }),
    fc.array(endings),
  )
  .map(([start, ends, others]) => [...ends.map((end) => start + end), ...others]);

/** Each row is its own number. With a kernel, the batch lies in its memory. */
function rowsOf(keys, kernel) {
  const bytes = new ByteBuffer(kernel?.region(INPUT, 1 << 20));
  const [rows, base] = kernel ? [kernel.rows.clear(), kernel.address + INPUT] : [new Rows(), 0];
  for (const [number, key] of keys.entries()) {
    const start = base + bytes.length;
    bytes.appendText(key + number);
    rows.add(start + key.length, base + bytes.length, start, start + key.length);
  }
  return kernel ? rows : Object.assign(rows, { view: bytes.view });
}

function onWire(key) {
  const out = new ByteBuffer();
  appendWireKey(out, viewOf(Buffer.from(key, 'latin1')), 0, key.length);
  return out.take().toString();
}

const inWireOrder = (keys) =>
  [...keys.keys()].sort((a, b) => (keys[a] === keys[b] ? a - b : onWire(keys[a]) < onWire(keys[b]) ? -1 : 1));

test("keys are sorted as on the wire, and a key's rows keep their order", () => {
  const kernel = Kernel.withOwnHeap(1 << 20);
  const { view } = kernel.rows;
  const slots = 1 << 19;
  return forAll(keyLists, 60, async (keys) => {
    const [rows, entries] = [rowsOf(keys), new ByteBuffer(kernel.bytes.subarray(0, slots))];
    for (const row of keys.keys()) appendEntry(rows, row, entries);
    kernel.wasm.sortEntries(0, entries.length, slots);
    const sorted = new Rows(view);
    for (const slot of keys.keys()) readEntry(sorted, view.getInt32(slots + SLOT_BYTES * slot + SLOT_ENTRY, true));
    const order = keys.map((_, row) => Number(textAt(view, sorted.starts[row], sorted.ends[row])));
    expect(order).toEqual(inWireOrder(keys));
    expect(sortedKeys(keys)).toEqual(order.map((row) => keys[row]));

    const found = [];
    for (let slot = slots; slot < slots + SLOT_BYTES * keys.length; slot = view.getInt32(slot + SLOT_KEY_END, true))
      found.push(keys[order[(slot - slots) / SLOT_BYTES]]);
    expect(found).toEqual([...new Set(sortedKeys(keys))]);
  });
});

test('a key falls in the range of the last split point that is not above it, in the kernel and outside it', () => {
  const partitioner = new Partitioner(20, 1 << 16);
  return forAll(keyLists, 60, async (keys) => {
    const points = [...new Set(sortedKeys(keys.slice(0, 12)))];
    const ranges = new KeyRanges(points, partitioner);
    const expected = keys.map((key) => points.filter((point) => onWire(point) <= onWire(key)).length);
    for (const kernel of [partitioner.kernel, undefined])
      expect([...ranges.choose(rowsOf(keys, kernel)).subarray(0, keys.length)]).toEqual(expected);
  });
});

test.each([1, 50_000])('the split points of sorted rows of %i bytes are evenly spread', (bytes) => {
  const sample = new RangeSample(10);
  for (let number = 100_000; number < 200_000; number++) if (sample.wants(bytes)) sample.add(String(number));
  expect(sample.splitPoints().map((key) => Math.round((key - 100_000) / 10_000))).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9]);
});
