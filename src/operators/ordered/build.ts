// Makes the build side of an as-of or a range join. All threads copy the right table's rows into pages of an arena. One
// thread then numbers the keys, places each row among those of its key, sorts each key's rows by value, and fills in
// the buckets (see build-side.ts) and the links (see range-links.ts).

import { bufferOf } from '../../base/bytes.js';
import { BATCH_ROWS } from '../../base/rows.js';
import { HIGH_END, KEY_WORDS, NO_GROUP, UNMATCHABLE } from '../../kernel/ordered.js';
import { LOW } from '../../rules/ordered/ranges.js';
import type { Tally } from '../../rules/tally.js';
import { roughly } from '../../values/fixed-point.js';
import type { Arena } from '../hash/arena.js';
import type { ValueBatch } from './batch.js';
import { floatsAt, intsAt, type Lists, OrderedBuildSide, type Page, type Place } from './build-side.js';
import type { Entries } from './entries.js';
import { KeyGroups } from './key-groups.js';
import { hasValues, type OrderedJob, RIGHT, wantsUnmatchedRows } from './ordering.js';
import { linkRanges } from './range-links.js';
import { bucketOf, ValueSorter } from './sort-values.js';

/** The fixed number of bytes that the index needs, in addition to its bytes for each row. */
export const LIST_MARGIN = 1024;

export interface Pages {
  pages: Page[];
  rows: number;
}

/**
 * Copies a batch of right rows into a new page of the arena. Rows that can match nothing are kept only if an output
 * wants them.
 */
export function addPage(job: OrderedJob, table: Entries, batch: ValueBatch, arena: Arena, to: Pages): void {
  const skipped = wantsUnmatchedRows(job, RIGHT) ? 0 : UNMATCHABLE;
  const { count, flags } = batch;
  let bytes = 0;
  for (let row = 0; row < count; row++) if (!(flags[row] & skipped)) bytes += table.sizeOf(batch, row);
  const start = arena.allocate(bytes);
  for (let row = 0, at = start; row < count; row++) {
    if (!(flags[row] & skipped)) at = table.write(batch, row, arena.view, at);
  }
  to.pages.push([start, start + bytes]);
  to.rows += count;
}

/**
 * Indexes the right rows in the pages, and returns the finished build side. The arena need not be zeroed. Under
 * --validate, throws if two ranges of one key overlap.
 */
export function indexRows(
  job: OrderedJob,
  table: Entries,
  { pages, rows }: Pages,
  arena: Arena,
  tally: Tally,
): OrderedBuildSide {
  const { heap, view } = arena;
  const place = (length: number, bytesEach: number): Place => [arena.allocate(length * bytesEach), length];
  const ints = (at: Place): Int32Array => intsAt(heap, at);
  const batches = function* (): Generator<ValueBatch> {
    for (const [start, end] of pages) yield* table.batches(view, start, end);
  };
  const [entries, lows, buckets] = [place(rows, 4), place(2 * rows, 8), place(rows + 2, 4)];
  const roomForSlots = place(rows + (rows >> 1) + 1, 4);

  // The index's sorted lists are not filled yet, so their memory serves for counting rows by key: `buckets` holds the
  // number of each row's key, `entries` each key's count of rows, and `lows` the keys themselves. That keeps the peak
  // of memory at the index's final size.
  const [groupOf, sizes] = [ints(buckets), ints(entries).fill(0)];
  const room = ints(roomForSlots);
  const counting = new KeyGroups(
    view,
    room.subarray(0, 1).fill(0),
    ints([lows[0], KEY_WORDS * rows]),
    job.tuning.hashMask,
    room,
  );
  const found = { groups: 0, rows: 0 };
  for (const batch of batches()) found.rows = findGroups(batch, counting, groupOf, sizes, found.rows);
  found.groups = counting.count;

  const ranges = table.hasHighs ? found.rows : 0;
  const lists: Lists = {
    entries: [entries[0], found.rows],
    lows: [lows[0], 2 * found.rows],
    buckets,
    highs: place(2 * ranges, 8),
    links: place(2 * ranges, 4),
    starts: place(found.groups + 1, 4),
    keys: place(KEY_WORDS * found.groups, 4),
    spreads: place(2 * found.groups, 8),
    slots: [roomForSlots[0], counting.slots.length],
    marks: place(found.rows + found.groups, 1),
  };
  const side = new OrderedBuildSide(job, { heap, pages, lists }, table);
  const { starts } = side;
  bufferOf(side.marks).fill(0);
  side.groups.keys.set(counting.keys.subarray(0, KEY_WORDS * found.groups));
  let largest = 0;
  starts[0] = 0;
  // This is a counting sort by key. The element for each key's end first holds the key's start, and advances with each
  // row that is placed, until it is the true end.
  for (let group = 0, start = 0; group < found.groups; start += sizes[group++]) {
    starts[group + 1] = start;
    largest = Math.max(largest, sizes[group]);
  }
  let placed = 0;
  for (const batch of batches()) placed = placeRows(batch, side, groupOf, placed);
  if (!hasValues(job)) return side;

  const spare = { lows: floatsAt(heap, place(2 * largest, 8)), entries: ints(place(largest, 4)) };
  const sorter = new ValueSorter(side, spare, groupOf, (entry) => table.sortTextAt(view, entry, LOW));
  for (let group = 0; group < found.groups; group++) sorter.sort(starts[group], starts[group + 1]);
  // The kernel reads the first bucket for a left row whose key the right table lacks, so that bucket must be valid even
  // if the right table has no keys.
  groupOf.fill(0, 0, 2);
  const spreads = floatsAt(heap, lists.spreads);
  for (let group = 0; group < found.groups; group++) fillBuckets(side, group, groupOf, spreads);
  if (table.hasHighs) {
    copyHighs(side);
    for (let group = 0; group < found.groups; group++) linkRanges(job, side, group, spare.entries, tally);
  }
  return side;
}

const groupsOfBatch = new Int32Array(BATCH_ROWS);

/** Writes the group of each matchable row into `groupOf`, starting at index `from`. Returns the next free index. */
function findGroups(
  batch: ValueBatch,
  groups: KeyGroups,
  groupOf: Int32Array,
  sizes: Int32Array,
  from: number,
): number {
  let next = from;
  groups.add(batch, groupsOfBatch);
  for (let row = 0; row < batch.count; row++) {
    const group = groupsOfBatch[row];
    if (group === NO_GROUP) continue;
    groupOf[next++] = group;
    sizes[group]++;
  }
  return next;
}

/**
 * Places each row of the batch at the next free position among the rows of its key. Returns the next index to read in
 * `groupOf`, which has the number of each row's key.
 */
function placeRows(
  batch: ValueBatch,
  { starts, lows, entries }: OrderedBuildSide,
  groupOf: Int32Array,
  from: number,
): number {
  let placed = from;
  for (let row = 0; row < batch.count; row++) {
    if (batch.flags[row] & UNMATCHABLE) continue;
    const position = starts[groupOf[placed++] + 1]++;
    entries[position] = batch.entries[row];
    lows[2 * position] = batch.lows[2 * row];
    lows[2 * position + 1] = batch.lows[2 * row + 1];
  }
  return placed;
}

/** Divides a sorted group's span of values into equal buckets, and notes the first position of each. */
function fillBuckets(
  { starts, lows }: OrderedBuildSide,
  group: number,
  buckets: Int32Array,
  spreads: Float64Array,
): void {
  const [start, end] = [starts[group], starts[group + 1]];
  const valueAt = (position: number): number => roughly(lows[2 * position], lows[2 * position + 1]);
  // The buckets leave out the lowest and the highest 64th of the values, because a few outliers or open-ended ranges
  // would otherwise crowd all other rows into one bucket.
  const outliers = (end - start) >> 6;
  const origin = valueAt(start + outliers);
  const width = valueAt(end - 1 - outliers) - origin;
  const scale = width > 0 ? (end - start) / width : 0;
  spreads[2 * group] = origin;
  spreads[2 * group + 1] = scale;
  let next = start;
  for (let position = start; position < end; position++) {
    const bucket = start + bucketOf(valueAt(position), origin, scale, end - start);
    while (next <= bucket) buckets[next++] = position;
  }
  while (next <= end) buckets[next++] = end;
}

function copyHighs({ view, entries, highs }: OrderedBuildSide): void {
  for (let position = 0; position < entries.length; position++) {
    highs[2 * position] = view.getFloat64(entries[position] + HIGH_END, true);
    highs[2 * position + 1] = view.getFloat64(entries[position] + HIGH_END + 8, true);
  }
}
