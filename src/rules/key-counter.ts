// Finds the keys that hold the most rows (the heavy hitters), in bounded memory, with a result that does not depend on
// how the rows were divided among threads or tasks.
//
// Up to MOST_KEYS different keys are counted exactly, in a hash table. Beyond that, the counts move into a count-min
// sketch: a list of counters, in which each key adds its rows to the two that its hash picks. The sketches of several
// tasks can simply be added up. A sketch stores no keys, so the hash table then holds *candidates*: keys that, when
// they were last seen, had at least CANDIDATE_SHARE of the rows so far.
//
// A key with twice that share of all rows must be a candidate in some task. Whether a lighter key is one depends on how
// the rows were divided, so only keys with twice the share are reported.
import { ByteBuffer } from '../base/byte-buffer.js';
import { hashBytes, sameBytes, textAt, viewOf } from '../base/bytes.js';
import { TABLE_SEED } from '../base/seeds.js';
import type { ByteText } from '../base/text.js';
import { LONGEST_SAMPLED } from '../kernel/area.js';
import {
  CANDIDATE_ODDS,
  FIRST_COUNTER_MASK,
  KEY_SLOTS,
  MOST_KEY_TEXT,
  MOST_KEYS,
  SECOND_COUNTER_SHIFT,
  SKETCH_COUNTERS,
} from '../kernel/regions/counters.js';

const CANDIDATE_SHARE = 1 / CANDIDATE_ODDS;

/** A key with fewer rows than this can't be told from a few keys that happen to share their counters. */
const LEAST_ESTIMATE = 16;
const MEASURED_COUNTERS = 1024;

const firstCounter = (hash: number): number => hash & FIRST_COUNTER_MASK;
const secondCounter = (hash: number): number => firstCounter(hash) ^ (hash >>> SECOND_COUNTER_SHIFT) ^ 8;

interface Sketch<Counters = ArrayLike<number>> {
  counters: Counters;
  /** The total number of rows that have been added to the sketch. */
  rows: number;
}

/**
 * Tells whether a key may be a heavy hitter. The smaller of its two counters is an upper bound on its number of rows.
 */
const isCandidate = ({ counters, rows }: Sketch, hash: number): boolean =>
  Math.min(counters[firstCounter(hash)], counters[secondCounter(hash)]) >= CANDIDATE_SHARE * rows;

/**
 * A list of keys has four numbers for each key: its hash, the start and end of its text, and its rows. These are their
 * offsets.
 */
const [HASH, START, END, ROWS, NUMBERS] = [0, 1, 2, 3, 4];

export interface CounterData {
  /** The texts of the keys in the hash table, concatenated. */
  text: ByteText;
  list: number[];
  sketch?: Sketch<number[]>;
}

export interface TopKeys {
  /** The keys with the most rows, in descending order. Keys with equally many rows are in byte order. */
  top: [key: ByteText, rows: number][];
  /** The number of different keys. It is absent if there were too many, and the rows in `top` are then estimates. */
  keys?: number;
}

export class KeyCounter {
  private readonly text = new ByteBuffer();
  /**
   * The hash table's entries, one for each key, in the order in which they were added. A slot of the hash table holds
   * the index in this array at which its entry ends, or 0 if the slot is empty.
   */
  private readonly list = new Float64Array(NUMBERS * MOST_KEYS);
  private readonly slots = new Int32Array(KEY_SLOTS);
  private length = 0;
  private sketch?: Sketch<Float64Array>;

  /**
   * `hashMask` must be the join's own, because the kernel counts keys by the hashes that the join has already computed.
   */
  constructor(private readonly hashMask: number) {}

  add(view: DataView, start: number, end: number, rows: number): void {
    if (end - start > LONGEST_SAMPLED) return;
    this.count(hashBytes(view, start, end, TABLE_SEED) & this.hashMask, view, start, end, rows);
  }

  /** Adds `rows` to the row count of a key. The caller passes the key's hash, which it has already computed. */
  count(hash: number, view: DataView, start: number, end: number, rows: number): void {
    if (this.sketch === undefined && this.holdIfRoom(hash, view, start, end, rows)) return;
    const sketch = this.sketch ?? this.startSketch();
    addTo(sketch, hash, rows);
    if (isCandidate(sketch, hash)) this.hold(hash, view, start, end, rows, sketch);
  }

  /**
   * Adds a list of keys to the hash table as possible heavy hitters. Their rows must already have been counted in
   * `sketch`.
   */
  holdAll(view: DataView, list: ArrayLike<number>, sketch: Sketch): void {
    for (let at = 0; at < list.length; at += NUMBERS)
      this.hold(list[at + HASH], view, list[at + START], list[at + END], list[at + ROWS], sketch);
  }

  /**
   * Adds another count-min sketch to this counter's, and returns the sum. `candidates` holds the other sketch's
   * possible heavy hitters.
   */
  addSketch(other: Sketch, candidates?: KeyCounter): Sketch {
    const sketch = this.sketch ?? this.startSketch();
    for (let at = 0; at < other.counters.length; at++) sketch.counters[at] += other.counters[at];
    sketch.rows += other.rows;
    candidates?.dropLightKeys(other);
    if (candidates) this.holdAll(candidates.text.view, candidates.list.subarray(0, candidates.length), sketch);
    return sketch;
  }

  merge({ text, list, sketch }: CounterData): void {
    const view = viewOf(Buffer.from(text, 'latin1'));
    if (sketch) this.holdAll(view, list, this.addSketch(sketch));
    for (let at = 0; !sketch && at < list.length; at += NUMBERS)
      this.count(list[at + HASH], view, list[at + START], list[at + END], list[at + ROWS]);
  }

  toJSON(): CounterData {
    const { sketch } = this;
    if (sketch) this.dropLightKeys(sketch);
    return {
      text: textAt(this.text.view, 0, this.text.length),
      list: Array.from(this.list.subarray(0, this.length)),
      sketch: sketch && { counters: Array.from(sketch.counters), rows: sketch.rows },
    };
  }

  top(wanted: number): TopKeys {
    const { list, sketch } = this;
    const estimate = sketch && estimator(sketch);
    const text = textAt(this.text.view, 0, this.text.length);
    const top: TopKeys['top'] = [];
    for (let at = 0; at < this.length; at += NUMBERS) {
      const key = text.slice(list[at + START], list[at + END]);
      const rows = estimate ? estimate(list[at + HASH], list[at + ROWS]) : list[at + ROWS];
      let place = top.length;
      while (place > 0 && (rows > top[place - 1][1] || (rows === top[place - 1][1] && key < top[place - 1][0])))
        place--;
      if (rows > 0 && place < wanted) top.splice(place, 0, [key, rows]);
      if (top.length > wanted) top.pop();
    }
    return { top, keys: sketch ? undefined : this.length / NUMBERS };
  }

  private holdIfRoom(hash: number, view: DataView, start: number, end: number, rows: number): boolean {
    const { slots, list, text } = this;
    let slot = hash & (KEY_SLOTS - 1);
    for (; slots[slot] !== 0; slot = (slot + 1) & (KEY_SLOTS - 1)) {
      const at = slots[slot] - NUMBERS;
      const own = list[at + START] | 0;
      if (list[at + HASH] !== hash || list[at + END] - own !== end - start) continue;
      if (!sameBytes(view, start, text.view, own, end - start)) continue;
      list[at + ROWS] += rows;
      return true;
    }
    const at = this.length;
    if (at === list.length || text.length + end - start > MOST_KEY_TEXT) return false;
    list[at + HASH] = hash;
    list[at + START] = text.length;
    text.append(view, start, end);
    list[at + END] = text.length;
    list[at + ROWS] = rows;
    this.length += NUMBERS;
    slots[slot] = this.length;
    return true;
  }

  private hold(hash: number, view: DataView, start: number, end: number, rows: number, sketch: Sketch): void {
    if (this.holdIfRoom(hash, view, start, end, rows)) return;
    this.dropLightKeys(sketch);
    this.holdIfRoom(hash, view, start, end, rows);
  }

  private startSketch(): Sketch<Float64Array> {
    const { list } = this;
    this.sketch = { counters: new Float64Array(SKETCH_COUNTERS), rows: 0 };
    for (let at = 0; at < this.length; at += NUMBERS) addTo(this.sketch, list[at + HASH], list[at + ROWS]);
    return this.sketch;
  }

  /**
   * Drops the candidates that no longer have CANDIDATE_SHARE of the rows, and then the lightest, until the hash table
   * is at most half full.
   */
  private dropLightKeys(sketch: Sketch): void {
    const [list, view] = [this.list.slice(0, this.length), viewOf(Buffer.from(this.text.take()))];
    const kept: number[] = [];
    for (let at = 0; at < list.length; at += NUMBERS) if (isCandidate(sketch, list[at + HASH])) kept.push(at);
    this.slots.fill(0);
    this.length = 0;
    for (const at of kept.sort((a, b) => list[b + ROWS] - list[a + ROWS]).slice(0, MOST_KEYS / 2)) {
      if (2 * this.text.length > MOST_KEY_TEXT) break;
      this.holdIfRoom(list[at + HASH], view, list[at + START], list[at + END], list[at + ROWS]);
    }
  }
}

function addTo(sketch: Sketch<Float64Array>, hash: number, rows: number): void {
  sketch.counters[firstCounter(hash)] += rows;
  sketch.counters[secondCounter(hash)] += rows;
  sketch.rows += rows;
}

/**
 * Returns a function that estimates a key's number of rows from the count-min sketch, to three significant digits. It
 * gives 0 for a key with too few rows to report. `seen` is the number of the key's rows that were counted exactly,
 * while it was in the hash table of candidates.
 */
function estimator({ counters, rows: total }: Sketch<Float64Array>): (hash: number, seen: number) => number {
  const share = CANDIDATE_SHARE * total;
  // Each counter of the count-min sketch is shared by many keys. The median counter estimates how many rows those other
  // keys add to a key's count.
  const otherRows = counters.slice(0, MEASURED_COUNTERS).sort()[MEASURED_COUNTERS / 2];
  return (hash, seen) => {
    const [first, second] = [counters[firstCounter(hash)], counters[secondCounter(hash)]];
    // A key has two counters in the sketch. Their mean is the better estimate, unless they are far apart because one is
    // shared with another common key. The smaller one is used then.
    const rows = (Math.abs(first - second) > otherRows ? Math.min(first, second) : (first + second) / 2) - otherRows;
    // A rare key can seem common if it shares both of its counters with common keys. It is recognised by how seldom it
    // was actually seen.
    return rows < Math.max(2 * share, LEAST_ESTIMATE) || seen < rows / 4 ? 0 : Math.round(Number(rows.toPrecision(3)));
  };
}
