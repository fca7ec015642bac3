import {
  BATCH,
  SAMPLE_BYTES,
  SAMPLE_CAPACITY,
  SAMPLE_COUNT,
  SAMPLE_HIGHEST,
  SAMPLE_LENGTH,
  SAMPLE_LISTED,
  SAMPLE_LISTED_COUNT,
  SAMPLE_RANKS,
  SAMPLE_TEXT,
  SAMPLE_TEXT_BYTES,
  SAMPLES,
  SIGNIFICANT_BYTES,
} from '../kernel/area.js';
import type { Kernel } from '../kernel/kernel.js';
import { type KeySample, SAMPLE_SIZE, SIGNIFICANT } from '../rules/key-sample.js';
import type { Tally } from '../rules/tally.js';

/**
 * Passes keys from the kernel to the report's samples. The kernel lists every key that a sample may want. Most of them are
 * soon displaced by keys of lower rank, so the lists are narrowed in the kernel before any key becomes a string.
 * The kernel also lists each unmatched key where it lies, with its rows, for the counter of its side.
 */
export class KernelSamples {
  /** The sample for each of the kernel's lists. Where there is none, the kernel lists nothing. */
  private readonly samples: (KeySample | undefined)[];
  private readonly headers: Int32Array[];
  private isOpen = false;

  /** The kernel has a list for the unmatched keys of each of `sides`, and after those one for the matched keys. */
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
   * Makes room for one more batch's keys. From the first call until `close`, nothing else may use the kernel's lists, and
   * a batch's keys must stay where they lie until the next call.
   */
  makeRoom(): void {
    if (!this.isOpen) this.open();
    for (let list = 0; list < this.headers.length; list++) {
      this.countListed(list);
      if (isFull(this.headers[list])) this.narrow(list);
    }
  }

  /** Takes those keys of the kernel's batch that were looked up in so many tables, and found in none. */
  addUnmatchedRows(tables: number, count: number): void {
    const { wasm } = this.kernel;
    this.makeRoom();
    wasm.listUnmatchedKeys(tables, count);
    // A key that has been counted before has also been offered to the sample.
    if (!this.countListed(0)) wasm.sampleUnmatchedKeys(tables, count);
  }

  close(): void {
    if (!this.isOpen) return;
    this.isOpen = false;
    for (const list of this.headers.keys()) {
      this.countListed(list);
      this.narrow(list);
      this.passOn(list);
    }
  }

  private open(): void {
    this.isOpen = true;
    for (const [list, words] of this.headers.entries()) {
      this.clear(list);
      words[SAMPLE_LISTED_COUNT / 4] = list < this.sides.length && this.tally.countsKeysOf(this.sides[list]) ? 0 : -1;
    }
  }

  /** Counts the rows of the keys in a list, and returns true if they had all been counted before. */
  private countListed(list: number): boolean {
    const words = this.headers[list];
    const keys = words[SAMPLE_LISTED_COUNT / 4];
    if (keys <= 0) return false;
    words[SAMPLE_LISTED_COUNT / 4] = 0;
    const counter = this.tally.keyCounter(this.sides[list]);
    return counter?.addAll(this.kernel.rows.view, words.subarray(SAMPLE_LISTED / 4), keys) ?? false;
  }

  private clear(list: number): void {
    const words = this.headers[list];
    words[SAMPLE_COUNT / 4] = 0;
    words[SAMPLE_LENGTH / 4] = 0;
    words[SAMPLE_HIGHEST / 4] = this.samples[list]?.highest ?? -1;
  }

  /** Keeps one rank more than the sample holds, so that the sample can tell that it was truncated. */
  private narrow(list: number): void {
    const words = this.headers[list];
    const isMany = words[SAMPLE_COUNT / 4] > SAMPLE_SIZE;
    const highest = isMany ? nthDistinct(ranksIn(words).slice().sort(), SAMPLE_SIZE) : undefined;
    if (highest !== undefined) this.kernel.wasm.narrowSample(words.byteOffset, highest);
    // Keys that repeat, or are long, can fill the list even after that.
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

/** Returns the distinct value at place `n`, counted from 0. */
function nthDistinct(sorted: Int32Array, n: number): number | undefined {
  let at = 0;
  for (let seen = 0; seen < n && at < sorted.length; at++) if (sorted[at] !== sorted[at + 1]) seen++;
  return sorted[at];
}
