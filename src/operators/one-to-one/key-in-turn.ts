import { textAt } from '../../base/bytes.js';
import { EMITS, keepsUnmatchedRows } from '../../rules/join-types.js';
import { repeatedKeyError } from '../../rules/repeated-key.js';
import type { Tally } from '../../rules/tally.js';
import type { JoinJob } from '../job.js';
import { LEFT, RIGHT } from '../ordered/ordering.js';
import type { Chunk, Outputs } from '../outputs.js';
import { RowWriter } from '../row-writer.js';
import type { KeyReducer, SortedKey } from '../sorted/key-reducer.js';
import type { Page } from '../sorted/page.js';
import type { RowBuffer } from '../sorted/row-buffer.js';

/**
 * Pairs a key's n-th left row with its n-th right row in a merge join, and treats the rows that are left over as
 * unmatched. It takes the keys that the kernel hands back. It reads each table's rows once, so a key may lie on disk.
 */
export class KeyInTurn implements KeyReducer {
  private readonly writer: RowWriter;

  constructor(
    private readonly job: JoinJob,
    private readonly buffers: RowBuffer[],
    private readonly outputs: Outputs,
    private readonly tally: Tally,
  ) {
    this.writer = new RowWriter(job.layout, outputs.result);
  }

  needsRows(): boolean {
    return true;
  }

  *reduce(key: SortedKey): Generator<Chunk> {
    const { job, outputs, writer } = this;
    const rows = this.buffers.map(({ count }) => count);
    const pairs = key.isNull ? 0 : Math.min(...rows);
    // Rows with a null key were counted when they were scanned.
    if (!key.isNull) this.count(key, rows, pairs);
    const readers = this.buffers.map((buffer) => new RowReader(buffer));
    const writesPairs = EMITS[job.type].matched !== 'nothing';
    for (let pair = 0; pair < pairs; pair++) {
      for (let table = LEFT; table <= RIGHT; table++) {
        const { view, start, end } = readers[table].next();
        writer.point(table, view, start, end);
      }
      if (writesPairs) writer.write();
      if (outputs.full) yield* outputs.drain();
    }
    for (let table = LEFT; table <= RIGHT; table++) {
      const [isWritten, isSaved] = [keepsUnmatchedRows(job.type, table), job.tables[table].saveUnmatched];
      writer.pointAtNone(1 - table);
      for (let row = pairs; row < rows[table]; row++) {
        const { view, start, end } = readers[table].next();
        writer.point(table, view, start, end);
        if (isWritten) writer.write();
        if (isSaved) outputs.saveUnmatched(table, view, start, end);
        if (outputs.full) yield* outputs.drain();
      }
    }
  }

  *finish(): Generator<Chunk> {
    this.tally.counts.written += this.writer.written;
    this.writer.written = 0;
    yield* this.outputs.drain();
  }

  private count({ bytes: { view, length } }: SortedKey, rows: number[], pairs: number): void {
    const { job, tally } = this;
    for (const [table, { unique }] of job.tables.entries()) {
      if (unique && rows[table] > 1) throw repeatedKeyError(table, unique, textAt(view, 0, length), job.rules);
    }
    if (pairs === 0) {
      tally.key(view, 0, length, rows);
      return;
    }
    tally.matchedSample()?.offer(view, 0, length);
    tally.counts.ordered.partnersTaken += rows[LEFT] - pairs;
    for (const [table, side] of tally.counts.sides.entries()) {
      side.matched += pairs;
      side.unmatched += rows[table] - pairs;
      if (rows[table] > pairs) tally.keyCounter(table)?.add(view, 0, length, rows[table] - pairs);
    }
  }
}

/** Reads a buffer's rows one by one. The current row lies in `view`, from `start` to `end`. */
class RowReader {
  view!: DataView;
  start = 0;
  end = 0;
  private page?: Page;
  private pages = 0;
  private row = 0;

  constructor(private readonly buffer: RowBuffer) {
    buffer.seal();
  }

  /** Moves to the next row, which must exist. */
  next(): this {
    if (!this.page || ++this.row === this.page.count) [this.page, this.row] = [this.buffer.pageAt(this.pages++), 0];
    this.view = this.page.view;
    this.start = this.page.start(this.row);
    this.end = this.page.end(this.row);
    return this;
  }
}
