// This module lays out a frame of a few thousand rows, which a thread writes and the assembler reads.
//
// A row group is made of the frames of many threads, and each of its chunks can have only one dictionary. So a frame
// has a segment for each leaf, of one of two kinds. Where values seldom repeat, the segment is a finished plain page.
// Otherwise it holds the distinct values of these rows and a code for each entry, and the assembler merges those
// dictionaries. Segments that are too small for a page go the second way too, so a wide or sparse result still has
// large pages.
import { ByteBuffer } from '../../base/byte-buffer.js';
import type { Workspace } from './allocator.js';
import { BOOLEAN, CELL_BYTES } from './codes.js';
import { sampleDictionary } from './dictionary.js';
import { cellsOf, type Entries } from './entries.js';
import { appendAll, FRAME_HEADER_BYTES, FRAME_KIND, ROWS_FRAME } from './frames.js';
import type { LeafEncoder, PageSummary } from './leaf-encoder.js';
import type { Leaf } from './schema.js';

// After the frame's header come its number of rows, and about how many bytes their values have.
export const ROWS = FRAME_HEADER_BYTES;
export const TEXT_BYTES = ROWS + 4;
export const FIRST_SEGMENT = TEXT_BYTES + 4;

// A segment starts with 32-bit words at these offsets, which its length includes. A segment of only nulls ends after
// the first two.
export const LENGTH = 0;
const COUNT = 4;
const PRESENT = 8;
/**
 * The offset of the 32-bit integer that has the size of the segment's dictionary, or IS_PAGE if the segment is a
 * finished page.
 */
const DISTINCT = 12;
/**
 * The offset of the 32-bit integer that has the size of the values in the PLAIN encoding, or a finished page's
 * uncompressed size.
 */
export const SIZE = 16;
const SEGMENT_HEADER_BYTES = 20;
const IS_PAGE = -1;

const NO_VALUES = { cells: 0, size: 0, codes: 0 };

/** Returns whether a segment stores definition levels. They are left out if the number of values implies them. */
const hasLevels = ({ level }: Leaf, count: number, present: number): boolean =>
  present < count && (present > 0 || level > 1);

export class RowsFrame {
  private readonly buffer = new ByteBuffer();

  start(rows: number, textBytes: number): void {
    const { buffer } = this;
    buffer.length = FIRST_SEGMENT;
    buffer.view.setInt32(FRAME_KIND, ROWS_FRAME);
    buffer.view.setInt32(ROWS, rows);
    buffer.view.setInt32(TEXT_BYTES, textBytes);
  }

  /** Adds the segment of the next leaf column to the frame. */
  add(space: Workspace, encoder: LeafEncoder, entries: Entries): void {
    const { buffer } = this;
    const { count, present, repeats, levels, values } = entries;
    const start = buffer.length;
    buffer.reserve(SEGMENT_HEADER_BYTES);
    buffer.length += present === 0 && encoder.leaf.level === 1 ? PRESENT : SEGMENT_HEADER_BYTES;
    const cells = cellsOf(space, entries);
    const dictionary = present > 0 ? sampleDictionary(space, cells, present) : NO_VALUES;
    let size = 0;
    if (!dictionary) {
      const page = encoder.plainPage(space, entries, { from: 0, count, firstValue: 0, present });
      const { bounds = [] } = page;
      buffer.appendByte(bounds.length);
      for (const bound of bounds) buffer.appendText(String.fromCharCode(bound.length) + bound);
      appendAll(buffer, page.bytes);
      size = page.size;
    } else {
      if (repeats) this.append(space, repeats, count);
      if (hasLevels(encoder.leaf, count, present)) this.append(space, levels, count);
      if (present > 0) {
        this.append(space, dictionary.codes, 2 * present);
        // A plain boolean is a single bit, which no cell can point at, so its text is copied instead.
        const form = encoder.leaf.kind === BOOLEAN ? 'stored' : values.form;
        const plain = space.allocate(encoder.plainBytes(space, dictionary.cells, dictionary.size));
        const end = encoder.writeValues(space, { cells: dictionary.cells, count: dictionary.size, form }, plain);
        this.append(space, plain, end - plain);
        size = encoder.plainBytes(space, cells, present);
      }
    }
    const { view } = buffer;
    view.setInt32(start + LENGTH, buffer.length - start);
    view.setInt32(start + COUNT, count);
    view.setInt32(start + PRESENT, present);
    view.setInt32(start + DISTINCT, dictionary ? dictionary.size : IS_PAGE);
    view.setInt32(start + SIZE, size);
  }

  /** Returns the finished frame, which is valid until the next frame starts. */
  take(): Buffer {
    this.buffer.view.setInt32(0, this.buffer.length);
    return this.buffer.take();
  }

  private append({ instance }: Workspace, from: number, length: number): void {
    const { buffer } = this;
    buffer.reserve(length);
    buffer.length += instance.bytes.copy(buffer.bytes, buffer.length, from, from + length);
  }
}

/** Reads a 32-bit integer of a segment's header. The integers that a segment of only nulls leaves out are zero. */
export const wordOf = (view: DataView, segment: number, place: number): number =>
  place < view.getInt32(segment + LENGTH) ? view.getInt32(segment + place) : 0;

export const isPage = ({ view }: ByteBuffer, segment: number): boolean => wordOf(view, segment, DISTINCT) === IS_PAGE;

export function readPage({ view, bytes }: ByteBuffer, segment: number): PageSummary {
  const word = (place: number): number => view.getInt32(segment + place);
  let at = segment + SEGMENT_HEADER_BYTES;
  const bounds = Array.from({ length: bytes[at++] }, () => {
    const start = at + 1;
    at = start + bytes[at];
    return bytes.toString('latin1', start, at);
  });
  const page = bytes.subarray(at, segment + word(LENGTH));
  return { bytes: page, size: word(SIZE), entries: word(COUNT), nulls: word(COUNT) - word(PRESENT), bounds };
}

/** Merges segments that have dictionaries into one list of entries, whose indexes refer to all those dictionaries. */
export function readEntries(space: Workspace, { view, bytes }: ByteBuffer, segments: number[], leaf: Leaf): Entries {
  const { instance } = space;
  let [length, count, present, distinct] = [0, 0, 0, 0];
  for (const segment of segments) {
    length += view.getInt32(segment + LENGTH);
    count += view.getInt32(segment + COUNT);
    present += wordOf(view, segment, PRESENT);
    distinct += wordOf(view, segment, DISTINCT);
  }
  const repeats = leaf.repeat > 0 ? space.allocate(count) : 0;
  const levels = hasLevels(leaf, count, present) ? space.allocate(count) : 0;
  const [picks, cells] = [space.allocate(4 * present), space.allocate(distinct * CELL_BYTES)];
  let copied = space.allocate(length);
  const { wasm, bytes: memory } = instance;
  if (levels) memory.fill(0, levels, levels + count);
  const done = { count: 0, present: 0, distinct: 0 };
  for (const segment of segments) {
    const ownCount = view.getInt32(segment + COUNT);
    const ownPresent = wordOf(view, segment, PRESENT);
    let at = segment + SEGMENT_HEADER_BYTES;
    if (repeats) at += bytes.copy(memory, repeats + done.count, at, at + ownCount);
    if (hasLevels(leaf, ownCount, ownPresent)) at += bytes.copy(memory, levels + done.count, at, at + ownCount);
    else if (levels && ownPresent > 0) memory.fill(leaf.level, levels + done.count, levels + done.count + ownCount);
    done.count += ownCount;
    if (ownPresent === 0) continue;
    const ownDistinct = wordOf(view, segment, DISTINCT);
    const end = copied + bytes.copy(memory, copied, at, segment + view.getInt32(segment + LENGTH));
    wasm.widenCodes(copied, ownPresent, done.distinct, picks + 4 * done.present);
    copied = wasm.findCells(copied + 2 * ownPresent, end, leaf.width, cells + done.distinct * CELL_BYTES, ownDistinct);
    done.present += ownPresent;
    done.distinct += ownDistinct;
  }
  const form = leaf.kind === BOOLEAN ? 'text' : 'stored';
  return { count, present, repeats, levels, picks, values: { cells, count: distinct, form } };
}
