// Sorts the rows of one key by value, with a stable bucket sort, so equal values stay in the file's order. The rows are
// scattered into as many buckets as there are rows, and one insertion sort finishes the small buckets. A large bucket
// is sorted in the same way again. That takes linear time on values that are spread evenly, as times and positions
// mostly are.
import type { ByteText } from '../../base/text.js';
import { difference, isInexact, roughly } from '../../values/fixed-point.js';
import { compareTexts } from './entries.js';

/**
 * The parallel lists that are sorted. Each row has its low end as two floats, and an identifier such as its entry's
 * address.
 */
export interface SortLists {
  lows: Float64Array;
  entries: Int32Array;
}

const INSERTION_SORT_ROWS = 24;
/** The deepest recursion of the bucket sort. Values that still share a bucket there are sorted by comparison. */
const MAX_DEPTH = 6;

export function bucketOf(value: number, origin: number, scale: number, buckets: number): number {
  const bucket = (value - origin) * scale;
  return bucket <= 0 ? 0 : bucket >= buckets ? buckets - 1 : bucket | 0;
}

export class ValueSorter {
  /**
   * Creates a sorter. `spare` and `counts` need room for the most rows that are sorted at once, and `textOf` gives the
   * text that breaks ties between rounded values.
   */
  constructor(
    private readonly lists: SortLists,
    private readonly spare: SortLists,
    private readonly counts: Int32Array,
    private readonly textOf: (entry: number) => ByteText,
  ) {}

  sort(from: number, to: number, depth = 0): void {
    if (to - from <= INSERTION_SORT_ROWS) this.insert(from, to);
    else this.sortMany(from, to, depth);
  }

  private sortMany(from: number, to: number, depth: number): void {
    const { lows } = this.lists;
    let [least, greatest] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
    for (let at = from; at < to; at++) {
      const value = roughly(lows[2 * at], lows[2 * at + 1]);
      if (value < least) least = value;
      if (value > greatest) greatest = value;
    }
    if (least === greatest || depth === MAX_DEPTH) this.compareAll(from, to);
    else this.sortBuckets(from, to, least, (to - from) / (greatest - least), depth);
  }

  private sortBuckets(from: number, to: number, least: number, scale: number, depth: number): void {
    const { lows } = this.lists;
    this.scatter(from, to, least, scale);
    // The buckets are already in order, so one insertion sort finishes a whole stretch of small ones.
    let [stretch, start, last] = [from, from, 0];
    for (let at = from; at <= to; at++) {
      const bucket = at === to ? -1 : bucketOf(roughly(lows[2 * at], lows[2 * at + 1]), least, scale, to - from);
      if (bucket === last) continue;
      if (at - start > INSERTION_SORT_ROWS) {
        this.insert(stretch, start);
        this.sort(start, at, depth + 1);
        stretch = at;
      }
      start = at;
      last = bucket;
    }
    this.insert(stretch, to);
  }

  private scatter(from: number, to: number, origin: number, scale: number): void {
    const { lists, spare, counts } = this;
    const count = to - from;
    const { lows } = lists;
    counts.fill(0, 0, count);
    for (let at = from; at < to; at++)
      counts[bucketOf(roughly(lows[2 * at], lows[2 * at + 1]), origin, scale, count)]++;
    for (let bucket = 0, start = 0; bucket < count; bucket++) {
      const size = counts[bucket];
      counts[bucket] = start;
      start += size;
    }
    for (let at = from; at < to; at++) {
      move(lists, at, spare, counts[bucketOf(roughly(lows[2 * at], lows[2 * at + 1]), origin, scale, count)]++);
    }
    for (let at = 0; at < count; at++) move(spare, at, lists, from + at);
  }

  private insert(from: number, to: number): void {
    const { lists } = this;
    const { lows, entries } = lists;
    for (let at = from + 1; at < to; at++) {
      const millions = lows[2 * at];
      const rest = lows[2 * at + 1];
      const entry = entries[at];
      let place = at;
      for (; place > from; place--) {
        const order = difference(lows[2 * place - 2], lows[2 * place - 1], millions, rest);
        if (order < 0 || (order === 0 && (!isInexact(rest) || this.textOf(entries[place - 1]) <= this.textOf(entry))))
          break;
        move(lists, place - 1, lists, place);
      }
      lows[2 * place] = millions;
      lows[2 * place + 1] = rest;
      entries[place] = entry;
    }
  }

  private compareAll(from: number, to: number): void {
    const { lists, spare } = this;
    const { lows, entries } = lists;
    let equal = from + 1;
    while (equal < to && lows[2 * equal] === lows[2 * from] && lows[2 * equal + 1] === lows[2 * from + 1]) equal++;
    if (equal === to && !isInexact(lows[2 * from + 1])) return;

    const texts: ByteText[] = [];
    const textAt = (at: number): ByteText => {
      texts.length = to - from;
      texts[at - from] ??= this.textOf(entries[at]);
      return texts[at - from];
    };
    const order = this.counts.subarray(0, to - from);
    for (let at = from; at < to; at++) order[at - from] = at;
    order.sort(
      (a, b) =>
        difference(lows[2 * a], lows[2 * a + 1], lows[2 * b], lows[2 * b + 1]) ||
        (isInexact(lows[2 * a + 1]) && compareTexts(textAt(a), textAt(b))) ||
        a - b,
    );
    for (let at = 0; at < order.length; at++) move(lists, order[at], spare, at);
    for (let at = 0; at < order.length; at++) move(spare, at, lists, from + at);
  }
}

function move(from: SortLists, at: number, to: SortLists, place: number): void {
  to.lows[2 * place] = from.lows[2 * at];
  to.lows[2 * place + 1] = from.lows[2 * at + 1];
  to.entries[place] = from.entries[at];
}
