// One thread's instance of the kernel: the busiest loops of scanning and of the joins, in SIMD WebAssembly. It takes
// regular rows and hands the rest back, one by one, to the TypeScript that also does everything where there is no kernel.
import { ByteBuffer } from '../base/byte-buffer.js';
import { BATCH_ROWS, Rows } from '../base/rows.js';
import * as area from './area.js';
import type { Heap } from './heap.js';

/** All addresses are in the heap. The functions that take a count work on that many rows of `Kernel.rows`. */
interface Functions {
  useArea(address: number): void;

  /** Finds the rows and cells of the window from here on. */
  indexWindow(from: number, to: number, isNewWindow: boolean): void;
  /** Adds rows to the batch, and returns why it stopped. */
  scanRows(): number;
  skipRow(next: number): boolean;
  /** Makes a batch of the lines between a chain's steps, and returns how many keys it handed back. */
  scanCarriedRows(end: number): number;

  hashKeys(count: number, hashMask: number): void;
  measurePage(count: number): number;
  writePage(page: number, count: number, firstId: number): void;
  insertPage(table: number, page: number, fromShard: number, toShard: number): number;

  /** Lists the first record of each hashed key, and returns how many have one. */
  findHeads(table: number, heads: number, count: number, filters: boolean): number;
  countMatches(tables: number, count: number, low: number, high: number): number;
  narrowSample(sample: number, highest: number): void;
  sampleLoneKeys(tables: number, count: number): void;
  joinRows(from: number, count: number, outputLength: number): number;
  sweepPage(
    page: number,
    counts: number,
    threads: number,
    isLeft: boolean,
    owesUnmatched: boolean,
    leastProduct: number,
  ): number;

  /** Returns how many rows it had room for. */
  gatherEdges(count: number, to: number, limit: number, firstRow: number, partitions: number): number;
  measureEdges(from: number, end: number, sizes: number, counts: number): void;
  scatterEdges(from: number, end: number, to: number, places: number): void;
  /** Returns where the names end. */
  linkEdges(
    from: number,
    end: number,
    names: number,
    links: number,
    slots: number,
    mask: number,
    hashMask: number,
  ): number;
  tallyNames(from: number, end: number): void;
  numberNames(from: number, end: number, nodes: number, forks: number, parents: number, texts: number): void;
  /** Returns the pair to go on from. */
  writePairs(from: number, end: number, third: number, outputLength: number, enough: number): number;

  /** Returns the row at which it stopped. */
  readNumbers(from: number, count: number, isRange: boolean, holdsHigh: boolean, keepsCells: boolean): number;
  findGroups(count: number, hashMask: number): number;
  searchValues(values: number, raise: number, found: number, count: number): number;
  prefetchRanges(count: number): number;
  /** Returns the row to go on from. */
  listRanges(from: number, count: number): number;
  takePartners(count: number): number;
  /** Returns the row at which it stopped. */
  writeWholePairs(
    from: number,
    to: number,
    first: number,
    outputLength: number,
    enough: number,
    delimiter: number,
    skipsUnmatched: boolean,
  ): number;

  /** Returns the row at which it stopped. */
  tagRows(from: number, count: number, outputLength: number): number;
  /** Returns where the first key that it left starts. */
  joinLines(from: number, outputLength: number, enough: number): number;
}

export class Kernel {
  readonly wasm: Functions;
  /** The address of its area. */
  readonly address: number;
  /** The whole heap. */
  readonly bytes: Buffer;
  /** The start of its area, where calls leave their further results. */
  readonly results: Int32Array;
  /** The one batch that the kernel can work on. */
  readonly rows: Rows;
  readonly output: ByteBuffer;

  private constructor({ module, memory, areasAt }: NonNullable<Heap['kernel']>, thread: number) {
    this.address = areasAt + thread * area.AREA_BYTES;
    this.wasm = new WebAssembly.Instance(module, { env: { memory } }).exports as Functions;
    this.wasm.useArea(this.address);
    this.bytes = Buffer.from(memory.buffer);
    this.results = this.words(0, area.STARTS / 4);
    this.rows = new Rows(new DataView(memory.buffer), this.words(area.STARTS, 4 * BATCH_ROWS));
    this.output = new ByteBuffer(this.region(area.OUTPUT, area.OUTPUT_BYTES));
  }

  static of({ kernel }: Heap, thread: number): Kernel | undefined {
    return kernel && new Kernel(kernel, thread);
  }

  words(place: number, count = BATCH_ROWS): Int32Array {
    return new Int32Array(this.bytes.buffer, this.address + place, count);
  }

  floats(place: number, count: number): Float64Array {
    return new Float64Array(this.bytes.buffer, this.address + place, count);
  }

  region(place: number, length: number): Buffer {
    return this.bytes.subarray(this.address + place, this.address + place + length);
  }
}
