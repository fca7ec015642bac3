// One thread's instance of the kernel: the busiest loops of scanning and of the joins, in SIMD WebAssembly. It takes
// regular rows and hands the rest back, one by one, to the TypeScript fallback. Only a mapper or reducer that is run by
// hand may run without it.
import { ByteBuffer } from '../base/byte-buffer.js';
import { BATCH_ROWS, Rows } from '../base/rows.js';
import * as area from './area.js';
import type { AggregateCalls } from './calls/aggregates.js';
import type { DiffCalls } from './calls/diff.js';
import type { ExchangeCalls } from './calls/exchange.js';
import type { ExpressionCalls } from './calls/expressions.js';
import type { FuzzyCalls } from './calls/fuzzy.js';
import type { GraphCalls } from './calls/graph.js';
import type { HashCalls } from './calls/hash.js';
import type { LineCalls } from './calls/lines.js';
import type { OrderedCalls } from './calls/ordered.js';
import type { ScanCalls } from './calls/scan.js';
import type { ValueCalls } from './calls/values.js';
import { createHeap, type Heap } from './heap.js';

/** The kernel's exports. Addresses are offsets in the heap, and a `count` is a number of rows of `Kernel.rows`. */
interface Functions
  extends AggregateCalls,
    DiffCalls,
    ExchangeCalls,
    ExpressionCalls,
    FuzzyCalls,
    ScanCalls,
    HashCalls,
    GraphCalls,
    ValueCalls,
    OrderedCalls,
    LineCalls {
  useArea(address: number): void;
}

export class Kernel {
  readonly wasm: Functions;
  /** The address of this thread's private area in the heap. */
  readonly address: number;
  /** The bytes of the whole heap. */
  readonly bytes: Buffer;
  /** The 32-bit integers at the start of the area, where kernel functions leave the results that they cannot return. */
  readonly results: Int32Array;
  /**
   * The kernel's batch of rows. There is only one, because the kernel's functions read its offsets at fixed addresses.
   */
  readonly rows: Rows;
  readonly output: ByteBuffer;

  private constructor({ module, memory, areasAt }: Heap['kernel'], thread: number) {
    this.address = areasAt + thread * area.AREA_BYTES;
    this.wasm = new WebAssembly.Instance(module, { env: { memory } }).exports as Functions;
    this.wasm.useArea(this.address);
    this.bytes = Buffer.from(memory.buffer);
    this.results = this.words(0, area.STARTS / 4);
    this.rows = new Rows(new DataView(memory.buffer), this.words(area.STARTS, 4 * BATCH_ROWS));
    this.output = new ByteBuffer(this.region(area.OUTPUT, area.OUTPUT_BYTES));
  }

  static of({ kernel }: Heap, thread: number): Kernel {
    return new Kernel(kernel, thread);
  }

  /** Makes a kernel with a heap of its own. The caller may use the heap's first `arenaBytes` bytes. */
  static withOwnHeap(arenaBytes = 0): Kernel {
    return Kernel.of(createHeap(arenaBytes, 1), 0);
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
