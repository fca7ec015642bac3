// The order of keys, which is that of the wire: by their bytes, but the tab between two parts comes before any other.
import { grown, TAB } from '../../base/bytes.js';
import { NULL_KEY, type Rows } from '../../base/rows.js';
import type { ByteText } from '../../base/text.js';

const RANKS = Uint8Array.from({ length: 256 }, (_, byte) => (byte === TAB ? 0 : byte < TAB ? byte + 1 : byte));

/** Text that sorts as the key does. */
export function rankedText(view: DataView, start: number, end: number): ByteText {
  let text = '';
  for (let at = start; at < end; at++) text += String.fromCharCode(RANKS[view.getUint8(at)]);
  return text;
}

const PREFIX_BYTES = 6;

/** Tells which range of keys a row falls in. Null keys have a last one to themselves. */
export class KeyRanges {
  private readonly prefixes: Float64Array;
  /** How many bytes all bounds start with. */
  private readonly shared: number;

  /** `bounds` are ranked texts in order, each the first of a range. */
  constructor(private readonly bounds: ByteText[]) {
    const [first = '', last = ''] = [bounds[0], bounds.at(-1)];
    let shared = 0;
    while (shared < first.length && first[shared] === last[shared]) shared++;
    this.shared = shared;
    this.prefixes = Float64Array.from(bounds, (bound) => {
      let prefix = 0;
      for (let at = shared; at < shared + PREFIX_BYTES; at++) prefix = 256 * prefix + (bound.charCodeAt(at) || 0);
      return prefix;
    });
  }

  static countFor(bounds: ByteText[]): number {
    return bounds.length + 2;
  }

  find({ count, view, keyStarts, keyEnds }: Rows, ranges: Int32Array): Int32Array {
    const nulls = this.bounds.length + 1;
    for (let row = 0; row < count; row++) {
      ranges[row] = keyStarts[row] === NULL_KEY ? nulls : this.rangeOf(view, keyStarts[row], keyEnds[row]);
    }
    return ranges;
  }

  /** The number of bounds at or below the key. */
  private rangeOf(view: DataView, start: number, end: number): number {
    const { bounds, prefixes, shared } = this;
    const outside = shared === 0 ? 0 : compare(view, start, Math.min(end, start + shared), bounds[0], shared);
    if (outside !== 0) return outside < 0 ? 0 : bounds.length;
    let prefix = 0;
    for (let at = start + shared; at < start + shared + PREFIX_BYTES; at++) {
      prefix = 256 * prefix + (at < end ? RANKS[view.getUint8(at)] : 0);
    }
    let low = 0;
    for (let high = prefixes.length; low < high; ) {
      const middle = (low + high) >> 1;
      const isAbove =
        prefix === prefixes[middle]
          ? compare(view, start, end, bounds[middle], bounds[middle].length) >= 0
          : prefix > prefixes[middle];
      if (isAbove) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

/** A key against the first `length` bytes of a ranked text. */
function compare(view: DataView, start: number, end: number, text: ByteText, length: number): number {
  for (let at = 0, common = Math.min(end - start, length); at < common; at++) {
    const difference = RANKS[view.getUint8(start + at)] - text.charCodeAt(at);
    if (difference !== 0) return difference;
  }
  return end - start - length;
}

/** What a row costs beyond its entry: its offsets, and its places in the sorter's lists. */
export const SORTED_ROW_OVERHEAD = 60;

/** A word is three bytes of a key, and how many it has left: up to three, or this if there are more. */
const GOES_ON = 4;
const FEW_ROWS = 24;

/** A radix sort, three bytes at a time, that keeps the rows of a key in their order. */
export class KeySorter {
  /** The rows by key. */
  order: Int32Array = new Int32Array(0);
  /** At the place of each key's first row in `order`, the place after its last. */
  keyEnds: Int32Array = new Int32Array(0);
  private words: Int32Array = new Int32Array(0);
  private spareOrder: Int32Array = new Int32Array(0);
  private spareWords: Int32Array = new Int32Array(0);
  private readonly counts = new Int32Array(257);

  /** No key may be null. */
  sort(rows: Rows): void {
    this.makeRoom(rows.count);
    for (let row = 0; row < rows.count; row++) this.order[row] = row;
    // Triples of from, to and the number of bytes that those rows' keys are known to share.
    const pending = [0, rows.count, 0];
    while (pending.length > 0) {
      const depth = pending.pop() as number;
      const to = pending.pop() as number;
      const from = pending.pop() as number;
      const differing = this.readWords(rows, from, to, depth);
      if (to - from <= FEW_ROWS) this.insertEach(from, to);
      else for (let shift = 0; shift < 32; shift += 8) if ((differing >>> shift) & 0xff) this.deal(from, to, shift);
      this.split(from, to, depth, pending);
    }
  }

  private makeRoom(count: number): void {
    if (this.order.length >= count) return;
    for (const list of ['order', 'keyEnds', 'words', 'spareOrder', 'spareWords'] as const) {
      this[list] = grown(this[list], count + (count >> 2));
    }
  }

  /** Returns the bits in which they differ. */
  private readWords({ view, keyStarts, keyEnds }: Rows, from: number, to: number, depth: number): number {
    const { order, words } = this;
    let differing = 0;
    for (let at = from; at < to; at++) {
      const start = keyStarts[order[at]] + depth;
      const left = keyEnds[order[at]] - start;
      let word = Math.min(left, GOES_ON);
      if (left > 0) word |= RANKS[view.getUint8(start)] << 24;
      if (left > 1) word |= RANKS[view.getUint8(start + 1)] << 16;
      if (left > 2) word |= RANKS[view.getUint8(start + 2)] << 8;
      words[at] = word;
      differing |= word ^ words[from];
    }
    return differing;
  }

  private insertEach(from: number, to: number): void {
    const { order, words } = this;
    for (let next = from + 1; next < to; next++) {
      const word = words[next];
      const row = order[next];
      let at = next;
      for (; at > from && words[at - 1] >>> 0 > word >>> 0; at--) {
        words[at] = words[at - 1];
        order[at] = order[at - 1];
      }
      words[at] = word;
      order[at] = row;
    }
  }

  private deal(from: number, to: number, shift: number): void {
    const { order, words, spareOrder, spareWords, counts } = this;
    counts.fill(0)[0] = from;
    for (let at = from; at < to; at++) counts[((words[at] >>> shift) & 0xff) + 1]++;
    for (let byte = 1; byte < 256; byte++) counts[byte] += counts[byte - 1];
    for (let at = from; at < to; at++) {
      const place = counts[(words[at] >>> shift) & 0xff]++;
      spareWords[place] = words[at];
      spareOrder[place] = order[at];
    }
    for (let at = from; at < to; at++) {
      words[at] = spareWords[at];
      order[at] = spareOrder[at];
    }
  }

  private split(from: number, to: number, depth: number, pending: number[]): void {
    const { words, keyEnds } = this;
    for (let start = from, end = from; start < to; start = end) {
      while (end < to && words[end] === words[start]) end++;
      if (end - start > 1 && (words[start] & 0xff) === GOES_ON) pending.push(start, end, depth + 3);
      else keyEnds[start] = end;
    }
  }
}
