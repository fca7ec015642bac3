import {
  SAMPLE_BYTES,
  SAMPLE_COUNT,
  SAMPLE_HIGHEST,
  SAMPLE_LENGTH,
  SAMPLE_RANKS,
  SAMPLE_TEXT,
  SAMPLES,
  SIGNIFICANT_BYTES,
} from '../kernel/area.js';
import type { Kernel } from '../kernel/kernel.js';
import { type KeySample, SIGNIFICANT } from '../rules/key-sample.js';

/** The kernel's lists of the keys that the report's samples may want. Each has room for one batch. */
export class KernelSamples {
  private readonly headers: Int32Array[];

  /** The samples, by the kernel's list. For one that is absent, it lists nothing. */
  constructor(
    private readonly kernel: Kernel,
    private readonly samples: (KeySample | undefined)[],
  ) {
    this.headers = samples.map((_, list) => kernel.words(SAMPLES + SAMPLE_BYTES * list, SAMPLE_TEXT / 4));
    kernel.region(SIGNIFICANT_BYTES, SIGNIFICANT.length).set(SIGNIFICANT);
  }

  open(): void {
    const { headers, samples } = this;
    for (let list = 0; list < samples.length; list++) {
      headers[list][SAMPLE_COUNT / 4] = 0;
      headers[list][SAMPLE_LENGTH / 4] = 0;
      headers[list][SAMPLE_HIGHEST / 4] = samples[list]?.highest ?? -1;
    }
  }

  passOn(): void {
    const { headers } = this;
    for (let list = 0; list < headers.length; list++) if (headers[list][SAMPLE_COUNT / 4] > 0) this.passOnList(list);
  }

  private passOnList(list: number): void {
    const words = this.headers[list];
    const text = words.byteOffset + SAMPLE_TEXT;
    const lines = this.kernel.bytes.toString('latin1', text, text + words[SAMPLE_LENGTH / 4]);
    this.samples[list]?.addLines(lines, words.subarray(SAMPLE_RANKS / 4, SAMPLE_RANKS / 4 + words[SAMPLE_COUNT / 4]));
  }
}
