// A WebAssembly shortcut for the broadcast join's three busiest loops. It knows no rule of joins: whatever is not the
// plainest case it leaves to RowScanner and HashJoin, which do everything where there is no kernel.
import { ByteBuffer } from '../base/byte-buffer.js';
import { viewOf } from '../base/bytes.js';
import { Rows } from '../base/rows.js';
import type { RegularBlock } from '../formats/delimited/row-scanner.js';
import { BATCH } from '../operators/hash/arena.js';
import type { HeldImage } from '../operators/hash/build-table.js';
import * as areas from './areas.js';

const PAGE_BYTES = 1 << 16;

/** The held tables' arena, and after it an area for each thread. */
export interface KernelSpace {
  module: WebAssembly.Module;
  memory: WebAssembly.Memory;
  arenaBytes: number;
}

/** Undefined where WebAssembly cannot have the 10 GB of addresses that it reserves, or the processor lacks SIMD. */
export function kernelSpace(code: Uint8Array, arenaBytes: number, threads: number): KernelSpace | undefined {
  const arenaPages = Math.ceil(arenaBytes / PAGE_BYTES);
  const pages = arenaPages + Math.ceil((threads * areas.AREA_BYTES) / PAGE_BYTES);
  try {
    const memory = new WebAssembly.Memory({ initial: pages, maximum: pages, shared: true });
    return { module: new WebAssembly.Module(code), memory, arenaBytes: arenaPages * PAGE_BYTES };
  } catch {
    return undefined;
  }
}

interface Exports {
  useIndex(tags: number, slots: number, groups: number, hashMask: number, heldTables: number): void;
  scan(area: number, length: number, keyColumn: number): number;
  findEntries(area: number, from: number, to: number): number;
  listIds(area: number, count: number): number;
  paste(area: number, batch: number, from: number, to: number, streamed: number, skips: number, length: number): number;
}

export class Kernel {
  /** The rows of the last regular block. The other methods work on these alone. */
  readonly rows = new Rows();
  readonly entries: Int32Array;
  readonly ids: Int32Array;
  readonly output: ByteBuffer;
  private readonly wasm: Exports;
  private readonly area: number;
  private readonly block: Buffer;
  private readonly view: DataView;
  private readonly outputBytes: Buffer;
  private readonly keyCells: Int32Array;
  private readonly results: Int32Array;
  private streamed = 0;

  constructor({ module, memory, arenaBytes }: KernelSpace, thread: number) {
    const area = arenaBytes + thread * areas.AREA_BYTES;
    const list = (offset: number, length = areas.MOST_ROWS) => new Int32Array(memory.buffer, area + offset, length);
    this.area = area;
    this.block = Buffer.from(memory.buffer, area + areas.BLOCK, areas.LARGEST_BLOCK);
    this.view = viewOf(this.block);
    this.outputBytes = Buffer.from(memory.buffer, area + areas.OUTPUT, areas.OUTPUT_BYTES);
    this.output = new ByteBuffer(this.outputBytes);
    this.results = list(areas.RESULTS, 2);
    this.entries = list(areas.ENTRIES, BATCH);
    this.ids = list(areas.IDS, BATCH);
    this.keyCells = list(areas.KEY_CELLS, 2 * areas.MOST_ROWS);
    this.rows.starts = list(areas.STARTS);
    this.rows.ends = list(areas.ENDS);
    this.rows.keyStarts = list(areas.KEY_STARTS);
    this.rows.keyEnds = list(areas.KEY_ENDS);
    this.wasm = new WebAssembly.Instance(module, { env: { memory } }).exports as Exports;
  }

  /** Call it before any method but `scan`. */
  use({ index, streamed }: HeldImage): void {
    this.streamed = streamed;
    const { tagsAt, groups, hashMask, fieldCount } = index;
    this.wasm.useIndex(4 * tagsAt, 4 * (tagsAt + groups), groups, hashMask, fieldCount / 2);
  }

  readonly scan = (inner: Buffer, keyColumn: number): RegularBlock | undefined => {
    const { rows, wasm, keyCells, results } = this;
    if (inner.length === 0 || inner.length > areas.LARGEST_BLOCK) return undefined;
    // `set` copies into shared memory a word at a time; `fill` is a plain memcpy.
    this.block.fill(inner, 0, inner.length);
    rows.reset(this.view);
    rows.count = wasm.scan(this.area, inner.length, keyColumn);
    return rows.count === 0 ? undefined : { rows, keyCells, cells: results[0], lines: results[1] };
  };

  /** Whether the rows and their keys lie where the kernel can read them. */
  has(rows: Rows): boolean {
    return rows === this.rows && rows.keyView === this.view;
  }

  /** Fills `entries` for a batch, and lists the ids of the keys that were found. Returns their number. */
  findEntries(from: number, to: number): number {
    this.wasm.findEntries(this.area, from, to);
    return this.wasm.listIds(this.area, to - from);
  }

  /** Writes rows whole, while each has just one row in each held table. Returns the row at which it stopped. */
  paste(batchStart: number, from: number, to: number, skipsLoneRows: boolean, counter: { written: number }): number {
    const { wasm, output, results } = this;
    // A very long row has moved the output elsewhere.
    if (output.bytes !== this.outputBytes) return from;
    const row = wasm.paste(this.area, batchStart, from, to, this.streamed, Number(skipsLoneRows), output.length);
    output.length = results[0];
    counter.written += results[1];
    return row;
  }
}
