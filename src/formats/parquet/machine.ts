// This folder's WebAssembly, and the memory that it works in.
import code from '../../../build/parquet.wasm';
import { BATCH_ROWS } from '../../base/rows.js';
import type { ByteText } from '../../base/text.js';
import * as codes from './codes.js';
import { Unreadable } from './faults.js';

/** All places are addresses in the module's memory. Those that read or write a stretch return where it ends. */
interface Functions {
  allocate(size: number): number;
  release(address: number): void;

  decompress(from: number, end: number, to: number, size: number): void;
  compress(from: number, end: number, to: number): number;

  openRuns(runs: number, from: number, end: number, bits: number): void;
  /** For plain booleans, which are one packed run. */
  openBits(runs: number, from: number, end: number): void;
  /** Lists a word for each value. */
  readRuns(runs: number, list: number, count: number): void;
  /** Returns how many of the values were `counted`. */
  skipRuns(runs: number, count: number, counted: number): number;
  /** How many of the levels are the highest that they may be. */
  countEqual(levels: number, count: number, highest: number): number;

  // The writer's levels are a byte each, its dictionary codes are two, and its picks are four.
  countLevels(levels: number, count: number, level: number): number;
  /** Writes the levels as runs, after the length of those runs. */
  writeLevels(levels: number, count: number, bits: number, to: number): number;
  writeSameLevels(level: number, count: number, to: number): number;
  /** Writes the codes as runs, after a byte that holds `bits`. */
  writeCodes(codes: number, count: number, bits: number, to: number): number;

  /** Starts an empty dictionary, in place of the last. dictionary.ts has the sizes of its lists. */
  openDictionary(slots: number, slotBits: number, keys: number, entries: number): void;
  /** Lists the cells' codes, and stops before a cell that would be an entry beyond `most`. Returns how many it listed. */
  encodeCells(cells: number, count: number, most: number, codes: number): number;
  dictionarySize(): number;
  /** Counts the entries that have come again after some other value. `marks` needs a byte for each entry. */
  countRecurring(codes: number, count: number, marks: number): number;

  /** Writes a level for each pick, lists the picks that have a value, and returns their number. `cells` may be zero. */
  dropNullPicks(cells: number, picks: number, count: number, levels: number, to: number): number;
  /** Lists the cells that some pick names, and returns their number. `places` gets the place of each cell in that list. */
  keepPicked(cells: number, cellCount: number, picks: number, count: number, places: number, to: number): number;
  /** Lists each pick's cell. A pick of -1 gets the text of a null. */
  pickCells(cells: number, picks: number, count: number, to: number): void;
  /** Lists the code at each pick's place. If `codes` is zero, the place itself is the code. */
  pickCodes(codes: number, places: number, picks: number, count: number, to: number): void;
  /** Makes picks of codes, by adding `base` to each. */
  widenCodes(codes: number, count: number, base: number, to: number): void;

  readDeltas(from: number, end: number, width: number, list: number, count: number): number;
  totalOf(lengths: number, count: number): number;
  /** Writes plain values, each a prefix of the last and its own suffix. `prefixes` may be zero. */
  readPrefixed(from: number, end: number, prefixes: number, suffixes: number, count: number, to: number): number;

  /** Lists plain values. With no width, each follows its length. */
  findCells(from: number, end: number, width: number, cells: number, count: number): number;
  totalLength(cells: number, count: number): number;
  /** Writes each value's text and then the suffix, and points the value's cell at the two. */
  formatValues(kind: number, scale: number, cells: number, count: number, text: number, ...suffix: Cell): void;
  /** False if some cell can't be spelled. Its address is then zero. */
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
  /** Moves the cells to the places that have `level`, and gives the others the null's text. */
  spreadCells(cells: number, present: number, levels: number, count: number, level: number, ...text: Cell): void;
  /**
   * Writes rows from `from` on, until one is too long or they fill the room. Returns their number, and leaves in `lists`
   * those of `Rows` as if the text lay at `base`, and then the number of null keys.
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
  /** Lists each column's cells, one list after another. Returns how many nulls pad short rows, or -1 for a long one. */
  splitRows(from: number, end: number, columns: number, rows: number, lists: number): number;
  /** Writes a level for each cell, and returns how many cells are left. */
  dropNulls(cells: number, count: number, levels: number): number;
  unescapeCells(cells: number, count: number): void;
  /** Writes plain values. Whole numbers must lie between `low` and `high`. */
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
  /** Stores the least and the greatest of one or more plain numbers at `bounds`, 8 bytes apart. False if one is NaN. */
  findNumberBounds(kind: number, width: number, values: number, count: number, bounds: number): boolean;
  /** Finds the least and the greatest of one or more cells, and stores their addresses and lengths at `bounds`. */
  findTextBounds(cells: number, count: number, bounds: number): void;

  numberTags(tags: number, stride: number, firstRow: number, count: number): void;
  /** Adds tagged lines to a set of distinct ones. Lists each line's row number and its index in the set, and returns their number. */
  addLines(set: number, slots: number, from: number, end: number, rowNumbers: number, indexes: number): number;
  /** Returns 1 if each number is greater than the one before it, -1 if some number is less, and otherwise 0. */
  leastStep(numbers: number, count: number): number;
  /** Checks the codes of a dictionary of this size, and lists them as indexes that start at `first`. */
  appendCodes(codes: number, count: number, size: number, first: number, indexes: number): void;
  /** Puts cells into a list from its place `first` on, with `shift` added to their addresses, and lists those places. */
  appendCells(cells: number, count: number, shift: number, list: number, first: number, indexes: number): void;
  /** Moves the indexes to the places that have `level`, and marks the others as nulls. */
  spreadIndexes(indexes: number, present: number, levels: number, count: number, level: number): void;
  /** Lists the index of each numbered row. The first of `indexes` is that of the row `firstRow`. */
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
/** What a memory may grow to is reserved at once, and YARN counts that against a task. So it starts small. */
const LIMITS = [128 << 20, 512 << 20, 2 ** 31 - PAGE_BYTES];

/** The work may yet be done by a larger machine. */
class NoRoom extends Error {}

let compiled: WebAssembly.Module | undefined;
let shared: WeakRef<Machine> | undefined;

export class Machine {
  readonly wasm: Functions;
  /** Converts the values of the column at hand that the module has no short way for. */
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

  /** A thread has one, as each reserves gigabytes of addresses. Its memory never shrinks, so it goes with its last user. */
  static get(): Machine {
    const machine = shared?.deref() ?? new Machine(0);
    shared = new WeakRef(machine);
    return machine;
  }

  /** The machine on which to try again after this error. Any other error is thrown. */
  after(error: unknown): Machine {
    if (!(error instanceof NoRoom)) throw error;
    const larger = new Machine(this.step + 1);
    shared = new WeakRef(larger);
    return larger;
  }

  /** Valid until the next allocation, which may empty it. */
  get bytes(): Buffer {
    if (this.ownBytes.length === 0) this.ownBytes = Buffer.from(this.memory.buffer);
    return this.ownBytes;
  }

  get words(): Int32Array {
    if (this.ownWords.length === 0) this.ownWords = new Int32Array(this.memory.buffer);
    return this.ownWords;
  }

  /** Of a cell of a list. */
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
      // The allocator traps when the memory can't grow.
      if (this.step < LIMITS.length - 1) throw new NoRoom();
    }
    const reason = 'the pages that are open at once take more than 2 GB';
    throw new Unreadable(reason, 'Pick fewer columns with --select, or write the file again with smaller pages.');
  }
}

/** A stretch of a machine's memory that is used again and again. */
export class Area {
  address = 0;
  private size = -1;

  constructor(private readonly machine: Machine) {}

  /** Returns its address. If it has to grow, what it held is lost. */
  fit(size: number): number {
    if (size <= this.size) return this.address;
    this.release();
    // Pages of about one size then share one allocation.
    const roomy = size + Math.min(size >> 3, 1 << 16);
    this.address = this.machine.allocate(roomy);
    this.size = roomy;
    return this.address;
  }

  hold(bytes: Uint8Array): number {
    const address = this.fit(bytes.length);
    // `set` copies from shared memory a word at a time; `fill` is a plain memcpy.
    if (bytes.length > 0) this.machine.bytes.fill(bytes, address, address + bytes.length);
    return address;
  }

  /** Holds the texts, and lists them. A null has the length NO_KEY. */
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

/** The areas of one piece of work, which are released together. */
export class Workspace {
  private readonly areas: Area[] = [];
  /** How many of the areas have been handed out. */
  private used = 0;
  private lent?: Workspace;
  /** For what is needed only within one call. */
  readonly scratch: Area;
  /** The most cells that a list holds. A scanner lowers it for a wide table, before it makes any list. */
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

  /** Runs `work` with another workspace on the same machine, whose areas are released as soon as it returns. */
  briefly<T>(work: (space: Workspace) => T): T {
    const space = new Workspace(this.machine);
    try {
      return work(space);
    } finally {
      space.release();
    }
  }

  /** Lends a second workspace, whose areas are valid until the next call. That call hands the same areas out again. */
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

/** Lends workspaces, and keeps the thread's machine alive between them. */
export class Workshop {
  private machine = Machine.get();

  /** `work` starts again if its machine turns out too small. */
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
