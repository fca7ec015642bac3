// Holds the values of the left table in an as-of join under --one-to-one.
//
// A left row's partner depends on all other left rows of its key, so the left table is read twice. The first pass keeps
// only each row's value and the number of its key in the build side, however wide the row is. Those are then put side
// by side for each key and paired. The second pass finds each row's partner by the row's number, and writes the result.
import { bufferOf } from '../../base/bytes.js';
import type { ByteText } from '../../base/text.js';
import { NO_GROUP } from '../../kernel/ordered.js';
import { LOW } from '../../rules/ordered/ranges.js';
import { isInexact } from '../../values/fixed-point.js';
import type { Value } from '../../values/values.js';
import type { Arena } from '../hash/arena.js';
import type { ValueBatch } from '../ordered/batch.js';
import { floatsAt, intsAt, type OrderedBuildSide, type Place } from '../ordered/build-side.js';
import type { Entries } from '../ordered/entries.js';
import type { ValueList } from '../ordered/gaps.js';
import type { Probe } from '../ordered/probe.js';
import { nodeBytesFor } from './nodes.js';

export const NO_PARTNER = -1;

/**
 * The bytes that a left row takes in a page of values: its value in fixed point, the number of its key, and the address
 * of its stored row, which is needed only if fixed point rounds the value.
 */
const PAGE_ROW_BYTES = 16 + 4 + 4;

/** Where the lists of the left values lie in the arena. This is plain data, which can be posted to a thread. */
export interface LeftLists {
  /** For each of the build side's groups, the position of the first left value with that key. */
  starts: Place;
  /**
   * For each position in the sorted order, `lows` has the value in fixed point, and `rows` has the number of its row in
   * the left table.
   */
  lows: Place;
  rows: Place;
  /** For each row whose value is inexact, the address of an entry that has the value's text. */
  entries: Place;
  /** For each row, its partner's position in the build side, or NO_PARTNER. */
  partners: Place;
  /** The bytes of scratch memory that are needed to pair the rows of the largest key. */
  scratchBytes: number;
}

/**
 * Returns the bytes that are needed to keep the text of a batch's values that fixed point cannot hold exactly. It also
 * empties those rows' fields, as only their values are kept.
 */
export function inexactBytes(table: Entries, batch: ValueBatch): number {
  let bytes = 0;
  for (let row = 0; row < batch.count; row++) {
    if (!hasInexactValue(batch, row)) continue;
    batch.ends[row] = batch.starts[row];
    bytes += table.sizeOf(batch, row);
  }
  return bytes;
}

const hasInexactValue = ({ lows, flags }: ValueBatch, row: number): boolean =>
  isInexact(lows[2 * row + 1]) && flags[row] === 0;

/**
 * Copies the values of the probe's batch into a new page of the arena. Returns the page's address and its number of
 * rows.
 */
export function addValuePage({ batch, groups }: Probe, table: Entries, arena: Arena): Place {
  const { count } = batch;
  const textBytes = inexactBytes(table, batch);
  const page = arena.allocate(PAGE_ROW_BYTES * count + textBytes);
  // `Buffer.fill` is used for the copy because it is a plain memcpy, while `set` copies into shared memory a word at a
  // time.
  const bytes = Buffer.from(arena.heap.buffer, page, 20 * count);
  if (count > 0) bytes.fill(bufferOf(batch.lows), 0, 16 * count).fill(bufferOf(groups), 16 * count);
  for (let row = 0, entry = page + PAGE_ROW_BYTES * count; row < count && textBytes > 0; row++) {
    if (!hasInexactValue(batch, row)) continue;
    arena.setWord(page + 20 * count + 4 * row, entry);
    entry = table.write(batch, row, arena.view, entry);
  }
  return [page, count];
}

/** Puts the values of each key side by side, in the order of the pages, by a counting sort. */
export function groupValues(pages: Place[], table: Entries, side: OrderedBuildSide, arena: Arena): LeftLists {
  const { heap } = arena;
  const place = (length: number, bytesEach: number): Place => [arena.allocate(length * bytesEach), length];
  const groupsOf = ([page, count]: Place): Int32Array => intsAt(heap, [page + 16 * count, count]);
  const startList = place(side.starts.length, 4);
  const starts = intsAt(heap, startList).fill(0);
  let rows = 0;
  for (const page of pages) {
    countGroups(groupsOf(page), starts);
    rows += page[1];
  }
  let [positions, largest] = [0, 0];
  // This is a counting sort by key. The element for each key's end first holds the key's start, and advances with each
  // row that is placed, until it is the true end.
  for (let group = 0; group < starts.length - 1; group++) {
    const size = starts[group + 1];
    starts[group + 1] = positions;
    positions += size;
    if (size > 0) largest = Math.max(largest, size + side.starts[group + 1] - side.starts[group]);
  }
  const lists: LeftLists = {
    starts: startList,
    lows: place(2 * positions, 8),
    rows: place(positions, 4),
    entries: place(rows, 4),
    partners: place(rows, 4),
    scratchBytes: nodeBytesFor(largest),
  };
  const values = new LeftValues(lists, side, table);
  bufferOf(values.partners).fill(NO_PARTNER & 0xff);
  let firstRow = 0;
  for (const [page, count] of pages) {
    values.place(floatsAt(heap, [page, 2 * count]), intsAt(heap, [page + 16 * count, 2 * count]), firstRow);
    firstRow += count;
  }
  return lists;
}

function countGroups(groups: Int32Array, starts: Int32Array): void {
  for (let row = 0; row < groups.length; row++) if (groups[row] !== NO_GROUP) starts[groups[row] + 1]++;
}

/** Gives one thread access to the lists of left values in the shared arena. */
export class LeftValues implements ValueList {
  readonly starts: Int32Array;
  readonly lows: Float64Array;
  readonly rows: Int32Array;
  readonly partners: Int32Array;
  private readonly entries: Int32Array;
  private readonly view: DataView;

  constructor(
    lists: LeftLists,
    { image: { heap }, view }: OrderedBuildSide,
    private readonly table: Entries,
  ) {
    this.starts = intsAt(heap, lists.starts);
    this.lows = floatsAt(heap, lists.lows);
    this.rows = intsAt(heap, lists.rows);
    this.partners = intsAt(heap, lists.partners);
    this.entries = intsAt(heap, lists.entries);
    this.view = view;
  }

  /**
   * Copies one page of left values into the lists that are grouped by key. `words` has the number of each row's key,
   * followed by the address of each stored row.
   */
  place(values: Float64Array, words: Int32Array, firstRow: number): void {
    const { starts, lows, rows, entries } = this;
    const count = words.length / 2;
    for (let row = 0; row < count; row++) {
      if (words[row] === NO_GROUP) continue;
      const position = starts[words[row] + 1]++;
      lows[2 * position] = values[2 * row];
      lows[2 * position + 1] = values[2 * row + 1];
      rows[position] = firstRow + row;
      if (isInexact(values[2 * row + 1])) entries[firstRow + row] = words[count + row];
    }
  }

  fullValue(position: number): Value {
    return this.table.rangeAt(this.view, this.entries[this.rows[position]]).low as Value;
  }

  sortText(position: number): ByteText {
    return this.sortTextOfRow(this.rows[position]);
  }

  sortTextOfRow(row: number): ByteText {
    return this.table.sortTextAt(this.view, this.entries[row], LOW);
  }
}
