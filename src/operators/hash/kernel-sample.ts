import {
  SAMPLE_COUNT,
  SAMPLE_HIGHEST,
  SAMPLE_LENGTH,
  SAMPLE_RANKS,
  SAMPLE_TEXT,
  SIGNIFICANT_BYTES,
} from '../../kernel/area.js';
import type { Kernel } from '../../kernel/kernel.js';
import { type KeySample, SIGNIFICANT } from '../../rules/key-sample.js';

/** The kernel's list of the keys that one of the report's samples may want. It has room for one batch. */
export class KernelSample {
  private readonly words: Int32Array;

  constructor(
    private readonly kernel: Kernel,
    private readonly place: number,
  ) {
    this.words = kernel.words(place, SAMPLE_TEXT / 4);
    kernel.region(SIGNIFICANT_BYTES, SIGNIFICANT.length).set(SIGNIFICANT);
  }

  /** With no sample, the kernel lists nothing. */
  open(sample?: KeySample): void {
    const { words } = this;
    words[SAMPLE_COUNT / 4] = 0;
    words[SAMPLE_LENGTH / 4] = 0;
    words[SAMPLE_HIGHEST / 4] = sample?.highest ?? -1;
  }

  passOn(sample?: KeySample): void {
    const { words } = this;
    if (words[SAMPLE_COUNT / 4] === 0) return;
    const lines = this.kernel.region(this.place + SAMPLE_TEXT, words[SAMPLE_LENGTH / 4]).toString('latin1');
    sample?.addLines(lines, words.subarray(SAMPLE_RANKS / 4, SAMPLE_RANKS / 4 + words[SAMPLE_COUNT / 4]));
  }
}
