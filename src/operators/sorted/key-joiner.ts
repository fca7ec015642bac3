import { textAt } from '../../base/bytes.js';
import { EMITS, emission, givesLeftAlone } from '../../rules/join-types.js';
import { repeatedKeyError } from '../../rules/repeated-key.js';
import type { Tally } from '../../rules/tally.js';
import type { JoinJob } from '../job.js';
import { type Chunk, NO_CHUNKS, type Outputs } from '../outputs.js';
import { RowWriter } from '../row-writer.js';
import { type KeyReducer, NO_SHARE, type SortedKey } from './key-reducer.js';
import { Page } from './page.js';
import type { RowBuffer } from './row-buffer.js';

/**
 * Joins the rows of one key, however many there are. It writes their Cartesian product as nested loops would, with the
 * last table's row changing fastest. A table whose rows lie on disk is read again, page by page, for each row of the
 * tables before it.
 */
export class KeyJoiner implements KeyReducer {
  private readonly writer: RowWriter;
  private readonly counts: number[];
  /**
   * The position of the loop over each table: the number of its pages, the index of the loaded page, that page, and the
   * current row in it.
   */
  private readonly pageCounts: Int32Array;
  private readonly pageIndexes: Int32Array;
  private readonly pages: Page[];
  private readonly rows: Int32Array;

  constructor(
    private readonly job: JoinJob,
    private readonly buffers: RowBuffer[],
    private readonly outputs: Outputs,
    private readonly tally: Tally,
    private readonly spreadTable?: number,
  ) {
    this.writer = new RowWriter(job.layout, outputs.result);
    this.counts = buffers.map(() => 0);
    this.pageCounts = new Int32Array(buffers.length);
    this.pageIndexes = new Int32Array(buffers.length);
    this.pages = buffers.map(() => new Page());
    this.rows = new Int32Array(buffers.length);
  }

  needsRows(table: number): boolean {
    return table === 0 || !givesLeftAlone(this.job.type) || Boolean(this.job.tables[table].saveUnmatched);
  }

  reduce(key: SortedKey): Iterable<Chunk> {
    const { buffers, counts } = this;
    for (let table = 0; table < buffers.length; table++) {
      counts[table] = buffers[table].count;
      this.pageCounts[table] = this.needsRows(table) ? buffers[table].seal() : 0;
    }
    if (key.isNull) return this.reduceNulls();
    if (key.share !== NO_SHARE) return this.reduceShare(key);
    this.checkUnique(key);
    this.tally.key(key.bytes.view, 0, key.bytes.length, counts);
    return this.emit(!counts.includes(0));
  }

  *finish(): Generator<Chunk> {
    this.tally.counts.written += this.writer.written;
    this.writer.written = 0;
    yield* this.outputs.drain();
  }

  /**
   * Writes the rows that have a null key as unmatched, one table after another. They were already counted when they
   * were scanned.
   */
  private *reduceNulls(): Generator<Chunk> {
    for (const [table, pageCount] of [...this.pageCounts.entries()]) {
      this.pageCounts.fill(0)[table] = pageCount;
      if (pageCount > 0) yield* this.emit(false);
    }
  }

  /**
   * Joins one share of a hot key. The table that is divided into shares is known to have the key, even if this share
   * got none of its rows. The other table's rows are copied to every share, so only the first share counts them, or
   * writes them in a semi join.
   */
  private reduceShare(key: SortedKey): Iterable<Chunk> {
    const { counts, spreadTable = 0 } = this;
    const matched = counts.every((count, table) => count > 0 || table === spreadTable);
    const counted = counts.map((_, table) => table === spreadTable || key.share === 0);
    this.checkUnique(key);
    this.tally.partOfKey(key.bytes.view, 0, key.bytes.length, counts, matched, counted);
    const hasWork = givesLeftAlone(this.job.type) && matched ? counted[0] && counts[0] > 0 : counts[spreadTable] > 0;
    return hasWork ? this.emit(matched) : NO_CHUNKS;
  }

  private checkUnique({ bytes }: SortedKey): void {
    const { job, counts } = this;
    for (let table = 0; table < counts.length; table++) {
      const { unique } = job.tables[table];
      if (unique && counts[table] > 1)
        throw repeatedKeyError(table, unique, textAt(bytes.view, 0, bytes.length), job.rules);
    }
  }

  private *emit(matched: boolean): Generator<Chunk> {
    const { pageCounts, outputs } = this;
    if (!matched) {
      for (let table = 0; table < pageCounts.length; table++) {
        if (this.job.tables[table].saveUnmatched) yield* this.saveUnmatched(table);
      }
    }
    const emitted = emission(EMITS[this.job.type], matched, pageCounts[0] > 0);
    if (emitted === 'nothing') return;
    if (emitted === 'leftOnce') pageCounts.fill(0, 1);
    for (let table = 0; table < pageCounts.length; table++) this.loadPage(table, 0);
    while (!this.writeProduct()) yield* outputs.drain();
    if (outputs.full) yield* outputs.drain();
  }

  private *saveUnmatched(table: number): Generator<Chunk> {
    for (let index = 0; index < this.pageCounts[table]; index++) {
      const page = this.buffers[table].pageAt(index);
      for (let row = 0; row < page.count; row++) {
        this.outputs.saveUnmatched(table, page.view, page.start(row), page.end(row));
      }
      if (this.outputs.full) yield* this.outputs.drain();
    }
  }

  private loadPage(table: number, index: number): void {
    if (this.pageCounts[table] === 0) {
      this.writer.pointAtNone(table);
      return;
    }
    this.pageIndexes[table] = index;
    this.pages[table] = this.buffers[table].pageAt(index);
    this.pointAt(table, 0);
  }

  private pointAt(table: number, row: number): void {
    const page = this.pages[table];
    this.rows[table] = row;
    this.writer.point(table, page.view, page.start(row), page.end(row));
  }

  /**
   * Writes combinations of the key's rows. Returns true after the last one, or false if it paused because the output is
   * full.
   */
  private writeProduct(): boolean {
    do {
      this.writer.write();
      if (!this.advance()) return true;
    } while (!this.outputs.full);
    return false;
  }

  /** Moves on to the next combination of rows, and returns false after the last. */
  private advance(): boolean {
    for (let table = this.pages.length - 1; table >= 0; table--) {
      if (this.pageCounts[table] === 0) continue;
      if (this.rows[table] + 1 < this.pages[table].count) {
        this.pointAt(table, this.rows[table] + 1);
        return true;
      }
      const next = (this.pageIndexes[table] + 1) % this.pageCounts[table];
      this.loadPage(table, next);
      if (next > 0) return true;
    }
    return false;
  }
}
