import { KEY, KEY_LENGTH, NEXT, NO_RECORD, ROW_LENGTH } from '../../kernel/records.js';
import type { Layout } from '../../rules/layout.js';
import type { Chunk, Outputs } from '../outputs.js';
import { RowWriter } from '../row-writer.js';
import type { Arena } from './arena.js';

/** Writes every combination of one fixed row with a key's records, which turn like an odometer. It can pause. */
export class Products {
  readonly writer: RowWriter;
  private readonly firstRecords: Int32Array;
  private readonly records: Int32Array;
  private unfinished = false;

  constructor(
    layout: Layout,
    private readonly arena: Arena,
    private readonly outputs: Outputs,
  ) {
    this.writer = new RowWriter(layout, outputs.result);
    this.firstRecords = new Int32Array(layout.fieldCounts.length);
    this.records = new Int32Array(layout.fieldCounts.length);
  }

  /** The writer already points at the row of `fixedTable`. The other tables' records are those of `heads` at `row`. */
  start(fixedTable: number, heads: Int32Array[], row: number): void {
    for (let table = 0; table < this.records.length; table++) {
      this.firstRecords[table] = table === fixedTable ? NO_RECORD : heads[table][row];
      if (table === fixedTable) this.records[table] = NO_RECORD;
      else this.pointAt(table, heads[table][row]);
    }
    this.writeWhileRoom();
  }

  /** Hands on the output, and writes the rest of a product that filled it. */
  *makeRoom(): Generator<Chunk> {
    do {
      yield* this.outputs.drain();
      if (this.unfinished) this.writeWhileRoom();
    } while (this.outputs.full);
  }

  private writeWhileRoom(): void {
    do {
      this.writer.write();
      this.unfinished = this.advance();
    } while (this.unfinished && !this.outputs.full);
  }

  private advance(): boolean {
    const { records, firstRecords } = this;
    for (let table = records.length - 1; table >= 0; table--) {
      const next = this.arena.word(records[table] + NEXT);
      if (next !== NO_RECORD) {
        this.pointAt(table, next);
        return true;
      }
      if (records[table] !== firstRecords[table]) this.pointAt(table, firstRecords[table]);
    }
    return false;
  }

  private pointAt(table: number, record: number): void {
    const { arena } = this;
    const start = record + KEY + arena.word(record + KEY_LENGTH);
    this.records[table] = record;
    if (record === NO_RECORD) this.writer.pointAtNone(table);
    else this.writer.point(table, arena.view, start, start + arena.word(record + ROW_LENGTH));
  }
}
