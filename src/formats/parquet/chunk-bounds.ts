// Finds the least and the greatest value of a column chunk that is being written. Readers use these bounds to skip the
// row groups that a filter rules out.
import { unconvertMinMax } from 'hyparquet-writer/src/unconvert.js';
import { bufferOf } from '../../base/bytes.js';
import type { ByteText } from '../../base/text.js';
import type { Workspace } from './allocator.js';
import { BOOLEAN, BYTES, CELL_BYTES, FLOAT, INT96, UNSIGNED, UUID, WIDE_DECIMAL } from './codes.js';
import type { ChunkStatistics } from './frames.js';
import type { Leaf } from './schema.js';

/** The bounds of strings in the footer are truncated to this many bytes, as other writers truncate them. */
const LONGEST_BOUND = 64;

/** A page's least and greatest value as they are stored. The list is empty if its values have no order, as with NaN. */
export type PageBounds = ByteText[];

const isBigEndian = (kind: number): boolean => kind === BYTES || kind === UUID || kind === WIDE_DECIMAL;

/**
 * Returns the bounds of a page that has at least one value. `given` is the address of the values' original cells, and
 * `plain` that of the same values in the PLAIN encoding.
 */
export function pageBounds(space: Workspace, leaf: Leaf, given: number, plain: number, count: number): PageBounds {
  const { instance } = space;
  const { wasm } = instance;
  const { kind, width } = leaf;
  if (kind === INT96) return [];
  const bounds = space.allocate(2 * CELL_BYTES);
  const textAt = (start: number, length: number) => instance.bytes.toString('latin1', start, start + length);
  if (kind !== BOOLEAN && !isBigEndian(kind)) {
    const hasOrder = wasm.findNumberBounds(kind, width, plain, count, bounds);
    return hasOrder ? [textAt(bounds, width), textAt(bounds + 8, width)] : [];
  }
  const cells = width > 0 ? space.allocate(count * CELL_BYTES) : given;
  if (width > 0) wasm.findCells(plain, plain + count * width, width, cells, count);
  // With its sign flipped, a wide decimal sorts as its bytes do.
  const flipSigns = (): void => {
    const { bytes } = instance;
    if (kind === WIDE_DECIMAL) for (let at = plain; at < plain + count * width; at += width) bytes[at] ^= 0x80;
  };
  flipSigns();
  wasm.findTextBounds(cells, count, bounds);
  flipSigns();
  return [0, 1].map((index) => {
    const [start, length] = instance.cell(bounds, index);
    if (kind === BOOLEAN) return length === 'true'.length ? '\x01' : '\x00';
    // One byte more than the longest bound is kept, so that a value that needs truncating can be recognised later.
    return textAt(start, Math.min(length, LONGEST_BOUND + 1));
  });
}

/** Returns a sort key for a stored Parquet value: a string of bytes that compares as the value itself does. */
function sortKeyOf({ kind }: Leaf, stored: ByteText): ByteText {
  if (kind === BYTES || kind === UUID || kind === BOOLEAN) return stored;
  const bytes = Buffer.from(stored, 'latin1');
  if (!isBigEndian(kind)) bytes.reverse();
  if (kind === FLOAT && bytes[0] >= 0x80) return bufferOf(bytes.map((byte) => ~byte)).toString('latin1');
  if (kind !== UNSIGNED) bytes[0] ^= 0x80;
  return bytes.toString('latin1');
}

/** Combines the bounds of a column chunk's pages into the statistics of the whole chunk. */
export function chunkBounds(leaf: Leaf, pages: PageBounds[]): ChunkStatistics {
  if (pages.length === 0 || pages.some((bounds) => bounds.length === 0)) return {};
  const sorted = pages.flat().map((stored) => ({ stored, key: sortKeyOf(leaf, stored) }));
  sorted.sort((a, b) => (a.key < b.key ? -1 : Number(a.key > b.key)));
  const [least, greatest] = [sorted[0].stored, sorted[sorted.length - 1].stored];
  const [isLeastCut, isGreatestCut] = [least, greatest].map(({ length }) => length > LONGEST_BOUND);
  if (!isLeastCut && !isGreatestCut) return { least, greatest, nans: leaf.kind === FLOAT ? 0 : undefined };
  if (leaf.type.kind !== 'string') return {};
  const upper = shortened(greatest, true);
  // The last character of Unicode can't be rounded up, so a long text that starts with it may have no shorter bound.
  if (upper.length > LONGEST_BOUND) return {};
  return { least: shortened(least, false), greatest: upper, isLeastCut, isGreatestCut };
}

/** Truncates a long string between two characters, and rounds it up if it is to be an upper bound. */
function shortened(text: ByteText, isUpper: boolean): ByteText {
  const element = { name: '', type: 'BYTE_ARRAY', converted_type: 'UTF8' } as const;
  const bytes = unconvertMinMax(Buffer.from(text, 'latin1'), element, isUpper, LONGEST_BOUND) as Uint8Array;
  return bufferOf(bytes).toString('latin1');
}
