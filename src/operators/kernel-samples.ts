import {
  BATCH,
  SAMPLE_BYTES,
  SAMPLE_CAPACITY,
  SAMPLE_COUNT,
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

/** The kernel's lists of the keys that the report's samples may want. Most drop out again before they are strings. */
export class KernelSamples {
  private readonly headers: Int32Array[];
  private isOpen = false;

  /** The samples, by the kernel's list. For one that is absent, it lists nothing. */
  constructor(
    private readonly kernel: Kernel,
    private readonly samples: (KeySample | undefined)[],
  ) {
    this.headers = samples.map((_, list) => kernel.words(SAMPLES + SAMPLE_BYTES * list, SAMPLE_TEXT / 4));
    kernel.region(SIGNIFICANT_BYTES, SIGNIFICANT.length).set(SIGNIFICANT);
  }

  /** Call it before each batch. The lists are this object's until `close`. */
  makeRoom(): void {
    if (!this.isOpen) this.open();
    for (let list = 0; list < this.headers.length; list++) if (isFull(this.headers[list])) this.narrow(list);
  }

  close(): void {
    if (!this.isOpen) return;
    this.isOpen = false;
    for (const list of this.headers.keys()) {
      this.narrow(list);
      this.passOn(list);
    }
  }

  private open(): void {
    this.isOpen = true;
    for (const list of this.headers.keys()) this.clear(list);
  }

  private clear(list: number): void {
    const words = this.headers[list];
    words[SAMPLE_COUNT / 4] = 0;
    words[SAMPLE_LENGTH / 4] = 0;
    words[SAMPLE_HIGHEST / 4] = this.samples[list]?.highest ?? -1;
  }

  /** It keeps one rank more than the sample has keys, which so learns that it is partial. */
  private narrow(list: number): void {
    const words = this.headers[list];
    const isMany = words[SAMPLE_COUNT / 4] > SAMPLE_SIZE;
    const highest = isMany ? nthDistinct(ranksIn(words).slice().sort(), SAMPLE_SIZE) : undefined;
    if (highest !== undefined) this.kernel.wasm.narrowSample(words.byteOffset, highest);
    // Keys that repeat, or are long, still fill it.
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

/** Counted from 0. */
function nthDistinct(sorted: Int32Array, n: number): number | undefined {
  let at = 0;
  for (let seen = 0; seen < n && at < sorted.length; at++) if (sorted[at] !== sorted[at + 1]) seen++;
  return sorted[at];
}
