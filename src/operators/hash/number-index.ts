// Finds keys that are whole numbers without hashing them.
//
// Most keys are ids that lie close together. An array with a slot for each number from the least to the largest then
// serves as a perfect hash table: it is smaller than the general one, no key has to be compared, and ids that come in
// order are read in order. A key counts as a number only in its one plain spelling, so `007` still differs from `7`.
//
// A slot holds one of two things. Usually it is the address of the key's first record. A table gets such an index in
// place of a hash table if, once it is loaded, all its keys prove to be close enough. But the right table of a semi or an
// anti join needs no records, as only each key's number of rows matters. Its small numbers are loaded as bare lists, and
// its slots hold counts. Its other keys go into a hash table beside the index.
import { copyShared } from '../../base/bytes.js';
import { BATCH_ROWS, NULL_KEY, type Rows } from '../../base/rows.js';
import { HASH_REGION, INPUT, PICKED } from '../../kernel/area.js';
import type { Kernel } from '../../kernel/kernel.js';
import { MOST_DIGITS, NOT_A_KEY_NUMBER, SHARDS } from '../../kernel/records.js';
import { LARGEST_NUMBER, LEAST_NUMBER } from '../../kernel/regions/hash.js';
import type { Arena } from './arena.js';

export interface NumberIndex {
  /** The address of the index's slots, each of which is a 32-bit word. */
  slots: number;
  /** The least key in the index. A key's slot is at the key minus this number. */
  least: number;
  /** The number of slots in the index. */
  range: number;
  /**
   * This is set if each slot holds its key's number of rows, and not the address of a record. The match counts of those
   * keys then have consecutive ids, from `firstId` on.
   */
  counted?: { lists: number[]; firstId: number };
}

/** What is known about a table's keys as whole numbers, while the table is being loaded. */
export interface LoadedNumbers {
  least: number;
  /** The largest key so far, or NOT_A_KEY_NUMBER once it is known that the table cannot have a number index. */
  largest: number;
  /**
   * The addresses of the lists of whole-number keys whose rows are only counted, and not stored. Each list starts with
   * its length.
   */
  lists: number[];
  /** The total number of keys whose rows are only counted, in all of `lists`. */
  listed: number;
}

/** A number index may have up to this many slots for each row, which makes it twice the size of a hash table. */
const SLOTS_PER_ROW = 4.5;

/**
 * A row with a whole-number key may be counted without being stored only if the key is less than the arena's size in
 * bytes times this fraction. The slots and match counts of such keys then fit in a seventh of the arena.
 */
const COUNTED_SHARE = 1 / 64;

const ZERO = 0x30;

/** Returns the number that a key spells with up to eight digits and no leading zero, or else NOT_A_KEY_NUMBER. */
export function numberOf(view: DataView, start: number, end: number): number {
  if (start === NULL_KEY || start === end || end - start > MOST_DIGITS) return NOT_A_KEY_NUMBER;
  let number = 0;
  for (let at = start; at < end; at++) {
    const digit = view.getUint8(at) - ZERO;
    if (digit < 0 || digit > 9 || (number === 0 && at > start)) return NOT_A_KEY_NUMBER;
    number = 10 * number + digit;
  }
  return number;
}

export const noNumbers = (): LoadedNumbers => ({ least: NOT_A_KEY_NUMBER, largest: 0, lists: [], listed: 0 });

function widen(numbers: LoadedNumbers, least: number, largest: number): void {
  numbers.least = Math.min(numbers.least, least);
  numbers.largest = Math.max(numbers.largest, largest);
}

export function addNumbers(all: LoadedNumbers, { least, largest, lists, listed }: LoadedNumbers): void {
  widen(all, least, largest);
  for (const list of lists) all.lists.push(list);
  all.listed += listed;
}

/** Reads the keys of batches as whole numbers, for a number index. Each thread has its own instance. */
export class NumberLoader {
  private readonly numbers: Int32Array;
  private readonly least: Int32Array;
  private readonly largest: Int32Array;

  constructor(
    private readonly arena: Arena,
    private readonly kernel: Kernel,
  ) {
    this.numbers = kernel.words(PICKED);
    this.least = kernel.words(HASH_REGION + LEAST_NUMBER, 1);
    this.largest = kernel.words(HASH_REGION + LARGEST_NUMBER, 1);
  }

  /** Notes the least and the largest key of a batch whose rows are stored as records. */
  note(rows: Rows, loaded: LoadedNumbers): void {
    if (rows !== this.kernel.rows) loaded.largest = NOT_A_KEY_NUMBER;
    if (loaded.largest === NOT_A_KEY_NUMBER) return;
    this.kernel.wasm.readNumbers(rows.count);
    widen(loaded, this.least[0], this.largest[0]);
  }

  /** Moves the rows whose keys are small numbers out of the batch, and into a list. */
  takeCounted(rows: Rows, loaded: LoadedNumbers): void {
    const { arena, kernel } = this;
    const limit = COUNTED_SHARE * arena.heap.arenaBytes;
    const isInKernel = rows === kernel.rows;
    let taken = rows.count;
    if (isInKernel) kernel.wasm.readNumbers(rows.count);
    if (isInKernel && this.least[0] >= limit) return;
    if (isInKernel && this.largest[0] < limit && rows.nullKeys === 0) {
      widen(loaded, this.least[0], this.largest[0]);
      rows.count = 0;
    } else {
      taken = this.takeBelow(limit, rows, loaded);
    }
    if (taken === 0) return;
    const list = arena.allocate(4 + 4 * taken);
    arena.setWord(list, taken);
    copyShared(kernel.region(PICKED, 4 * taken), kernel.bytes, list + 4);
    arena.addRows(taken, 0);
    loaded.lists.push(list);
    loaded.listed += taken;
  }

  /** Moves a batch's keys that are numbers below `limit` into `numbers`, and returns how many. The other rows stay. */
  private takeBelow(limit: number, rows: Rows, loaded: LoadedNumbers): number {
    const { count, view, starts, ends, keyStarts, keyEnds } = rows;
    const isInKernel = rows === this.kernel.rows;
    let taken = 0;
    rows.clear();
    for (let row = 0; row < count; row++) {
      const number = isInKernel ? this.numbers[row] : numberOf(view, keyStarts[row], keyEnds[row]);
      if (number < limit) {
        this.numbers[taken++] = number;
        widen(loaded, number, number);
      } else {
        rows.add(starts[row], ends[row], keyStarts[row], keyEnds[row]);
      }
    }
    return taken;
  }
}

/** Allocates a table's number index, if its keys suit one. `rows` is the number of its rows that have records. */
export function layOutIndex(arena: Arena, loaded: LoadedNumbers, rows: number): NumberIndex | undefined {
  const { least, largest, lists, listed } = loaded;
  const range = largest + 1 - least;
  if (listed > 0) {
    // Each slot of the index needs a match count, but the arena allocates one for each row. So where there are more
    // slots than rows, the arena's count of rows is raised by the difference.
    const firstId = arena.addRows(Math.max(range - listed, 0), range);
    return { slots: arena.allocate(4 * range), least, range, counted: { lists, firstId } };
  }
  const isDense = largest < NOT_A_KEY_NUMBER && range > 0 && range <= SLOTS_PER_ROW * rows;
  // An index is optional, so it is made only while half the arena is free and the rest of the job cannot run short.
  return isDense && arena.freeBytes > arena.top ? { slots: arena.allocate(4 * range), least, range } : undefined;
}

/** Describes the slots from `from` up to `to` as a number index of their own: its address, least key and slot count. */
function slice({ slots, least, range }: NumberIndex, from: number, to: number): [number, number, number] {
  return [slots + 4 * from, least + from, Math.min(to, range) - from];
}

/** Returns the part of a number index that a thread fills when it is given a range of shards. */
export const shardsOf = (index: NumberIndex, from: number, to: number) =>
  slice(index, Math.floor((index.range * from) / SHARDS), Math.floor((index.range * to) / SHARDS));

/**
 * An index that holds only counts of rows has no pages of records, which the final pass over the build side expects.
 * Returns negative placeholders for them, so that the pass can make each page when it reaches it.
 */
export const countedPages = ({ range, counted }: NumberIndex): number[] =>
  Array.from({ length: counted ? Math.ceil(range / BATCH_ROWS) : 0 }, (_, page) => ~(page * BATCH_ROWS));

/**
 * Makes the page of records that a placeholder from `countedPages` stands for, in the kernel's input buffer, and
 * returns its address.
 */
export function makeCountedPage(index: NumberIndex, page: number, kernel: Kernel): number {
  const address = kernel.address + INPUT;
  kernel.wasm.writeCountedPage(
    address,
    ...slice(index, ~page, ~page + BATCH_ROWS),
    (index.counted?.firstId ?? 0) + ~page,
  );
  return address;
}
