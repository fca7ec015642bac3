import { NULL_KEY, type Rows } from '../../base/rows.js';
import type { Kernel } from '../../kernel/kernel.js';
import type { JoinJob } from '../../rules/job.js';
import { EMITS, type Emits, emission, keepsLoneRows } from '../../rules/join-types.js';
import type { Tally } from '../../rules/tally.js';
import { type Chunk, Outputs } from '../outputs.js';
import { RowWriter } from '../row-writer.js';
import { BATCH, NO_ROW, NOT_FOUND } from './arena.js';
import type { HeldTables } from './build-table.js';
import { countHits, type Hits, hitsOf } from './match-counts.js';

/** Joins streamed rows to the held tables, in the streamed rows' order. Each thread or task has its own. */
export class HashJoin {
  private readonly outputs: Outputs;
  private readonly writer: RowWriter;
  private readonly emits: Emits;
  private readonly savesStreamed: boolean;
  /** Whether a matched row is written whole, beside whole held rows. */
  private readonly pastesRows: boolean;
  private readonly dropsLoneRows: boolean;
  /** For each row of the batch, its key's entry. */
  private readonly entries: Int32Array;
  /** The ids of the batch's keys that were found. */
  private readonly ids: Int32Array;

  // The product being written: one row stays fixed, and the other held tables' rows turn like an odometer.
  private readonly records: Int32Array;
  private entry = NOT_FOUND;
  private fixedTable = 0;
  private unfinished = false;

  constructor(
    private readonly job: JoinJob,
    private readonly held: HeldTables,
    private readonly tally: Tally,
    private readonly kernel?: Kernel,
  ) {
    kernel?.use(held.image);
    this.entries = kernel?.entries ?? new Int32Array(BATCH);
    this.ids = kernel?.ids ?? new Int32Array(BATCH);
    this.outputs = new Outputs(job, kernel?.output);
    this.writer = new RowWriter(job.layout, job.tables.length, this.outputs.result);
    this.emits = EMITS[job.type];
    this.savesStreamed = job.tables[held.streamed].saveUnmatched ?? false;
    this.pastesRows = this.emits.matched === 'product' && job.layout.columns === undefined;
    this.dropsLoneRows = !this.savesStreamed && !keepsLoneRows(job.type, held.streamed);
    this.records = new Int32Array(job.tables.length);
  }

  *stream(rows: Rows, hits: Hits): Generator<Chunk> {
    const kernel = this.kernel?.has(rows) ? this.kernel : undefined;
    for (let from = 0; from < rows.count; from += BATCH) {
      const to = Math.min(from + BATCH, rows.count);
      const found = kernel ? kernel.findEntries(from, to) : this.findEntries(rows, from, to);
      countHits(hits, this.ids, found);
      if (found < to - from) this.tallyLoneRows(rows, from, to);
      for (let row = from; row < to; ) {
        row = this.joinRows(rows, from, row, to, this.pastesRows ? kernel : undefined);
        if (this.outputs.full) yield* this.makeRoom();
      }
    }
  }

  /** Once every streamed row is counted in `hits`: tallies the held keys, and writes the held rows still owed. */
  *finish(hits: Hits): Generator<Chunk> {
    const { held, job, emits } = this;
    this.tallyKeys(hits);
    for (const table of held.tables) {
      const owesMatched = table === 0 && emits.matched === 'leftOnce';
      if (!owesMatched && emission(emits, false, table === 0) === 'nothing' && !job.tables[table].saveUnmatched)
        continue;
      for (let record = held.firstOfTable(table); record !== NO_ROW; record = held.nextOfTable(record)) {
        this.finishRow(table, record, hits);
        if (this.outputs.full) yield* this.makeRoom();
      }
    }
    yield* this.flush();
  }

  /** Hands on what has been written so far. */
  *flush(): Generator<Chunk> {
    this.tally.counts.written += this.writer.written;
    this.writer.written = 0;
    yield* this.outputs.drain();
  }

  private *makeRoom(): Generator<Chunk> {
    do {
      yield* this.outputs.drain();
      if (this.unfinished) this.writeProduct();
    } while (this.outputs.full);
  }

  /** Fills `entries` and `ids` for a batch, and returns how many keys were found. */
  private findEntries({ keyView, keyStarts, keyEnds }: Rows, from: number, to: number): number {
    const { entries, ids, held } = this;
    const { index } = held;
    index.prepare(keyView, keyStarts, keyEnds, from, to);
    let found = 0;
    for (let row = from; row < to; row++) {
      const keyStart = keyStarts[row];
      const entry = keyStart === NULL_KEY ? NOT_FOUND : index.find(row - from, keyView, keyStart, keyEnds[row]);
      entries[row - from] = entry;
      if (entry !== NOT_FOUND) ids[found++] = index.id(entry);
    }
    held.touchRows(entries, to - from);
    return found;
  }

  private tallyLoneRows({ keyView, keyStarts, keyEnds }: Rows, from: number, to: number): void {
    const { entries, tally } = this;
    const { streamed } = this.held;
    for (let row = from; row < to; row++) {
      if (entries[row - from] !== NOT_FOUND || keyStarts[row] === NULL_KEY) continue;
      tally.loneRow(streamed, keyView, keyStarts[row], keyEnds[row]);
    }
  }

  /** Stops early when the output is full, and returns the row to go on from. */
  private joinRows(
    { view, starts, ends }: Rows,
    batchStart: number,
    from: number,
    to: number,
    kernel?: Kernel,
  ): number {
    const { entries, outputs, dropsLoneRows } = this;
    for (let row = from; row < to; row++) {
      if (kernel) {
        row = kernel.paste(batchStart, row, to, dropsLoneRows, this.writer);
        if (row === to || outputs.full) return row;
      }
      const entry = entries[row - batchStart];
      if (entry !== NOT_FOUND || !dropsLoneRows) this.joinRow(entry, view, starts[row], ends[row]);
      if (outputs.full) return row + 1;
    }
    return to;
  }

  private joinRow(entry: number, view: DataView, start: number, end: number): void {
    const { held, writer } = this;
    const { streamed } = held;
    const matched = this.isInEveryHeldTable(entry);
    if (!matched && this.savesStreamed) this.outputs.saveUnmatched(streamed, view, start, end);
    const emitted = emission(this.emits, matched, streamed === 0 || held.count(entry, 0) > 0);
    if (emitted === 'product') {
      writer.point(streamed, view, start, end);
      this.startProduct(entry, streamed);
    } else if (emitted === 'leftOnce' && streamed === 0) {
      writer.point(0, view, start, end);
      writer.write();
    }
  }

  private isInEveryHeldTable(entry: number): boolean {
    const { held } = this;
    if (entry === NOT_FOUND) return false;
    if (held.tables.length === 1) return true;
    for (const table of held.tables) if (held.count(entry, table) === 0) return false;
    return true;
  }

  private finishRow(table: number, record: number, hits: Hits): void {
    const { held, writer } = this;
    const entry = held.entryOf(record);
    const wasStreamed = entry !== NOT_FOUND && hitsOf(hits, held.index.id(entry)) > 0;
    const matched = wasStreamed && this.isInEveryHeldTable(entry);
    if (!matched && this.job.tables[table].saveUnmatched) {
      this.outputs.saveUnmatched(table, held.index.view, held.rowStart(record), held.rowEnd(record));
    }
    // The first table that has the key leads its products.
    for (const earlier of held.tables) if (earlier < table && held.count(entry, earlier) > 0) return;
    const emitted = emission(this.emits, matched, table === 0);
    this.pointAt(table, record);
    if (emitted === 'product' && !wasStreamed) {
      writer.pointAtNone(held.streamed);
      this.startProduct(entry, table);
    } else if (emitted === 'leftOnce' && table === 0) {
      writer.write();
    }
  }

  private tallyKeys(hits: Hits): void {
    const { held, tally } = this;
    const { index, tables } = held;
    const counts = this.job.tables.map(() => 0);
    // Ids were given in the order that the rows were added, so each key is met first when its id is next.
    let id = 0;
    for (const table of held.tables) {
      for (let record = held.firstOfTable(table); record !== NO_ROW; record = held.nextOfTable(record)) {
        if (id === index.size) return;
        const entry = held.entryOf(record);
        if (entry === NOT_FOUND || index.id(entry) !== id) continue;
        for (let i = 0; i < tables.length; i++) counts[tables[i]] = held.count(entry, tables[i]);
        counts[held.streamed] = hitsOf(hits, id++);
        tally.key(index.view, index.keyStart(entry), index.keyEnd(entry), counts);
      }
    }
  }

  private pointAt(table: number, record: number): void {
    const { held } = this;
    this.records[table] = record;
    if (record === NO_ROW) this.writer.pointAtNone(table);
    else this.writer.point(table, held.index.view, held.rowStart(record), held.rowEnd(record));
  }

  private startProduct(entry: number, fixedTable: number): void {
    const { held } = this;
    const { tables } = held;
    for (let i = 0; i < tables.length; i++) {
      if (tables[i] !== fixedTable) this.pointAt(tables[i], held.firstOfKey(entry, tables[i]));
    }
    this.entry = entry;
    this.fixedTable = fixedTable;
    this.writeProduct();
  }

  private writeProduct(): void {
    do {
      this.writer.write();
      this.unfinished = this.advance();
    } while (this.unfinished && !this.outputs.full);
  }

  private advance(): boolean {
    const { held, records, entry } = this;
    const { tables } = held;
    for (let i = tables.length - 1; i >= 0; i--) {
      const table = tables[i];
      if (table === this.fixedTable || held.count(entry, table) < 2) continue;
      const next = held.nextOfKey(entry, table, records[table]);
      this.pointAt(table, next === NO_ROW ? held.firstOfKey(entry, table) : next);
      if (next !== NO_ROW) return true;
    }
    return false;
  }
}
