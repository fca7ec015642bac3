// Finds the distinct values among some cells, and decides whether a dictionary of them is worth having.

import type { Workspace } from './allocator.js';
import { CELL_BYTES, KEY_BYTES } from './codes.js';
import type { Entries } from './entries.js';
import { bitsFor } from './pages.js';

/** A dictionary encoding: a list of the distinct values, and a 16-bit code for each entry that is not null. */
export interface Dictionary {
  cells: number;
  size: number;
  codes: number;
}

const MOST_ENTRIES = 0xffff;
/** The largest dictionary that is written. It is kept small because a reader holds one for every column at once. */
const MOST_BYTES = 2 << 20;

/**
 * Gives each distinct value among some cells a code. Returns undefined if there are more than `most` values, or if
 * `isHopeless` returns true. That function is called whenever the dictionary has doubled, with the dictionary's size
 * and the number of cells so far.
 */
function numberCells(
  space: Workspace,
  cells: number,
  count: number,
  most: number,
  isHopeless: (size: number, done: number, codes: number) => boolean,
): Dictionary | undefined {
  const { wasm } = space.instance;
  const room = Math.min(most, count);
  const slotBits = bitsFor(3 * room);
  const entries = space.allocate(room * CELL_BYTES);
  const codes = space.allocate(2 * count);
  const keys = space.scratch.fit((room + 1) * KEY_BYTES + (2 << slotBits));
  const slots = keys + (room + 1) * KEY_BYTES;
  wasm.openDictionary(slots, slotBits, keys, entries);
  for (let done = 0, limit = 1024; ; limit *= 2) {
    done += wasm.encodeCells(cells + done * CELL_BYTES, count - done, Math.min(limit, most), codes + 2 * done);
    const size = wasm.dictionarySize();
    if (done === count) return { cells: entries, size, codes };
    if (size === most || isHopeless(size, done, codes)) return undefined;
  }
}

/** A sample with fewer distinct values and bytes than these always gets a dictionary, as it is too small to judge. */
const FEW_VALUES = 300;
const FEW_BYTES = 32 << 10;

/**
 * Builds the dictionary of a few thousand rows, if they suggest that their whole row group should have one.
 *
 * As in the birthday problem, about n² / 2N of n distinct values come up again if they are drawn from N. The test used
 * here accepts an N of up to about 45,000. Adjacent repeats don't count, because a join makes many and Snappy removes
 * them.
 */
export function sampleDictionary(space: Workspace, cells: number, count: number): Dictionary | undefined {
  const { wasm } = space.instance;
  const isHopeless = (size: number, done: number, codes: number): boolean =>
    wasm.countRecurring(codes, done, space.allocate(size)) < (size / FEW_VALUES) ** 2;
  const dictionary = numberCells(space, cells, count, MOST_ENTRIES >> 3, isHopeless);
  if (!dictionary) return undefined;
  const isSmall = dictionary.size < FEW_VALUES && wasm.totalLength(dictionary.cells, dictionary.size) < FEW_BYTES;
  return isSmall || !isHopeless(dictionary.size, count, dictionary.codes) ? dictionary : undefined;
}

/** Builds the dictionary of a column chunk, if it and the codes take clearly less room than the plain values would. */
export function chunkDictionary(space: Workspace, entries: Entries, width: number): Dictionary | undefined {
  const { wasm } = space.instance;
  const { values, picks, present } = entries;
  let { cells, count } = values;
  const places = picks && space.allocate(4 * count);
  if (picks) {
    cells = space.allocate(count * CELL_BYTES);
    count = wasm.keepPicked(values.cells, count, picks, present, places, cells);
  }
  const most = Math.min(MOST_ENTRIES, Math.ceil((2 * present) / 3));
  const isHopeless = (size: number, done: number): boolean => count > most && size > 8000 && size > 0.95 * done;
  const found =
    picks && values.areDistinct ? { cells, size: count, codes: 0 } : numberCells(space, cells, count, most, isHopeless);
  if (!found || found.size > most) return undefined;
  const bytes = width > 0 ? width * found.size : 4 * found.size + wasm.totalLength(found.cells, found.size);
  const plainBytes = (bytes / found.size) * present;
  if (bytes > MOST_BYTES || bytes + (present * bitsFor(found.size - 1)) / 8 > 0.75 * plainBytes) return undefined;
  if (!picks) return found;
  const codes = space.allocate(2 * present);
  wasm.pickCodes(found.codes, places, picks, present, codes);
  return { ...found, codes };
}
