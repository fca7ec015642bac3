import { textAt } from '../../base/bytes.js';
import { NULL_KEY, type Rows } from '../../base/rows.js';
import type { JoinJob } from '../../rules/job.js';
import { repeatedKeyError } from '../../rules/tally.js';
import {
  BATCH,
  COUNT,
  ENTRY,
  FIELDS,
  LAST,
  LENGTH,
  NEXT_OF_KEY,
  NEXT_OF_TABLE,
  NO_ROW,
  NOT_FOUND,
  ROW_WORDS,
} from './arena.js';
import { type IndexImage, KeyIndex, type Room } from './key-index.js';
import { touch } from './prefetch.js';

/** What a row costs beyond its own bytes and its key's, if its key is new: record, entry and slots. */
export const heldRowOverhead = (heldTables: number): number => 4 * (ROW_WORDS + FIELDS + 2 * heldTables) + 18;

export interface HeldImage {
  index: IndexImage;
  streamed: number;
  firstRows: number[];
}

/** Every table of a join but the streamed one, in memory under one index. */
export class HeldTables {
  readonly streamed: number;
  /** The tables that are held. */
  readonly tables: number[];
  private readonly words: Int32Array;
  private readonly places = new Int32Array(BATCH);
  private readonly firstRows: number[];
  private readonly lastRows: number[];

  private constructor(
    private readonly job: JoinJob,
    readonly index: KeyIndex,
    { streamed, firstRows }: Omit<HeldImage, 'index'>,
  ) {
    this.streamed = streamed;
    this.tables = [...job.tables.keys()].filter((table) => table !== streamed);
    this.words = index.words;
    this.firstRows = firstRows;
    this.lastRows = job.tables.map(() => NO_ROW);
  }

  static create(job: JoinJob, streamed: number, room: Room, expectedKeys: number): HeldTables {
    const index = KeyIndex.create(room, 2 * (job.tables.length - 1), expectedKeys, job.tuning.hashMask);
    return new HeldTables(job, index, { streamed, firstRows: job.tables.map(() => NO_ROW) });
  }

  static from(job: JoinJob, image: HeldImage): HeldTables {
    return new HeldTables(job, new KeyIndex(image.index), image);
  }

  get image(): HeldImage {
    return { index: this.index.image, streamed: this.streamed, firstRows: this.firstRows };
  }

  clear(expectedKeys: number): void {
    this.index.clear(expectedKeys);
    this.firstRows.fill(NO_ROW);
    this.lastRows.fill(NO_ROW);
  }

  /** Tables are added in order, each one whole. */
  add(table: number, rows: Rows): void {
    for (let from = 0; from < rows.count; from += BATCH) {
      const to = Math.min(from + BATCH, rows.count);
      this.index.prepare(rows.keyView, rows.keyStarts, rows.keyEnds, from, to);
      for (let row = from; row < to; row++) this.addRow(table, rows, row, row - from);
    }
    this.index.checkRoom();
  }

  /** Pulls a row of each table for each entry into the cache. The first table's starts beside the entry. */
  touchRows(entries: Int32Array, count: number): void {
    const { words, places, tables } = this;
    for (let held = 0; held < tables.length; held++) {
      const last = this.fields(0, tables[held]) + LAST;
      for (let i = 0; i < count; i++) places[i] = entries[i] === NOT_FOUND ? NO_ROW : words[entries[i] + last];
      if (held > 0) touch(words, places, count);
      for (let i = 0; i < count; i++) if (places[i] !== NO_ROW) places[i] = this.rowEnd(places[i]) >> 2;
      touch(words, places, count);
    }
  }

  count(entry: number, table: number): number {
    return entry === NOT_FOUND ? 0 : this.words[this.fields(entry, table) + COUNT];
  }

  firstOfKey(entry: number, table: number): number {
    return this.count(entry, table) === 0
      ? NO_ROW
      : this.words[this.words[this.fields(entry, table) + LAST] + NEXT_OF_KEY];
  }

  nextOfKey(entry: number, table: number, record: number): number {
    return record === this.words[this.fields(entry, table) + LAST] ? NO_ROW : this.words[record + NEXT_OF_KEY];
  }

  firstOfTable(table: number): number {
    return this.firstRows[table];
  }

  nextOfTable(record: number): number {
    return this.words[record + NEXT_OF_TABLE];
  }

  /** NOT_FOUND for a row with a null key. */
  entryOf(record: number): number {
    return this.words[record + ENTRY];
  }

  rowStart(record: number): number {
    return 4 * (record + ROW_WORDS);
  }

  rowEnd(record: number): number {
    return 4 * (record + ROW_WORDS) + this.words[record + LENGTH];
  }

  private fields(entry: number, table: number): number {
    return entry + FIELDS + 2 * (table > this.streamed ? table - 1 : table);
  }

  private addRow(table: number, rows: Rows, row: number, inBatch: number): void {
    const { index, words, lastRows } = this;
    const keyStart = rows.keyStarts[row];
    const entry =
      keyStart === NULL_KEY ? NOT_FOUND : index.findOrAdd(inBatch, rows.keyView, keyStart, rows.keyEnds[row]);
    const record = index.allocate(ROW_WORDS, rows.view, rows.starts[row], rows.ends[row]);
    words[record + NEXT_OF_TABLE] = NO_ROW;
    words[record + ENTRY] = entry;
    words[record + LENGTH] = rows.ends[row] - rows.starts[row];
    if (lastRows[table] === NO_ROW) this.firstRows[table] = record;
    else words[lastRows[table] + NEXT_OF_TABLE] = record;
    lastRows[table] = record;
    if (entry === NOT_FOUND) return;

    const fields = this.fields(entry, table);
    if (words[fields + COUNT]++ === 0) {
      words[record + NEXT_OF_KEY] = record;
    } else {
      const { unique } = this.job.tables[table];
      if (unique)
        throw repeatedKeyError(table, unique, textAt(rows.keyView, keyStart, rows.keyEnds[row]), this.job.rules);
      const last = words[fields + LAST];
      words[record + NEXT_OF_KEY] = words[last + NEXT_OF_KEY];
      words[last + NEXT_OF_KEY] = record;
    }
    words[fields + LAST] = record;
  }
}
