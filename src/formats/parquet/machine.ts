// Loads the Parquet format's WebAssembly, and manages the memory that it works in.
//
// A thread shares one machine of the module among all its readers and writers. Each piece of work allocates its areas
// of memory from a workspace, which frees them together. The memory starts with a small limit, because YARN counts
// reserved addresses against a task. Work that exceeds the limit is run again on a new machine with a larger one.
import code from '../../../build/parquet.wasm';
import { BATCH_ROWS } from '../../base/rows.js';
import type { ByteText } from '../../base/text.js';
import * as codes from './codes.js';
import { Unreadable } from './faults.js';

/**
 * The functions that the WebAssembly exports. Every position is an address in its memory, and a function that reads or
 * writes a range of bytes returns where that range ends.
 */
interface Functions {
  allocate(size: number): number;
  release(address: number): void;

  decompress(from: number, end: number, to: number, size: number): void;
  compress(from: number, end: number, to: number): number;

  openRuns(runs: number, from: number, end: number, bits: number): void;
  /** Starts reading plain booleans, which are treated as one run of packed bits. */
  openBits(runs: number, from: number, end: number): void;
  /** Decodes the next `count` values of some RLE runs into a list of 32-bit words. */
  readRuns(runs: number, list: number, count: number): void;
  /** Skips `count` values of some RLE runs, and returns how many of them were equal to `counted`. */
  skipRuns(runs: number, count: number, counted: number): number;
  /** Returns how many of the levels are equal to `highest`, and throws if any is greater. */
  countEqual(levels: number, count: number, highest: number): number;

  // In the writer's functions, a level takes one byte and a dictionary code two. A pick takes four, and is the index of
  // a row's value in a list of values.
  countLevels(levels: number, count: number, level: number): number;
  /** Writes levels as RLE runs, preceded by the length of those runs. */
  writeLevels(levels: number, count: number, bits: number, to: number): number;
  writeSameLevels(level: number, count: number, to: number): number;
  /** Writes dictionary codes as RLE runs, preceded by a byte that holds their bit width. */
  writeCodes(codes: number, count: number, bits: number, to: number): number;

  /**
   * Starts an empty dictionary in place of the previous one. dictionary.ts has the sizes of the lists that it needs.
   */
  openDictionary(slots: number, slotBits: number, keys: number, entries: number): void;
  /**
   * Lists the dictionary code of each cell, and returns how many it listed. It stops early rather than let the
   * dictionary grow beyond `most` entries.
   */
  encodeCells(cells: number, count: number, most: number, codes: number): number;
  dictionarySize(): number;
  /** Counts the dictionary entries that recur after some other value. `marks` needs a byte for each entry. */
  countRecurring(codes: number, count: number, marks: number): number;

  /**
   * Writes a definition level for each index in `picks`, lists the indexes whose value is not null, and returns their
   * number. `cells` may be zero if none of the values is null.
   */
  dropNullPicks(cells: number, picks: number, count: number, levels: number, to: number): number;
  /**
   * Lists the cells that some index in `picks` refers to, and returns their number. `places` gets each cell's position
   * in the new list.
   */
  keepPicked(cells: number, cellCount: number, picks: number, count: number, places: number, to: number): number;
  /** Lists the cell at each index in `picks`. An index of -1 gives the text of a null. */
  pickCells(cells: number, picks: number, count: number, to: number): void;
  /**
   * Lists the dictionary code for each index in `picks`, by way of `places`. If `codes` is zero, the place is the code.
   */
  pickCodes(codes: number, places: number, picks: number, count: number, to: number): void;
  /** Widens 16-bit dictionary codes into 32-bit indexes, and adds `base` to each. */
  widenCodes(codes: number, count: number, base: number, to: number): void;

  readDeltas(from: number, end: number, width: number, list: number, count: number): number;
  totalOf(lengths: number, count: number): number;
  /**
   * Rebuilds plain strings, each from a prefix of the one before and its own suffix. `prefixes` is zero if there are
   * none.
   */
  readPrefixed(from: number, end: number, prefixes: number, suffixes: number, count: number, to: number): number;

  /** Lists the address and length of each plain value. If `width` is zero, each value is preceded by its length. */
  findCells(from: number, end: number, width: number, cells: number, count: number): number;
  totalLength(cells: number, count: number): number;
  /** Writes each stored value's text followed by the suffix, and points the value's cell at that text. */
  formatValues(kind: number, scale: number, cells: number, count: number, text: number, ...suffix: Cell): void;
  /**
   * Adds quotes and escapes to cells. Returns false if a cell can't be spelled, and sets that cell's address to zero.
   */
  spellCells(
    style: number,
    delimiter: number,
    cells: number,
    count: number,
    spelled: number,
    text: number,
    ...empty: Cell
  ): boolean;
  lookUp(dictionary: number, size: number, indexes: number, cells: number, count: number): void;
  /** Moves the cells to the rows whose definition level is `level`, and gives the other rows the text of a null. */
  spreadCells(cells: number, present: number, levels: number, count: number, level: number, ...text: Cell): void;
  /**
   * Builds rows from the columns' cells, starting at the row `from`, until one is too long or they fill `room`. Returns
   * their number. `lists` gets the offsets that a `Rows` has, as if the text lay at `base`, and then the number of null
   * keys.
   */
  weaveRows(
    slots: number,
    keySlots: number,
    allSlots: number,
    from: number,
    count: number,
    text: number,
    room: number,
    longest: number,
    lists: number,
    base: number,
  ): number;

  countRows(from: number, end: number): number;
  /**
   * Splits rows into a list of cells for each column. Returns how many nulls pad short rows, or -1 if a row is too
   * long.
   */
  splitRows(from: number, end: number, columns: number, rows: number, lists: number): number;
  /** Writes a definition level for each cell, removes the null cells from the list, and returns how many are left. */
  dropNulls(cells: number, count: number, levels: number): number;
  unescapeCells(cells: number, count: number): void;
  /** Parses cells of text into plain values. Values that are stored as integers must lie between `low` and `high`. */
  parseValues(
    kind: number,
    width: number,
    scale: number,
    isUtc: boolean,
    low: bigint,
    high: bigint,
    cells: number,
    count: number,
    to: number,
  ): number;
  /**
   * Stores the least and the greatest of some plain numbers at `bounds`, 8 bytes apart. Returns false if one is NaN.
   */
  findNumberBounds(kind: number, width: number, values: number, count: number, bounds: number): boolean;
  /** Finds the least and the greatest of one or more cells, and stores their addresses and lengths at `bounds`. */
  findTextBounds(cells: number, count: number, bounds: number): void;

  numberTags(tags: number, stride: number, firstRow: number, count: number): void;
  /**
   * Adds lines with row tags to a set of distinct lines, and returns how many it read. Each line's row number and its
   * index in the set are listed.
   */
  addLines(set: number, slots: number, from: number, end: number, rowNumbers: number, indexes: number): number;
  /** Returns 1 if each number is greater than the one before it, -1 if some number is less, and otherwise 0. */
  leastStep(numbers: number, count: number): number;
  /** Checks the codes of a dictionary of this size, and lists them as indexes that start at `first`. */
  appendCodes(codes: number, count: number, size: number, first: number, indexes: number): void;
  /**
   * Appends cells to a list at the index `first`, with `shift` added to their addresses, and lists their new indexes.
   */
  appendCells(cells: number, count: number, shift: number, list: number, first: number, indexes: number): void;
  /** Moves the indexes to the rows whose definition level is `level`, and marks the other rows as null. */
  spreadIndexes(indexes: number, present: number, levels: number, count: number, level: number): void;
  /** Lists the value index of each row in `rowNumbers`. The list `indexes` starts with the row `firstRow`. */
  pickIndexes(indexes: number, firstRow: number, rowNumbers: number, count: number, to: number): void;
}

export type Cell = [address: number, length: number];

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
let shared: WeakRef<Machine> | undefined;

export class Machine {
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
   * Returns the thread's shared machine. There is only one because each reserves gigabytes of addresses, and it is held
   * weakly because its memory never shrinks.
   */
  static get(): Machine {
    const machine = shared?.deref() ?? new Machine(0);
    shared = new WeakRef(machine);
    return machine;
  }

  /** Returns a new machine with a larger limit on memory if the error is `NoRoom`, and throws any other error. */
  after(error: unknown): Machine {
    if (!(error instanceof NoRoom)) throw error;
    const larger = new Machine(this.step + 1);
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
  cell(list: number, index: number): Cell {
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

/** A reusable buffer in the WebAssembly's memory, which grows on demand. */
export class Area {
  address = 0;
  private size = -1;

  constructor(private readonly machine: Machine) {}

  /** Makes the area at least `size` bytes large, and returns its address. If it has to grow, its contents are lost. */
  fit(size: number): number {
    if (size <= this.size) return this.address;
    this.release();
    // Some spare room is added, so that pages of about the same size can reuse one allocation.
    const roomy = size + Math.min(size >> 3, 1 << 16);
    this.address = this.machine.allocate(roomy);
    this.size = roomy;
    return this.address;
  }

  hold(bytes: Uint8Array): number {
    const address = this.fit(bytes.length);
    // `fill` is used because it is a plain memcpy, while `set` copies from shared memory a word at a time.
    if (bytes.length > 0) this.machine.bytes.fill(bytes, address, address + bytes.length);
    return address;
  }

  /**
   * Copies some texts into the area, and lists their addresses and lengths at `cells`. A null gets the length NO_KEY.
   */
  holdTexts(texts: (ByteText | null)[], cells: number): void {
    const all = texts.join('');
    let address = this.fit(all.length);
    const { bytes, words } = this.machine;
    bytes.write(all, address, 'latin1');
    for (let index = 0; index < texts.length; index++) {
      const text = texts[index];
      words[cells / 4 + 2 * index] = address;
      words[cells / 4 + 2 * index + 1] = text?.length ?? codes.NO_KEY;
      address += text?.length ?? 0;
    }
  }

  release(): void {
    if (this.address !== 0) this.machine.wasm.release(this.address);
    this.address = 0;
    this.size = -1;
  }
}

/** A group of memory areas that belong to one piece of work, and are released together. */
export class Workspace {
  private readonly areas: Area[] = [];
  /** The number of areas that have been handed out so far. */
  private used = 0;
  private lent?: Workspace;
  /** An area for temporary data, which any function may overwrite. */
  readonly scratch: Area;
  /** The most cells that a list holds. A scanner lowers this number for a wide table, before it makes any list. */
  batchRows = BATCH_ROWS;

  constructor(readonly machine: Machine) {
    this.scratch = this.area();
  }

  area(): Area {
    this.areas[this.used] ??= new Area(this.machine);
    return this.areas[this.used++];
  }

  allocate(size: number): number {
    return this.area().fit(size);
  }

  /**
   * Runs `work` with a temporary workspace in the same memory, whose areas are released as soon as the work returns.
   */
  briefly<T>(work: (space: Workspace) => T): T {
    const space = new Workspace(this.machine);
    try {
      return work(space);
    } finally {
      space.release();
    }
  }

  /** Returns a second workspace for temporary use. Its areas are valid until the next call, which reuses them. */
  lend(): Workspace {
    this.lent ??= new Workspace(this.machine);
    // The first area is the scratch area.
    this.lent.used = 1;
    return this.lent;
  }

  release(): void {
    for (const area of this.areas) area.release();
    this.lent?.release();
  }
}

/** Provides a workspace for each piece of work, and keeps the thread's WebAssembly machine alive between them. */
export class Workshop {
  private machine = Machine.get();

  /** Yields what `work` yields. If the work runs out of memory, it is called again with a larger limit. */
  *stream<T>(work: (space: Workspace) => Iterable<T>): Generator<T> {
    for (;;) {
      const space = new Workspace(this.machine);
      try {
        return yield* work(space);
      } catch (error) {
        this.machine = space.machine.after(error);
      } finally {
        space.release();
      }
    }
  }

  run<T>(work: (space: Workspace) => T): T {
    const [result] = this.stream((space) => [work(space)]);
    return result;
  }
}
