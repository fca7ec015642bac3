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
  /** The address of the slots, which are words. */
  slots: number;
  /** The number that the first slot is for. */
  least: number;
  /** How many slots there are. */
  range: number;
  /** Set if the slots hold counts. The slots' keys then have the ids from `firstId` on. */
  counted?: { lists: number[]; firstId: number };
}

/** What is known of a table's numbers while it is loaded. */
export interface LoadedNumbers {
  least: number;
  /** This is NOT_A_KEY_NUMBER once the table can get no index. */
  largest: number;
  /** The addresses of the lists of numbers that are only counted. Each list starts with its length. */
  lists: number[];
  /** How many numbers those lists have. */
  listed: number;
}

/** An index of records may have this many slots for each row. It is then twice the size of a hash table. */
const SLOTS_PER_ROW = 4.5;

/** Numbers are counted only up to this share of the arena's size. Their slots and match counts then fit in a seventh of it. */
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

/** Reads the keys of batches as numbers. Each thread has its own. */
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

  /** Notes the least and the largest key of a batch that gets records. */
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

  /** Parts a batch that has other keys too, and returns how many numbers it has put into `numbers`. */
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

/** Allocates a table's index, if it is to have one. `rows` is the number of its rows that have records. */
export function layOutIndex(arena: Arena, loaded: LoadedNumbers, rows: number): NumberIndex | undefined {
  const { least, largest, lists, listed } = loaded;
  const range = largest + 1 - least;
  if (listed > 0) {
    // Each slot needs a match count, of which there are as many as the arena has rows.
    const firstId = arena.addRows(Math.max(range - listed, 0), range);
    return { slots: arena.allocate(4 * range), least, range, counted: { lists, firstId } };
  }
  const isDense = largest < NOT_A_KEY_NUMBER && range > 0 && range <= SLOTS_PER_ROW * rows;
  // An index must not take the memory that the rest of the job has been promised.
  return isDense && arena.freeBytes > arena.top ? { slots: arena.allocate(4 * range), least, range } : undefined;
}

/** Returns the slots from one index to before another, as an index of their own. */
function slice({ slots, least, range }: NumberIndex, from: number, to: number): [number, number, number] {
  return [slots + 4 * from, least + from, Math.min(to, range) - from];
}

/** Returns the `slots`, `least` and `range` of the part of an index that some shards stand for. */
export const shardsOf = (index: NumberIndex, from: number, to: number) =>
  slice(index, Math.floor((index.range * from) / SHARDS), Math.floor((index.range * to) / SHARDS));

/** The sweep takes an index of counts as pages, which it makes when it comes to them. Their addresses are negative. */
export const countedPages = ({ range, counted }: NumberIndex): number[] =>
  Array.from({ length: counted ? Math.ceil(range / BATCH_ROWS) : 0 }, (_, page) => ~(page * BATCH_ROWS));

/** Makes one of the `countedPages` in the kernel's area, and returns its address. */
export function makeCountedPage(index: NumberIndex, page: number, kernel: Kernel): number {
  const address = kernel.address + INPUT;
  kernel.wasm.writeCountedPage(
    address,
    ...slice(index, ~page, ~page + BATCH_ROWS),
    (index.counted?.firstId ?? 0) + ~page,
  );
  return address;
}
