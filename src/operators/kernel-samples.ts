import {
  BATCH,
  SAMPLE_BYTES,
  SAMPLE_CAPACITY,
  SAMPLE_COUNT,
  SAMPLE_COUNTER,
  SAMPLE_HIGHEST,
  SAMPLE_LENGTH,
  SAMPLE_RANKS,
  SAMPLE_TEXT,
  SAMPLE_TEXT_BYTES,
  SAMPLES,
  SIGNIFICANT_BYTES,
} from '../kernel/area.js';
import type { Kernel } from '../kernel/kernel.js';
import { type KeySample, SAMPLE_SIZE, SIGNIFICANT } from '../rules/key-sample.js';
import type { Tally } from '../rules/tally.js';
import { KernelCounter } from './kernel-counter.js';

/**
 * Passes keys from the kernel to the report's samples. A sample keeps the keys of the lowest ranks, and the kernel
 * lists every key that may be among them. Most are soon displaced by keys of lower rank, so the lists are narrowed in
 * the kernel before any key becomes a string. A list of unmatched keys may also have a counter, which adds up their
 * rows.
 */
export class KernelSamples {
  /**
   * For each list of keys that the kernel collects, the report's sample that receives them. The kernel leaves a list
   * empty if it has no sample.
   */
  private readonly samples: (KeySample | undefined)[];
  private readonly headers: Int32Array[];
  private counters: (KernelCounter | undefined)[] = [];
  private isOpen = false;

  /**
   * Sets up the lists in which the kernel collects keys for the report: one for the unmatched keys of each table in
   * `sides`, and after those one for the matched keys.
   */
  constructor(
    private readonly kernel: Kernel,
    private readonly tally: Tally,
    private readonly sides: number[],
  ) {
    this.samples = [...sides.map((side) => tally.unmatchedSample(side)), tally.matchedSample()];
    this.headers = this.samples.map((_, list) => kernel.words(SAMPLES + SAMPLE_BYTES * list, SAMPLE_TEXT / 4));
    kernel.region(SIGNIFICANT_BYTES, SIGNIFICANT.length).set(SIGNIFICANT);
  }

  /**
   * Makes room for one more batch's keys. From the first call until `close`, nothing else may use the kernel's lists,
   * and a batch's keys must stay where they lie until the next call.
   */
  makeRoom(): void {
    if (!this.isOpen) this.open();
    for (let list = 0; list < this.headers.length; list++) {
      this.counters[list]?.endBatch();
      if (isFull(this.headers[list])) this.narrow(list);
    }
  }

  /**
   * Samples and counts the keys of the kernel's batch that were looked up in `tables` hash tables, and found in none.
   */
  addUnmatchedRows(tables: number, count: number): void {
    const { kernel, tally, sides } = this;
    this.makeRoom();
    // The kernel's loops always need a counter, even where the report does not count this table's keys.
    const counter = this.counters[0] ?? this.attach(0, KernelCounter.of(kernel, tally, sides[0]));
    if (counter.isSketching) kernel.wasm.sketchUnmatchedKeys(tables, count);
    else kernel.wasm.countUnmatchedKeys(tables, count);
    counter.endBatch();
  }

  close(): void {
    if (!this.isOpen) return;
    this.isOpen = false;
    for (const list of this.headers.keys()) {
      this.counters[list]?.endBatch();
      this.narrow(list);
      this.passOn(list);
    }
  }

  private open(): void {
    this.isOpen = true;
    this.counters = [];
    for (const [list, words] of this.headers.entries()) {
      this.clear(list);
      words[SAMPLE_COUNTER / 4] = 0;
      const side = this.sides.at(list);
      if (side !== undefined && this.tally.countsKeysOf(side))
        this.attach(list, KernelCounter.of(this.kernel, this.tally, side));
    }
  }

  private attach(list: number, counter: KernelCounter): KernelCounter {
    this.counters[list] = counter;
    this.headers[list][SAMPLE_COUNTER / 4] = counter.address;
    return counter;
  }

  private clear(list: number): void {
    const words = this.headers[list];
    words[SAMPLE_COUNT / 4] = 0;
    words[SAMPLE_LENGTH / 4] = 0;
    words[SAMPLE_HIGHEST / 4] = this.samples[list]?.highest ?? -1;
  }

  /**
   * Drops the keys whose hashes are too high for the sample from one of the kernel's lists. It keeps one hash more than
   * the sample holds, so that the sample can tell that it was truncated.
   */
  private narrow(list: number): void {
    const words = this.headers[list];
    const isMany = words[SAMPLE_COUNT / 4] > SAMPLE_SIZE;
    const highest = isMany ? nthDistinct(ranksIn(words).slice().sort(), SAMPLE_SIZE) : undefined;
    if (highest !== undefined) this.kernel.wasm.narrowSample(words.byteOffset, highest);
    // Repeated or long keys can leave the kernel's list more than half full even after the keys that can't be in the
    // report's sample have been dropped. The list is then emptied into that sample.
    if (2 * words[SAMPLE_COUNT / 4] > SAMPLE_CAPACITY || 2 * words[SAMPLE_LENGTH / 4] > SAMPLE_TEXT_BYTES)
      this.passOn(list);
  }

  private passOn(list: number): void {
    const words = this.headers[list];
    if (words[SAMPLE_COUNT / 4] === 0) return;
    const text = words.byteOffset + SAMPLE_TEXT;
    const lines = this.kernel.bytes.toString('latin1', text, text + words[SAMPLE_LENGTH / 4]);
    this.samples[list]?.addLines(lines, ranksIn(words));
    this.clear(list);
  }
}

const isFull = (words: Int32Array): boolean =>
  words[SAMPLE_COUNT / 4] > SAMPLE_CAPACITY - BATCH || words[SAMPLE_LENGTH / 4] > SAMPLE_TEXT_BYTES;

const ranksIn = (words: Int32Array): Int32Array =>
  words.subarray(SAMPLE_RANKS / 4, SAMPLE_RANKS / 4 + words[SAMPLE_COUNT / 4]);

/**
 * Returns the distinct value with the index `n` in a sorted list, counted from 0, or undefined if there are too few.
 */
function nthDistinct(sorted: Int32Array, n: number): number | undefined {
  let at = 0;
  for (let seen = 0; seen < n && at < sorted.length; at++) if (sorted[at] !== sorted[at + 1]) seen++;
  return sorted[at];
}
