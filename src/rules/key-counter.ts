// Finds the keys that hold the most rows, in bounded memory, with a result that does not depend on how the rows were
// divided among threads or tasks.
//
// Up to MOST_KEYS different keys are counted exactly, in a hash table. With one more, the counts move into a count-min
// sketch: three lists of counters, to one of each of which a key's hash adds its rows. A sketch is a sum, so the sketches
// of parts add up to that of the whole. It knows no names, so the hash table then holds the candidates: the keys that had
// CANDIDATE_SHARE of the rows so far when they last came. A key with twice that share of the whole must be a candidate in
// some part. Which other keys are candidates does depend on the division, so only the keys above twice the share are named.
import { ByteBuffer } from '../base/byte-buffer.js';
import { hashBytes, sameBytes, textAt, viewOf } from '../base/bytes.js';
import { TABLE_SEED } from '../base/seeds.js';
import type { ByteText } from '../base/text.js';
import { LONGEST_SAMPLED } from '../kernel/area.js';

export const MOST_KEYS = 10_000;
const MOST_TEXT_BYTES = 2 << 20;
const SLOTS = 1 << 15;

const WIDTH_BITS = 13;
const WIDTH = 1 << WIDTH_BITS;
const CANDIDATE_SHARE = 1 / 2000;

/** These give a hash's counter in each of the sketch's lists. */
const firstCounter = (hash: number): number => hash & (WIDTH - 1);
const secondCounter = (hash: number): number => WIDTH + (hash >>> (32 - WIDTH_BITS));
const thirdCounter = (hash: number): number => 2 * WIDTH + (Math.imul(hash, 0x9e3779b1) >>> (32 - WIDTH_BITS));

const countersOf = (hash: number): number[] => [firstCounter(hash), secondCounter(hash), thirdCounter(hash)];

export interface CounterData {
  /** The keys in the hash table, end to end. */
  text: ByteText;
  /** Each of those keys has four numbers here, as `KeyCounter.addAll` takes them. */
  list: number[];
  total: number;
  sketch?: number[];
}

export interface TopKeys {
  /** The keys with the most rows come first, and keys with equally many are in byte order. */
  top: [key: ByteText, rows: number][];
  /** The number of different keys. It is absent if there were too many, and the rows in `top` are then estimates. */
  keys?: number;
}

/** The places of a key's four numbers in a list. */
const [HASH, START, END, ROWS, NUMBERS] = [0, 1, 2, 3, 4];

export class KeyCounter {
  private readonly text = new ByteBuffer();
  /** The hash table's keys, in the order in which they came. A slot holds the end of a key's numbers here, or 0. */
  private readonly list = new Float64Array(NUMBERS * MOST_KEYS);
  private readonly slots = new Int32Array(SLOTS);
  private length = 0;
  /** The rows of all keys. */
  private total = 0;
  private sketch?: Float64Array;

  add(view: DataView, start: number, end: number, rows: number): void {
    if (end - start <= LONGEST_SAMPLED) this.count(hashBytes(view, start, end, TABLE_SEED), view, start, end, rows);
  }

  /** Adds keys that the kernel has listed, each as its hash, start, end and rows. Returns whether all were counted before. */
  addAll(view: DataView, list: Int32Array, keys: number): boolean {
    const { length } = this;
    for (let at = 0; at < NUMBERS * keys; at += NUMBERS)
      this.count(list[at + HASH], view, list[at + START], list[at + END], list[at + ROWS]);
    return this.length === length && !this.sketch;
  }

  merge({ text, list, total, sketch }: CounterData): void {
    const view = viewOf(Buffer.from(text, 'latin1'));
    if (sketch) {
      const own = this.sketch ?? this.startSketch();
      for (let at = 0; at < own.length; at++) own[at] += sketch[at];
      this.total += total;
    }
    for (let at = 0; at < list.length; at += NUMBERS) {
      if (sketch) this.hold(list[at + HASH], view, list[at + START], list[at + END], list[at + ROWS]);
      else this.count(list[at + HASH], view, list[at + START], list[at + END], list[at + ROWS]);
    }
  }

  toJSON(): CounterData {
    if (this.sketch) this.dropLightKeys(this.sketch);
    return {
      text: textAt(this.text.view, 0, this.text.length),
      list: Array.from(this.list.subarray(0, this.length)),
      total: this.total,
      sketch: this.sketch && Array.from(this.sketch),
    };
  }

  top(wanted: number): TopKeys {
    const { list, sketch } = this;
    const rowsAt = sketch ? this.estimator(sketch) : (at: number) => list[at + ROWS];
    const text = textAt(this.text.view, 0, this.text.length);
    const top: TopKeys['top'] = [];
    for (let at = 0; at < this.length; at += NUMBERS) {
      const [key, rows] = [text.slice(list[at + START], list[at + END]), rowsAt(at)];
      let place = top.length;
      while (place > 0 && (rows - top[place - 1][1] || (key < top[place - 1][0] ? 1 : -1)) > 0) place--;
      if (rows > 0 && place < wanted) top.splice(place, 0, [key, rows]);
      if (top.length > wanted) top.pop();
    }
    return { top, keys: sketch ? undefined : this.length / NUMBERS };
  }

  private count(hash: number, view: DataView, start: number, end: number, rows: number): void {
    const { sketch } = this;
    this.total += rows;
    if (sketch === undefined) {
      if (this.holdIfRoom(hash, view, start, end, rows)) return;
      addTo(this.startSketch(), hash, rows);
    } else if (addTo(sketch, hash, rows) < CANDIDATE_SHARE * this.total) return;
    this.hold(hash, view, start, end, rows);
  }

  private holdIfRoom(hash: number, view: DataView, start: number, end: number, rows: number): boolean {
    const { slots, list, text } = this;
    let slot = hash & (SLOTS - 1);
    for (; slots[slot] !== 0; slot = (slot + 1) & (SLOTS - 1)) {
      const at = slots[slot] - NUMBERS;
      const own = list[at + START] | 0;
      if (list[at + HASH] !== hash || list[at + END] - own !== end - start) continue;
      if (!sameBytes(view, start, text.view, own, end - start)) continue;
      list[at + ROWS] += rows;
      return true;
    }
    const at = this.length;
    if (at === list.length || text.length + end - start > MOST_TEXT_BYTES) return false;
    list[at + HASH] = hash;
    list[at + START] = text.length;
    text.append(view, start, end);
    list[at + END] = text.length;
    list[at + ROWS] = rows;
    this.length += NUMBERS;
    slots[slot] = this.length;
    return true;
  }

  /** Makes a key a candidate, once there is a sketch. */
  private hold(hash: number, view: DataView, start: number, end: number, rows: number): void {
    if (this.holdIfRoom(hash, view, start, end, rows) || !this.sketch) return;
    this.dropLightKeys(this.sketch);
    this.holdIfRoom(hash, view, start, end, rows);
  }

  private startSketch(): Float64Array {
    const { list } = this;
    this.sketch = new Float64Array(3 * WIDTH);
    for (let at = 0; at < this.length; at += NUMBERS) addTo(this.sketch, list[at + HASH], list[at + ROWS]);
    return this.sketch;
  }

  /** Keeps the candidates that still have their share, but no more than fill half of the hash table. */
  private dropLightKeys(sketch: Float64Array): void {
    const [list, view] = [this.list.slice(0, this.length), viewOf(Buffer.from(this.text.take()))];
    const kept: number[] = [];
    for (let at = 0; at < list.length; at += NUMBERS)
      if (addTo(sketch, list[at + HASH], 0) >= CANDIDATE_SHARE * this.total) kept.push(at);
    this.slots.fill(0);
    this.length = 0;
    for (const at of kept.sort((a, b) => list[b + ROWS] - list[a + ROWS]).slice(0, MOST_KEYS / 2)) {
      if (2 * this.text.length > MOST_TEXT_BYTES) break;
      this.holdIfRoom(list[at + HASH], view, list[at + START], list[at + END], list[at + ROWS]);
    }
  }

  /** Returns a function that estimates a candidate's rows to three digits, and gives 0 for one that is not to be named. */
  private estimator(sketch: Float64Array): (at: number) => number {
    const { list } = this;
    const share = CANDIDATE_SHARE * this.total;
    let otherRows: number | undefined;
    return (at) => {
      // A light key whose counters are those of heavy ones has had few rows since it became a candidate.
      if (list[at + ROWS] < share / 2) return 0;
      // The median counter says how many rows of other keys a counter usually holds.
      otherRows ??= sketch.slice(0, WIDTH).sort()[WIDTH / 2];
      const [least, middle] = countersOf(list[at + HASH])
        .map((counter) => sketch[counter])
        .sort((a, b) => a - b);
      // The middle counter gives the best estimate, unless it too is shared with another heavy key.
      const rows = (middle - least > share / 2 ? least : middle) - otherRows;
      return rows < 2 * share ? 0 : Number(rows.toPrecision(3));
    };
  }
}

/** Adds a key's rows to its counters, and returns the least of them. The key has no more rows than that. */
function addTo(sketch: Float64Array, hash: number, rows: number): number {
  const first = firstCounter(hash);
  const second = secondCounter(hash);
  const third = thirdCounter(hash);
  sketch[first] += rows;
  sketch[second] += rows;
  sketch[third] += rows;
  return Math.min(sketch[first], sketch[second], sketch[third]);
}
