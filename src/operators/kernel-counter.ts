// Counts one table's unmatched keys in the kernel, so that the report can name the most frequent ones. The counts stay
// in the kernel's memory while a task runs, and are moved to the tally only when that is read. So the TypeScript code
// has next to no work for each row or block.
import { COUNTERS } from '../kernel/area.js';
import type { Kernel } from '../kernel/kernel.js';
import {
  COUNTER_BYTES,
  COUNTER_CANDIDATE_COUNT,
  COUNTER_CANDIDATES,
  COUNTER_ENTRIES,
  COUNTER_HASH_MASK,
  COUNTER_IS_SKETCHING,
  COUNTER_LENGTH,
  COUNTER_ROWS,
  COUNTER_SKETCH,
  ENTRY_HASH,
  ENTRY_KEY,
  ENTRY_KEY_LENGTH,
  ENTRY_ROWS,
  SKETCH_COUNTERS,
} from '../kernel/regions/counters.js';
import { KeyCounter } from '../rules/key-counter.js';
import type { Tally } from '../rules/tally.js';

/** The kernel's counters have 32 bits, so they are moved to the tally and reset after this many rows. */
const MOST_ROWS = 2 ** 30;
const CACHE_LINE = 64;

/**
 * The counters that have been made for each tally, so that the probes and the sweeps of many partitions can share them.
 */
const made = new WeakMap<Tally, KernelCounter[]>();

const isSameArea = (a: Kernel, b: Kernel): boolean => a.address === b.address && a.bytes.buffer === b.bytes.buffer;

export class KernelCounter {
  readonly address: number;
  private readonly words: Int32Array;
  /** The keys that may be frequent, which the kernel lists once it has switched from exact counts to a sketch. */
  private candidates?: KeyCounter;

  /**
   * Returns the counter for one table of the tally. A kernel's memory has room for two, which is enough because a join
   * of three or more tables counts only its probe side there.
   */
  static of(kernel: Kernel, tally: Tally, side: number): KernelCounter {
    const counters = made.get(tally) ?? [];
    const found = counters.find((own) => own.side === side && isSameArea(own.kernel, kernel));
    if (found) return found;
    const counter = new KernelCounter(kernel, tally, side);
    made.set(tally, [...counters, counter]);
    tally.beforeReading(() => counter.drain());
    return counter;
  }

  private constructor(
    private readonly kernel: Kernel,
    private readonly tally: Tally,
    private readonly side: number,
  ) {
    const start = kernel.address + COUNTERS + COUNTER_BYTES * Math.min(side, 1);
    this.address = CACHE_LINE * Math.ceil(start / CACHE_LINE);
    this.words = kernel.words(this.address - kernel.address, COUNTER_ENTRIES / 4);
    this.clear();
  }

  get isSketching(): boolean {
    return this.words[COUNTER_IS_SKETCHING / 4] === 1;
  }

  /**
   * Copies the frequent keys that the kernel found in the last batch. The batch must still be where the kernel saw it.
   */
  endBatch(): void {
    const { words } = this;
    const count = words[COUNTER_CANDIDATE_COUNT / 4];
    words[COUNTER_CANDIDATE_COUNT / 4] = 0;
    if (count > 0) {
      this.candidates ??= new KeyCounter(this.tally.hashMask);
      const list = words.subarray(COUNTER_CANDIDATES / 4, COUNTER_CANDIDATES / 4 + 4 * count);
      this.candidates.holdAll(this.kernel.rows.view, list, this.sketch());
    }
    if (words[COUNTER_ROWS / 4] > MOST_ROWS) this.drain();
  }

  private sketch() {
    const counters = this.words.subarray(COUNTER_SKETCH / 4, COUNTER_SKETCH / 4 + SKETCH_COUNTERS);
    return { counters, rows: this.words[COUNTER_ROWS / 4] };
  }

  private drain(): void {
    const { words } = this;
    const { view } = this.kernel.rows;
    if (words[COUNTER_ROWS / 4] === 0) return;
    const counter = this.tally.keyCounter(this.side);
    if (this.isSketching) counter?.addSketch(this.sketch(), this.candidates);
    const first = this.address + COUNTER_ENTRIES;
    for (let entry = first; counter && entry < first + words[COUNTER_LENGTH / 4]; ) {
      const end = entry + ENTRY_KEY + view.getInt32(entry + ENTRY_KEY_LENGTH, true);
      counter.count(
        view.getInt32(entry + ENTRY_HASH, true),
        view,
        entry + ENTRY_KEY,
        end,
        view.getInt32(entry + ENTRY_ROWS, true),
      );
      entry = end;
    }
    this.clear();
  }

  private clear(): void {
    // A counter that has counted no rows is still all zeros. Not clearing it spares a small job the time of touching
    // its memory pages.
    if (this.words[COUNTER_ROWS / 4] > 0)
      this.words.fill(0, 0, this.isSketching ? COUNTER_CANDIDATES / 4 : COUNTER_SKETCH / 4);
    this.words[COUNTER_HASH_MASK / 4] = this.tally.hashMask;
    this.candidates = undefined;
  }
}
