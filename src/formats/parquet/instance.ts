// Loads the Parquet format's WebAssembly, and manages the memory that it works in.
//
// A thread shares one instance of the module among all its readers and writers. Each piece of work allocates its areas
// of memory from a workspace, which frees them together. The memory starts with a small limit, because YARN counts
// reserved addresses against a task. Work that exceeds the limit is run again on a new instance with a larger one.
import code from '../../../build/parquet.wasm';
import type { ByteText } from '../../base/text.js';
import * as codes from './codes.js';
import { Unreadable } from './faults.js';
import type { ByteSpan, Functions } from './functions.js';

const REASONS: Record<number, string> = {
  [codes.ENDS_EARLY]: 'a page ends before its values do',
  [codes.BAD_SNAPPY]: 'a page does not decompress',
  [codes.BAD_RUNS]: "a page's levels or indexes are malformed",
  [codes.BAD_INDEX]: 'a value is not in its dictionary',
  [codes.BAD_DELTAS]: "a page's deltas are malformed",
  [codes.BAD_TIME]: 'a time is not within a day',
};

const LARGEST_AREA = 2 ** 30 - 2 ** 10;
const PAGE_BYTES = 1 << 16;
/**
 * The limits on WebAssembly memory, which are tried in turn. The first is small because the whole limit is reserved at
 * once, and YARN counts reserved addresses against a task.
 */
const LIMITS = [128 << 20, 512 << 20, 2 ** 31 - PAGE_BYTES];

/** Signals that the WebAssembly's memory has reached its limit, and that the work can be retried with a larger one. */
class NoRoom extends Error {}

let compiled: WebAssembly.Module | undefined;
let shared: WeakRef<Instance> | undefined;

export class Instance {
  readonly wasm: Functions;
  /** Converts a value that the WebAssembly cannot convert by itself. The caller sets it for the current column. */
  rare: (from: Buffer) => Uint8Array | ByteText = () => '';
  private ownBytes: Buffer = Buffer.alloc(0);
  private ownWords: Int32Array = new Int32Array(0);

  private readonly memory: WebAssembly.Memory;

  private constructor(private readonly step: number) {
    const convert = (from: number, length: number, to: number): number => {
      const result = this.rare(this.bytes.subarray(from, from + length));
      if (typeof result === 'string') this.bytes.write(result, to, 'latin1');
      else this.bytes.set(result, to);
      return result.length;
    };
    const fail = (reason: number): never => {
      throw new Unreadable(REASONS[reason]);
    };
    compiled ??= new WebAssembly.Module(Buffer.from(code, 'base64'));
    const host = { fail, formatRare: convert, parseRare: convert };
    this.memory = new WebAssembly.Memory({ initial: 1, maximum: LIMITS[step] / PAGE_BYTES });
    this.wasm = new WebAssembly.Instance(compiled, { host, env: { memory: this.memory } }).exports as Functions;
  }

  /**
   * Returns the thread's shared instance. There is only one because each reserves gigabytes of addresses, and it is held
   * weakly because its memory never shrinks.
   */
  static get(): Instance {
    const instance = shared?.deref() ?? new Instance(0);
    shared = new WeakRef(instance);
    return instance;
  }

  /** Returns a new instance with a larger limit on memory if the error is `NoRoom`, and throws any other error. */
  after(error: unknown): Instance {
    if (!(error instanceof NoRoom)) throw error;
    const larger = new Instance(this.step + 1);
    shared = new WeakRef(larger);
    return larger;
  }

  /**
   * A view of the WebAssembly's memory. The view is valid only until the next allocation, which may grow the memory.
   */
  get bytes(): Buffer {
    if (this.ownBytes.length === 0) this.ownBytes = Buffer.from(this.memory.buffer);
    return this.ownBytes;
  }

  get words(): Int32Array {
    if (this.ownWords.length === 0) this.ownWords = new Int32Array(this.memory.buffer);
    return this.ownWords;
  }

  /** Returns the address and the length of one cell in a list of cells. */
  cell(list: number, index: number): ByteSpan {
    const { words } = this;
    return [words[list / 4 + 2 * index], words[list / 4 + 2 * index + 1]];
  }

  text(list: number, index: number): ByteText {
    const [address, length] = this.cell(list, index);
    return this.bytes.toString('latin1', address, address + length);
  }

  allocate(size: number): number {
    try {
      if (size <= LARGEST_AREA) return this.wasm.allocate(size);
    } catch {
      // The WebAssembly's allocation function traps when the memory can't grow.
      if (this.step < LIMITS.length - 1) throw new NoRoom();
    }
    const reason = 'the pages that are open at once take more than 2 GB';
    throw new Unreadable(reason, 'Pick fewer columns with --select, or write the file again with smaller pages.');
  }
}
