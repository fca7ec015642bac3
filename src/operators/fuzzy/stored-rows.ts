// Holds the rows of a fuzzy join's table in an arena, in their order, and finds the rows that have the same key and
// words.
//
// A row's entry starts with three addresses: where its key starts, and where its fields start and end. Its words
// follow, then a field separator, its key and its fields. A row that can match nothing has no words.
import { ByteBuffer } from '../../base/byte-buffer.js';
import { findByte, hashBytes, sameBytes, viewOf } from '../../base/bytes.js';
import { FIELD_SEPARATOR, NULL_CELL } from '../../base/escapes.js';
import { NULL_KEY, type Rows } from '../../base/rows.js';
import { TABLE_SEED } from '../../base/seeds.js';
import type { ByteText } from '../../base/text.js';
import { RECORD_ALIGNMENT } from '../../kernel/records.js';
import { appendWords } from '../../rules/fuzzy/words.js';
import type { Arena } from '../hash/arena.js';

const [KEY_START, FIELDS_START, FIELDS_END, HEADER_BYTES] = [0, 4, 8, 12];

export const NO_ROW = -1;

const aligned = (bytes: number): number => RECORD_ALIGNMENT * Math.ceil(bytes / RECORD_ALIGNMENT);

/** Extracts from a scanned row the two things that it is matched by: the words of its text, and its --on key. */
export class TextReader {
  /** The normalised text of the row that was read last, followed by a field separator and the row's --on key. */
  readonly text = new ByteBuffer();
  /** The length in bytes of the last row's normalised text, or 0 if that row can match nothing. */
  wordBytes = 0;
  private readonly nullCells: DataView[];

  constructor(nullMarker: ByteText) {
    this.nullCells = [...new Set([NULL_CELL, nullMarker])].map((cell) => viewOf(Buffer.from(cell, 'latin1')));
  }

  read({ view, starts, ends, keyStarts, keyEnds }: Rows, row: number): void {
    const { text } = this;
    const start = starts[row];
    const end = findByte(FIELD_SEPARATOR, view, start, ends[row]);
    let canMatch = keyStarts[row] !== NULL_KEY;
    for (const cell of this.nullCells)
      canMatch &&= cell.byteLength !== end - start || !sameBytes(view, start, cell, 0, end - start);
    text.length = 0;
    if (canMatch) appendWords(view, start, end, text);
    this.wordBytes = text.length;
    text.appendByte(FIELD_SEPARATOR);
    if (canMatch) text.append(view, keyStarts[row], keyEnds[row]);
  }
}

/**
 * Adds rows to an arena, which nothing else may use meanwhile. Once the arena is full, it only counts the bytes that
 * more rows need.
 */
export class RowLoader {
  readonly firstEntry: number;
  rows = 0;
  bytes = 0;
  private readonly entries = new ByteBuffer();

  /**
   * Creates a loader of a fuzzy join's rows. Without `keepsFields`, it stores only each row's key and normalised text.
   */
  constructor(
    private readonly arena: Arena,
    private readonly reader: TextReader,
    private readonly keepsFields: boolean,
  ) {
    this.firstEntry = arena.top;
  }

  /** Stores a batch of rows. `onWords` is called with the normalised text of each row that can match. */
  add(rows: Rows, onWords?: (words: Uint8Array, length: number) => void): void {
    const { arena, reader, entries } = this;
    const base = this.firstEntry + this.bytes;
    for (let row = 0; row < rows.count; row++) {
      reader.read(rows, row);
      const { text, wordBytes } = reader;
      if (wordBytes > 0) onWords?.(text.bytes, wordBytes);
      const entry = entries.length;
      const fieldBytes = this.keepsFields ? rows.ends[row] - rows.starts[row] : 0;
      const size = aligned(HEADER_BYTES + text.length + fieldBytes);
      entries.reserve(size);
      entries.length += HEADER_BYTES;
      entries.view.setInt32(entry + KEY_START, base + entries.length + wordBytes + 1, true);
      entries.append(text.view, 0, text.length);
      entries.view.setInt32(entry + FIELDS_START, base + entries.length, true);
      entries.append(rows.view, rows.starts[row], rows.starts[row] + fieldBytes);
      entries.view.setInt32(entry + FIELDS_END, base + entries.length, true);
      entries.length = entry + size;
    }
    const bytes = entries.take();
    this.rows += rows.count;
    this.bytes += bytes.length;
    if (base + bytes.length <= arena.heap.arenaBytes)
      Buffer.from(arena.heap.buffer, arena.allocate(bytes.length), bytes.length).fill(bytes);
  }

  /** Makes the list of the rows' addresses. Call it only if all rows have fitted in the arena. */
  finish(): RowList {
    const { arena, rows } = this;
    const entries = arena.allocate(4 * rows);
    for (let row = 0, entry = this.firstEntry; row < rows; row++) {
      arena.setWord(entries + 4 * row, entry);
      entry = aligned(arena.word(entry + FIELDS_END));
    }
    return { entries, rows };
  }
}

/** The rows in an arena: their number, and the address of a list with each row's address. */
export interface RowList {
  entries: number;
  rows: number;
}

export const intsIn = ({ heap }: Arena, address: number, count: number): Int32Array =>
  new Int32Array(heap.buffer, address, count);

export const allocateInts = (arena: Arena, count: number): Int32Array =>
  intsIn(arena, arena.allocate(4 * count), count);

export class StoredRows {
  readonly view: DataView;
  readonly count: number;
  private readonly entries: Int32Array;

  constructor(
    readonly arena: Arena,
    { entries, rows }: RowList,
  ) {
    this.view = arena.view;
    this.count = rows;
    this.entries = intsIn(arena, entries, rows);
  }

  wordsStart(row: number): number {
    return this.entries[row] + HEADER_BYTES;
  }

  wordsEnd(row: number): number {
    return this.keyStart(row) - 1;
  }

  keyStart(row: number): number {
    return this.arena.word(this.entries[row] + KEY_START);
  }

  /** Returns the address at which a row's fields start, which is also where its key ends. */
  fieldsStart(row: number): number {
    return this.arena.word(this.entries[row] + FIELDS_START);
  }

  fieldsEnd(row: number): number {
    return this.arena.word(this.entries[row] + FIELDS_END);
  }

  canMatch(row: number): boolean {
    return this.wordsEnd(row) > this.wordsStart(row);
  }
}

/**
 * A hash table over a fuzzy join's rows that finds the first row with a given normalised text (its `words`), a given
 * --on key, or both.
 */
export class FirstRows {
  static readonly SLOTS_PER_ROW = 2;

  /**
   * Creates a table over `slots`. Each slot is 0, or the number of a row counted from 1, and at least one must stay
   * empty.
   */
  constructor(
    private readonly rows: StoredRows,
    private readonly part: 'words' | 'key' | 'both',
    readonly slots = allocateInts(rows.arena, FirstRows.SLOTS_PER_ROW * rows.count + 1),
  ) {}

  /**
   * Adds a row to the hash table, and returns the first row that was added with the same normalised text, key or both.
   * That may be the row itself.
   */
  add(row: number): number {
    const slot = this.slotOf(this.rows.view, this.startOf(row), this.endOf(row));
    this.slots[slot] ||= row + 1;
    return this.slots[slot] - 1;
  }

  /** Returns the first row whose normalised text, key or both equal the given bytes, or NO_ROW. */
  find(view: DataView, start: number, end: number): number {
    return this.slots[this.slotOf(view, start, end)] - 1;
  }

  private startOf(row: number): number {
    return this.part === 'key' ? this.rows.keyStart(row) : this.rows.wordsStart(row);
  }

  private endOf(row: number): number {
    return this.part === 'words' ? this.rows.wordsEnd(row) : this.rows.fieldsStart(row);
  }

  private slotOf(view: DataView, start: number, end: number): number {
    const { slots, rows } = this;
    let slot = (hashBytes(view, start, end, TABLE_SEED) >>> 1) % slots.length;
    for (; slots[slot] > 0; slot = (slot + 1) % slots.length) {
      const own = this.startOf(slots[slot] - 1);
      if (this.endOf(slots[slot] - 1) - own === end - start && sameBytes(view, start, rows.view, own, end - start))
        break;
    }
    return slot;
  }
}

/** The bytes of memory for each row that `linkCopies` needs to link the rows that have the same key and text. */
export const LINK_BYTES = 4 * (FirstRows.SLOTS_PER_ROW + 3);

/**
 * Links the rows that have the same key and words, so that their text is indexed or searched for only once. Returns the
 * first row of each such text, in order, and for each row the next one with its text.
 */
export function linkCopies(rows: StoredRows): { firstRows: Int32Array; nextRows: Int32Array } {
  const table = new FirstRows(rows, 'both');
  const [firstRows, nextRows, lastRows] = [0, 1, 2].map(() => allocateInts(rows.arena, rows.count));
  let texts = 0;
  for (let row = 0; row < rows.count; row++) {
    nextRows[row] = NO_ROW;
    if (!rows.canMatch(row)) continue;
    const first = table.add(row);
    if (first === row) firstRows[texts++] = row;
    else nextRows[lastRows[first]] = row;
    lastRows[first] = row;
  }
  return { firstRows: firstRows.subarray(0, texts), nextRows };
}
