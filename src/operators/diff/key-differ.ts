// Compares the rows of one key, however many they are. It takes the keys that the kernel hands back.
//
// A key with one row in each table is the same or changed. Under any other key, and in a diff with no key, equal rows
// cancel out in up to three merges: first those with the same bytes, then those with the same values, and then those
// within the tolerances. What is left over was removed or added.
import { ByteBuffer } from '../../base/byte-buffer.js';
import type { ByteText } from '../../base/text.js';
import { NEW, OLD } from '../../rules/diff/comparison.js';
import type { ExchangePlan, Method, Workspace } from '../exchange/exchange.js';
import type { DiffJob } from '../job.js';
import type { Chunk, Outputs } from '../outputs.js';
import { RowBuffer } from '../sorted/row-buffer.js';
import { cancelClose, cancelEqual, type Leftover, rowIn, valuesIn, withValues } from './cancel-rows.js';
import type { CellRule } from './cell-rules.js';
import type { ChangeWriter } from './change-writer.js';

function* linesOf(buffer: RowBuffer): Generator<ByteText, undefined> {
  for (let index = 0, pages = buffer.seal(); index < pages; index++) {
    const page = buffer.pageAt(index);
    for (let row = 0; row < page.count; row++)
      yield page.lines.bytes.toString('latin1', page.start(row), page.end(row));
  }
}

export class KeyDiffer {
  /** The old and the new rows of the current key. A second pair of buffers takes the rows that a merge leaves over. */
  private rows: RowBuffer[];
  private spare: RowBuffer[];
  private readonly scratch = new ByteBuffer();
  private readonly job: DiffJob;

  constructor(
    { job, memory }: ExchangePlan<Method, DiffJob>,
    private readonly workspace: Workspace,
    private readonly rules: CellRule[],
    private readonly writer: ChangeWriter,
    private readonly outputs: Outputs,
  ) {
    // Each of the four row buffers may take twice its limit as it grows, and as much again while it sorts, so each is
    // limited to a sixteenth of the memory.
    const limit = Math.min(job.tuning.spillBytes, Math.max(memory / 16, job.tuning.blockBytes));
    const pair = () => [OLD, NEW].map(() => new RowBuffer(limit, { ...workspace, sorts: true }));
    [this.rows, this.spare] = [pair(), pair()];
    this.job = job;
  }

  /** Compares the two rows of a key that has exactly one row in each table, and writes any change. */
  comparePair(key: ByteText, old: ByteText, now: ByteText): void {
    const { writer, rules } = this;
    const rows = [old.split('\t'), now.split('\t')];
    const changed: number[] = [];
    for (const [column, rule] of rules.entries()) {
      if (!rule.areEqual(rows[OLD][column], rows[NEW][column]) && !this.job.diff.key.includes(column))
        changed.push(column);
    }
    if (changed.length === 0) writer.same(1);
    else if (this.job.diff.key.length > 0) writer.changed(key, rows, changed);
    else for (const table of [OLD, NEW]) writer.unmatched(table, key, rows[table]);
  }

  add(table: number, view: DataView, start: number, end: number): void {
    this.rows[table].add(view, start, end);
  }

  /**
   * Compares the rows given to `add`. `counts` has the key's number of rows in each table, including any that the
   * kernel has cancelled.
   */
  *finish(key: ByteText, counts: number[], firstRow: ByteText): Generator<Chunk> {
    const { writer, outputs } = this;
    if (counts[OLD] === 1 && counts[NEW] === 1) {
      const [[old], [now]] = this.rows.map(linesOf);
      this.comparePair(key, old, now);
    } else {
      if (Math.max(...counts) > 1 && this.job.diff.key.length > 0) writer.repeated(key, firstRow.split('\t'));
      this.cancel();
      writer.same(counts[OLD] - this.rows[OLD].count);
      for (const [table, buffer] of this.rows.entries()) {
        for (const line of linesOf(buffer)) {
          writer.unmatched(table, key, rowIn(line).split('\t'));
          if (outputs.full) yield* outputs.drain();
        }
      }
    }
    for (const buffer of this.rows) buffer.clear();
  }

  private cancel(): void {
    const { rules } = this;
    const hasBoth = (): boolean => this.rows.every(({ count }) => count > 0);
    const lines = () => this.rows.map(linesOf);
    // The first merge runs even if one table has no rows, so that the rows get the same order whether or not the kernel
    // has seen them first.
    this.keep(
      cancelEqual(lines(), (line) => line),
      (table, row) => withValues(rules, table, row),
    );
    if (hasBoth()) this.keep(cancelEqual(lines(), valuesIn));
    if (hasBoth() && rules.some((rule) => rule.isWithinTolerance)) this.keep(cancelClose(lines(), rules));
  }

  /**
   * Replaces the current key's rows with those that have found no equal in the other table, each rewritten by `change`.
   */
  private keep(leftovers: Iterable<Leftover>, change = (_table: number, line: ByteText) => line): void {
    const { rows, spare, scratch } = this;
    for (const [table, line] of leftovers) {
      scratch.length = 0;
      scratch.appendText(change(table, line));
      spare[table].add(scratch.view, 0, scratch.length);
      if (spare[table].count % 100_000 === 0) this.workspace.heartbeat?.('comparing the rows of a large key');
    }
    for (const buffer of rows) buffer.clear();
    [this.rows, this.spare] = [spare, rows];
  }
}
