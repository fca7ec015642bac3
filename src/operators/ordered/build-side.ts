// The build side of an as-of or a range join: the right table, indexed by key and by value.
//
// The rows lie in an arena as entries, in the order of their file. Each distinct key is a *group*. Lists that all
// threads share put each group's rows side by side, sorted by their low ends, and a row's place in them is its
// *position*. A group's span of values is divided evenly into as many buckets as it has rows, so a search goes straight
// to a bucket and nearly always compares only one or two rows there. Values that bunch up cost a binary search within
// their bucket.

import type { ByteText } from '../../base/text.js';
import { WRITE_PROGRAM } from '../../kernel/area.js';
import type { Heap } from '../../kernel/heap.js';
import type { Kernel } from '../../kernel/kernel.js';
import { REPLICA, REUSED } from '../../kernel/ordered.js';
import { type End, HIGH } from '../../rules/ordered/ranges.js';
import { difference, isInexact } from '../../values/fixed-point.js';
import type { Value } from '../../values/values.js';
import { MATCH_COUNT_BYTES, type MatchCounts, matchCountsIn, matchesOf } from '../hash/match-counts.js';
import { Entries, flagsAt } from './entries.js';
import { KeyGroups } from './key-groups.js';
import { type OrderedJob, RIGHT } from './ordering.js';

/** A stretch of the arena that is filled with entries, as its start and end addresses. */
export type Page = [start: number, end: number];

/** The address of a list in the arena, and its number of elements. */
export type Place = [address: number, length: number];

/** Where the lists of the index lie in the arena. */
export interface Lists {
  /**
   * The next three lists have an element for each right row, in order of key and value: the address of the stored row,
   * and its low and high ends in fixed point.
   */
  entries: Place;
  lows: Place;
  highs: Place;
  /**
   * For each right range, two links to earlier ranges that end later, by which a search skips ranges (see
   * range-links.ts).
   */
  links: Place;
  /**
   * Each key's span of values is divided into equal buckets. For each bucket, this has the sorted position of the first
   * row that lies in it or after it.
   */
  buckets: Place;
  /**
   * The next three lists give, for each distinct key, the sorted position of its first row, the key itself, and the
   * origin and scale that map a value to one of the key's buckets.
   */
  starts: Place;
  keys: Place;
  spreads: Place;
  /** The hash table from a key to its group. */
  slots: Place;
  /** The match count of each right row and then of each key. A count stops at REUSED, which means two or more. */
  marks: Place;
}

/** The build side as plain data, which can be posted to a thread. */
export interface OrderedBuild {
  heap: Heap;
  /** The pages that hold the right rows, in the order of the file. */
  pages: Page[];
  lists: Lists;
}

export const intsAt = ({ buffer }: Heap, [address, length]: Place) => new Int32Array(buffer, address, length);
export const floatsAt = ({ buffer }: Heap, [address, length]: Place) => new Float64Array(buffer, address, length);

/**
 * The most sort texts that a thread caches. The cache pays because binary searches visit the same few rows again and
 * again.
 */
const MOST_TEXTS = 1 << 16;

/** One thread's view of the build side. */
export class OrderedBuildSide {
  readonly view: DataView;
  readonly entries: Int32Array;
  readonly lows: Float64Array;
  readonly highs: Float64Array;
  readonly links: Int32Array;
  readonly starts: Int32Array;
  readonly marks: Uint8Array;
  readonly groups: KeyGroups;
  private readonly texts = new Map<number, ByteText>();

  constructor(
    job: OrderedJob,
    readonly image: OrderedBuild,
    readonly table = new Entries(job, RIGHT),
  ) {
    const { heap, lists } = image;
    this.view = new DataView(heap.buffer);
    this.entries = intsAt(heap, lists.entries);
    this.lows = floatsAt(heap, lists.lows);
    this.highs = floatsAt(heap, lists.highs);
    this.links = intsAt(heap, lists.links);
    this.starts = intsAt(heap, lists.starts);
    this.marks = new Uint8Array(heap.buffer, ...lists.marks);
    this.groups = new KeyGroups(this.view, intsAt(heap, lists.slots), intsAt(heap, lists.keys), job.tuning.hashMask);
  }

  /** Tells a kernel that shares the build side's heap where the lists of the index lie. */
  showTo(kernel: Kernel): void {
    const { entries, lows, highs, links, buckets, starts, keys, spreads, slots, marks } = this.image.lists;
    const addresses = [entries, lows, highs, links, buckets, starts, keys, spreads, slots, marks].map(([at]) => at);
    kernel.words(WRITE_PROGRAM).set([...addresses, slots[1], this.table.fixedBytes]);
  }

  /**
   * Returns how often each right row and key was matched (0, 1, or 2 for more), in the form in which the driver of a
   * map-only job adds up the counts of all its tasks.
   */
  marksAsCounts(): MatchCounts {
    const counts = matchCountsIn(new ArrayBuffer(MATCH_COUNT_BYTES * this.marks.length), 0, this.marks.length);
    counts.low.set(this.marks);
    return counts;
  }

  markCounted(counts: MatchCounts[]): void {
    for (let at = 0; at < this.marks.length; at++) this.marks[at] = Math.min(matchesOf(counts, at), REUSED);
  }

  /**
   * Counts one more match of a right row or a key. A count that has reached REUSED is not written again, as that would
   * take its cache line from the other threads.
   */
  mark(at: number): void {
    const { marks } = this;
    if (marks[at] !== REUSED && (marks[at] !== 0 || Atomics.compareExchange(marks, at, 0, 1) !== 0)) marks[at] = REUSED;
  }

  /**
   * Returns a group's first position that is not a replica. Replicated ranges start before their partition, so they
   * sort first.
   */
  afterReplicas(group: number): number {
    let [from, to] = [this.starts[group], this.starts[group + 1]];
    while (from < to) {
      const middle = (from + to) >> 1;
      if (flagsAt(this.view, this.entries[middle]) & REPLICA) from = middle + 1;
      else to = middle;
    }
    return from;
  }

  fullValue(position: number): Value {
    return this.table.rangeAt(this.view, this.entries[position]).low as Value;
  }

  sortText(position: number, end: End): ByteText {
    const { texts } = this;
    let text = texts.get(2 * position + end);
    if (text === undefined) {
      text = this.table.sortTextAt(this.view, this.entries[position], end);
      if (texts.size === MOST_TEXTS) texts.clear();
      texts.set(2 * position + end, text);
    }
    return text;
  }

  /** Returns whichever of two positions has the range that ends later. A negative position stands for none. */
  laterOf(a: number, b: number): number {
    return a < 0 || (b >= 0 && this.endsLater(b, a)) ? b : a;
  }

  /** Returns whether the range at position `a` ends after the range at position `b`. */
  endsLater(a: number, b: number): boolean {
    const { highs } = this;
    const order = difference(highs[2 * a], highs[2 * a + 1], highs[2 * b], highs[2 * b + 1]);
    return order === 0 && isInexact(highs[2 * a + 1]) ? this.sortText(a, HIGH) > this.sortText(b, HIGH) : order > 0;
  }
}
