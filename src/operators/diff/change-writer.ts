// Writes and counts the rows of a diff's result, and offers them to the report as examples.
import { escapeCell, NULL_CELL, unescapeCell } from '../../base/escapes.js';
import { type ByteText, fromByteText } from '../../base/text.js';
import { ADDED, CHANGED, REMOVED, REPEATED } from '../../kernel/diff.js';
import type { Example } from '../../rules/diff/changes.js';
import { type Comparison, NEW, OLD } from '../../rules/diff/comparison.js';
import type { Tally } from '../../rules/tally.js';
import type { DiffJob } from '../job.js';
import type { Outputs } from '../outputs.js';

const KERNEL_KINDS = { changed: CHANGED, removed: REMOVED, added: ADDED, repeated: REPEATED };

const LONGEST_EXAMPLE = 200;

function exampleOf(cell: ByteText): string | null {
  if (cell === NULL_CELL) return null;
  const text = fromByteText(unescapeCell(cell.slice(0, 8 * LONGEST_EXAMPLE)));
  return text.length > LONGEST_EXAMPLE ? `${text.slice(0, LONGEST_EXAMPLE)}…` : text;
}

/** Writes and counts a diff's changes. Its methods take a row's key as the job compares it, and the row's cells. */
export class ChangeWriter {
  /**
   * A bit for each kind of example (changed, removed, added, repeated) that the report may still want from the current
   * partition.
   */
  wantedExamples = 0;
  private readonly diff: Comparison;
  private readonly names: ByteText[];

  constructor(
    private readonly job: DiffJob,
    private readonly outputs: Outputs,
    private readonly tally: Tally,
  ) {
    this.diff = job.diff;
    this.names = job.diff.columns.map(({ name }) => escapeCell(name));
  }

  /**
   * Starts to offer examples to the report again. The keys of a partition come in order, so once one key is too high to
   * be an example, the rest of that partition is not offered.
   */
  startPartition(): void {
    this.wantedExamples = this.job.diagnose ? ~0 : 0;
  }

  same(pairs: number): void {
    for (const side of this.tally.counts.sides) side.matched += pairs;
  }

  repeated(key: ByteText, cells: ByteText[]): void {
    this.tally.counts.diff.repeatedKeys++;
    this.offer('repeated', key, cells);
  }

  /** Writes a row that only one table has, as removed if it is from the old table and as added otherwise. */
  unmatched(table: number, key: ByteText, cells: ByteText[]): void {
    const change = table === OLD ? 'removed' : 'added';
    this.write(change, cells, Array(this.diff.givesRows ? 1 : 3).fill(NULL_CELL));
    this.tally.counts.sides[table].unmatched++;
    this.offer(change, key, cells);
  }

  changed(key: ByteText, rows: ByteText[][], columns: number[]): void {
    const { names, diff } = this;
    const [old, now] = [rows[OLD], rows[NEW]];
    if (diff.givesRows) this.write('changed', now, [columns.map((column) => names[column]).join(';')]);
    else for (const column of columns) this.write('changed', now, [names[column], old[column], now[column]]);
    const counts = this.tally.counts.diff;
    this.same(1);
    counts.changed++;
    for (const column of columns) counts.columns[column]++;
    this.offer('changed', key, now, columns, old);
  }

  private write(change: ByteText, cells: ByteText[], ending: ByteText[]): void {
    const { givesRows, rowWidth, key, nullCell } = this.diff;
    const row = [change, ...(givesRows ? cells.slice(0, rowWidth) : key.map((column) => cells[column])), ...ending];
    this.outputs.result.appendText(`${row.map((cell) => (cell === NULL_CELL ? nullCell : cell)).join('\t')}\n`);
    this.tally.counts.written++;
  }

  private offer(kind: Example['kind'], key: ByteText, cells: ByteText[], changed: number[] = [], old = cells): void {
    const bit = 1 << KERNEL_KINDS[kind];
    if (!(this.wantedExamples & bit)) return;
    // The kernel sorts the tab between two parts of a key before every other byte, so the sort key has to sort it there
    // too.
    const rank = key.replace(/[\0\t]/g, (byte) => (byte === '\t' ? '\0\0' : '\0\x01'));
    if (!this.tally.changes.wants(kind, rank)) {
      this.wantedExamples &= ~bit;
      return;
    }
    const { columns, key: keyColumns } = this.diff;
    this.tally.changes.add({
      kind,
      rank,
      key: (keyColumns.length > 0 ? keyColumns.map((column) => cells[column]) : cells).map(exampleOf),
      cells: changed.map((column) => ({
        column: fromByteText(columns[column].name),
        old: exampleOf(old[column]),
        new: exampleOf(cells[column]),
      })),
    });
  }
}
