// Stores the text of a graph's names, either in a heap that the threads share or, if only the ids fit in memory, in a
// file.

import { viewOf } from '../../base/bytes.js';
import type { ByteText } from '../../base/text.js';
import { PAIR_WORDS } from '../../kernel/edges.js';
import { createHeap, type Heap, LARGEST_ARENA } from '../../kernel/heap.js';
import { Kernel } from '../../kernel/kernel.js';
import type { Tally } from '../../rules/tally.js';
import type { ScratchFile } from '../../storage/scratch-file.js';
import type { SelfJoinJob } from '../job.js';
import { OutOfRoom } from '../out-of-room.js';
import type { Chunk } from '../outputs.js';
import { aligned } from './edge-lists.js';
import { bytesOfPairs, PairWriter, usualPairs } from './pair-writer.js';
import { firstText, readText, textEnd } from './texts.js';

/** A walk's access to the text of names. Each text is identified by its byte offset among all the texts. */
export interface GraphTexts {
  pairs: PairWriter;
  /**
   * Makes the names' texts between two byte offsets available. In each (child, ancestor) pair that is added after this
   * call, the child's text must lie in that range.
   */
  open(from: number, to: number): void;
  read(text: number): ByteText;
  /** Returns whichever of two ways of writing a name is first in byte order. */
  first(a: number, b: number): number;
}

/**
 * Returns one thread's access to texts in memory. The texts lie at the heap's start, and the threads' lists of pairs at
 * its end.
 */
export function textsInMemory(job: SelfJoinJob, heap: Heap, thread: number, tally: Tally): GraphTexts {
  const view = new DataView(heap.buffer);
  const address = heap.arenaBytes - (thread + 1) * bytesOfPairs(usualPairs(job));
  return {
    pairs: new PairWriter(job, { view, kernel: Kernel.of(heap, thread) }, address, usualPairs(job), tally),
    open() {},
    read: (text) => readText(view, text),
    first: (a, b) => firstText(view, a, b),
  };
}

export interface StoredSizes {
  textBytes: number;
  /** The length in bytes of the longest range of names' texts that `open` has to load. No single name is longer. */
  mostOpened: number;
  /** How many result pairs are buffered for each pass over the file of texts. */
  pairs: number;
}

/** The number of bytes to read for a text whose length is not yet known. A longer text needs a second read. */
const USUAL_TEXT = 64;

export function readStoredText(file: ScratchFile, size: number, text: number): ByteText {
  const start = Buffer.allocUnsafe(USUAL_TEXT);
  const length = Math.min(USUAL_TEXT, size - text);
  file.read(text, length, start);
  const end = textEnd(viewOf(start), 0);
  if (end <= length) return readText(viewOf(start), 0);
  const whole = Buffer.allocUnsafe(end);
  file.read(text, end, whole);
  return readText(viewOf(whole), 0);
}

const windowBits = ({ tuning }: SelfJoinJob): number => 31 - Math.clz32(tuning.windowBytes);

/**
 * Writes pairs whose names are in a file. It sorts the buffered pairs by the window of the file that has the ancestor's
 * text, so that one pass over the file serves them all.
 */
export class StoredTexts extends PairWriter implements GraphTexts {
  readonly pairs = this;
  private readonly bytes: Buffer;
  private readonly sorted: Int32Array;
  private readonly bits: number;
  /**
   * The file of names is read one window at a time. For each window, these have the place in `sorted` of the result
   * pairs whose ancestor lies in it, and the offsets of the first and the last name that those pairs need.
   */
  private readonly places: Int32Array;
  private readonly lowest: Int32Array;
  private readonly highest: Int32Array;
  /**
   * The heap addresses of two buffers for text from the file of names: one for the children's names, and one for the
   * window of the file that is being read. Both lie after the two lists of result pairs.
   */
  private readonly openedAt: number;
  private readonly windowAt: number;
  private opened = { from: 0, to: 0 };

  /** Returns the bytes that one thread needs, or throws OutOfRoom if no heap can be that large. */
  static bytesFor(job: SelfJoinJob, { mostOpened, pairs }: StoredSizes): number {
    const bytes = 2 * (bytesOfPairs(pairs) + aligned(mostOpened)) + 2 ** windowBits(job) + USUAL_TEXT;
    if (bytes > LARGEST_ARENA) throw new OutOfRoom();
    return bytes;
  }

  constructor(
    job: SelfJoinJob,
    private readonly file: ScratchFile,
    private readonly sizes: StoredSizes,
    tally: Tally,
  ) {
    const heap = createHeap(StoredTexts.bytesFor(job, sizes), 1);
    super(job, { view: new DataView(heap.buffer), kernel: Kernel.of(heap, 0) }, 0, sizes.pairs, tally);
    this.bytes = Buffer.from(heap.buffer);
    this.sorted = new Int32Array(heap.buffer, this.list.byteLength, this.list.length);
    this.openedAt = 2 * this.list.byteLength;
    this.windowAt = this.openedAt + aligned(sizes.mostOpened);
    this.bits = windowBits(job);
    const windows = (sizes.textBytes >> this.bits) + 1;
    this.places = new Int32Array(windows + 1);
    this.lowest = new Int32Array(windows);
    this.highest = new Int32Array(windows);
  }

  open(from: number, to: number): void {
    this.opened = { from, to };
    this.file.read(from, to - from, this.bytes, this.openedAt);
  }

  read(text: number): ByteText {
    const { from, to } = this.opened;
    if (text >= from && text < to) return readText(this.view, this.openedAt + text - from);
    return readStoredText(this.file, this.sizes.textBytes, text);
  }

  first(a: number, b: number): number {
    return a === b || this.read(a) <= this.read(b) ? a : b;
  }

  override *flush(): Generator<Chunk> {
    if (this.length === 0) return;
    const { places, sorted } = this;
    this.measure();
    for (let window = 1; window < places.length; window++) places[window] += places[window - 1];
    this.scatter();
    this.length = 0;
    for (let window = 0, from = 0; window < this.lowest.length; from = places[window++]) {
      if (places[window] === from) continue;
      this.load(window);
      yield* this.write(sorted.byteOffset + 4 * from, sorted.byteOffset + 4 * places[window]);
    }
    this.cells.length = 0;
  }

  private measure(): void {
    const { list, length, places, lowest, highest, bits } = this;
    places.fill(0);
    lowest.fill(this.sizes.textBytes);
    highest.fill(0);
    for (let at = 0; at < length; at += PAIR_WORDS) {
      const text = list[at + 1];
      const window = text >> bits;
      places[window + 1] += PAIR_WORDS;
      if (text < lowest[window]) lowest[window] = text;
      if (text > highest[window]) highest[window] = text;
    }
  }

  /**
   * Sorts the pairs by window, and replaces each text's offset in the file with the address that it will have in the
   * heap.
   */
  private scatter(): void {
    const { list, length, sorted, places, bits, windowAt } = this;
    const shift = this.openedAt - this.opened.from;
    const mask = (1 << bits) - 1;
    for (let at = 0; at < length; at += PAIR_WORDS) {
      const text = list[at + 1];
      const to = places[text >> bits];
      places[text >> bits] = to + PAIR_WORDS;
      sorted[to] = list[at] + shift;
      sorted[to + 1] = windowAt + (text & mask);
      sorted[to + 2] = list[at + 2];
    }
  }

  private load(window: number): void {
    const { file, bytes } = this;
    const shift = this.windowAt - (window << this.bits);
    const from = this.lowest[window];
    const last = this.highest[window];
    const read = Math.min(last + USUAL_TEXT, this.sizes.textBytes);
    file.read(from, read - from, bytes, from + shift);
    const end = textEnd(this.view, last + shift) - shift;
    if (end > read) file.read(read, end - read, bytes, read + shift);
  }
}
