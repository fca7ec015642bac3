// Writes a self-join's result rows. The join lists each row as the addresses of its names, and this module copies their
// text.
import { ByteBuffer } from '../../base/byte-buffer.js';
import { findByte, LF, TAB } from '../../base/bytes.js';
import { OUTPUT_LENGTH } from '../../kernel/area.js';
import { NO_CELL, NUMBER_CELL, PAIR_BYTES, PAIR_WORDS, TEXT_CELL } from '../../kernel/edges.js';
import type { Kernel } from '../../kernel/kernel.js';
import type { Tally } from '../../rules/tally.js';
import type { SelfJoinJob } from '../job.js';
import { type Chunk, Outputs } from '../outputs.js';
import { textEnd, textStart } from './texts.js';

/** The extra pairs that fit in a full list, so that a name's chain of ancestors can usually be listed in one go. */
const SPARE_PAIRS = 4096;

/**
 * Returns how many pairs to list before writing them. It is few enough for the pairs and their names to stay in the
 * CPU's cache.
 */
export const usualPairs = ({ tuning }: SelfJoinJob): number => Math.ceil(tuning.chunkBytes / 512);
export const bytesOfPairs = (pairs: number): number => (pairs + SPARE_PAIRS) * PAIR_BYTES;

/** The heap that holds both the names' texts and the list of pairs. */
interface PairHeap {
  view: DataView;
  kernel: Kernel;
}

/** Buffers result rows as a list of pairs, in the layout of kernel/edges.ts, and writes them as text. */
export class PairWriter {
  readonly list: Int32Array;
  /** The used length of the list of pairs, in 32-bit words. */
  length = 0;
  /** The text of the listed rows' quantities that are not small whole numbers. Each ends with a line feed. */
  readonly cells = new ByteBuffer();
  protected readonly view: DataView;
  private readonly kernel: Kernel;
  private readonly outputs: Outputs;
  private readonly third: number;
  private readonly capacity: number;

  constructor(
    private readonly job: SelfJoinJob,
    { view, kernel }: PairHeap,
    address: number,
    pairs: number,
    private readonly tally: Tally,
  ) {
    const { ancestry } = job;
    this.view = view;
    this.kernel = kernel;
    this.list = new Int32Array(view.buffer, address, bytesOfPairs(pairs) / 4);
    this.capacity = pairs * PAIR_WORDS;
    this.outputs = new Outputs(job, tally, kernel);
    const hasVia = ancestry.goal === 'grandparents' && ancestry.via;
    this.third = ancestry.goal === 'closure' ? NUMBER_CELL : hasVia ? TEXT_CELL : NO_CELL;
  }

  get full(): boolean {
    return this.length >= this.capacity || this.cells.length >= 4 * this.capacity;
  }

  /**
   * Returns the number to store with a result pair whose quantity is about to be appended to `cells` as text. It is the
   * bitwise complement of that text's offset.
   */
  startCell(): number {
    return ~this.cells.length;
  }

  add(child: number, ancestor: number, third: number): void {
    const { list, length } = this;
    list[length] = child;
    list[length + 1] = ancestor;
    list[length + 2] = third;
    this.length = length + PAIR_WORDS;
  }

  /** Writes the listed pairs and empties the list. Less than a chunk of output may stay buffered until `finish`. */
  *flush(): Generator<Chunk> {
    yield* this.write(this.list.byteOffset, this.list.byteOffset + 4 * this.length);
    this.length = 0;
    this.cells.length = 0;
  }

  *finish(): Generator<Chunk> {
    yield* this.flush();
    yield* this.outputs.drain();
  }

  protected *write(from: number, end: number): Generator<Chunk> {
    const { kernel, outputs, third } = this;
    const { counts } = this.tally;
    const out = outputs.result;
    counts.written += (end - from) / PAIR_BYTES;
    for (let pair = from; pair < end; ) {
      // A very long row may have moved the output out of the kernel's reach.
      if (out.isInGivenMemory) {
        const next = kernel.wasm.writePairs(pair, end, third, out.length, this.job.tuning.chunkBytes);
        out.length = kernel.results[OUTPUT_LENGTH / 4];
        counts.kernelWritten += (next - pair) / PAIR_BYTES;
        pair = next;
      }
      // The kernel stops at a result row that does not fit in its output buffer, so the rest are written in TypeScript.
      pair = this.writeRows(pair, end);
      if (outputs.full) yield* outputs.drain();
    }
  }

  private writeRows(from: number, end: number): number {
    const { view, outputs, third } = this;
    let pair = from;
    for (; pair < end && !outputs.full; pair += PAIR_BYTES) {
      this.writeText(view.getInt32(pair, true), TAB);
      this.writeText(view.getInt32(pair + 4, true), third === NO_CELL ? LF : TAB);
      if (third === TEXT_CELL) this.writeText(view.getInt32(pair + 8, true), LF);
      else if (third === NUMBER_CELL) this.writeNumber(view.getInt32(pair + 8, true));
    }
    return pair;
  }

  private writeNumber(word: number): void {
    const { view, length } = this.cells;
    if (word >= 0) this.outputs.result.appendNumber(word, LF);
    else this.outputs.result.appendClosed(view, ~word, findByte(LF, view, ~word, length), LF);
  }

  private writeText(text: number, closer: number): void {
    const { view } = this;
    this.outputs.result.appendOverread(view, textStart(view, text), textEnd(view, text), closer);
  }
}
