// Converts the rarer encodings into the PLAIN one, a page at a time, so that there is only one way to read values.
import type { Encoding } from 'hyparquet';
import { alpDecode } from 'hyparquet/src/alp.js';
import { byteStreamSplit } from 'hyparquet/src/encoding.js';
import { bufferOf } from '../../base/bytes.js';
import type { Area, Workspace } from './allocator.js';
import { checkPageSize, decoding, Unreadable } from './faults.js';
import { type Stretch, unknownEncoding } from './pages.js';
import type { Leaf } from './schema.js';

/** A range of values in the PLAIN encoding. If `width` is zero, each value is preceded by its length. */
export interface PlainValues {
  at: number;
  end: number;
  width: number;
}

export function toPlain(
  encoding: Encoding,
  [from, end]: Stretch,
  count: number,
  leaf: Leaf,
  area: Area,
  space: Workspace,
): PlainValues {
  const { physical, width } = leaf;
  const { instance } = space;
  checkPageSize(count * (width || 8));
  if (physical.endsWith('ARRAY') && (encoding === 'DELTA_BYTE_ARRAY' || encoding === 'DELTA_LENGTH_BYTE_ARRAY')) {
    return fromPrefixed(encoding === 'DELTA_BYTE_ARRAY', [from, end], count, leaf, area, space);
  }
  if (encoding === 'DELTA_BINARY_PACKED' && (physical === 'INT32' || physical === 'INT64')) {
    const at = area.fit(count * width);
    instance.wasm.readDeltas(from, end, width, at, count);
    return { at, end: at + count * width, width };
  }
  if (encoding !== 'BYTE_STREAM_SPLIT' && encoding !== 'ALP') throw unknownEncoding(encoding);
  const reader = { view: new DataView(instance.bytes.buffer, from, end - from), offset: 0 };
  const bytes = decoding("a page's values are malformed", () => {
    const values =
      encoding === 'ALP' ? alpDecode(reader, count, physical) : byteStreamSplit(reader, count, physical, width);
    return Array.isArray(values) ? Buffer.concat(values) : bufferOf(values);
  });
  const at = area.hold(bytes);
  return { at, end: at + bytes.length, width };
}

function fromPrefixed(
  hasPrefixes: boolean,
  [from, end]: Stretch,
  count: number,
  leaf: Leaf,
  area: Area,
  space: Workspace,
) {
  const { wasm } = space.instance;
  const lengths = space.scratch.fit(8 * count);
  const suffixes = hasPrefixes ? lengths + 4 * count : lengths;
  const afterPrefixes = hasPrefixes ? wasm.readDeltas(from, end, 4, lengths, count) : from;
  const text = wasm.readDeltas(afterPrefixes, end, 4, suffixes, count);
  const total = wasm.totalOf(lengths, hasPrefixes ? 2 * count : count);
  checkPageSize(total + 4 * count);
  const at = area.fit(total + 4 * count);
  const last = wasm.readPrefixed(text, end, hasPrefixes ? lengths : 0, suffixes, count, at);
  if (leaf.width > 0 && total !== leaf.width * count) throw new Unreadable("a page's values have the wrong length");
  return { at, end: last, width: 0 };
}
