// Decides when two cells of a diff are equal. Cells are normalised in the same way as the parts of a key, by
// `PartNormaliser`. kernel/assembly/diff/cells.ts makes the same comparison for the common kinds of cell.
import { JoinError } from '../../base/errors.js';
import { NULL_CELL, unescapeCell } from '../../base/escapes.js';
import { type ByteText, shown } from '../../base/text.js';
import type { Kernel } from '../../kernel/kernel.js';
import { type ComparedColumn, NEW, OLD } from '../../rules/diff/comparison.js';
import { type Quantity, quantityOf, toleranceTest } from '../../rules/diff/tolerance.js';
import { partOfText } from '../../rules/keys.js';
import { PartNormaliser } from '../../rules/part-normaliser.js';
import { isNumber } from '../../values/numbers.js';
import { trimmed } from '../../values/text.js';
import type { DiffJob } from '../job.js';
import { canonicalNested } from './nested-values.js';

/**
 * Compares the old and the new cells of one column. Its methods take cells in the internal tab-separated `cells`
 * format.
 */
export class CellRule {
  /** The normaliser of the old table's cells, and that of the new table's. */
  readonly normalisers: PartNormaliser[];
  readonly isWithinTolerance?: (old: Quantity, now: Quantity) => boolean;

  constructor(
    readonly column: ComparedColumn,
    private readonly job: DiffJob,
    kernel?: Kernel,
  ) {
    const rules = { ...job.rules, ranked: false, ignoreCase: job.rules.ignoreCase || column.isTruthValue };
    this.normalisers = [OLD, NEW].map((table) => new PartNormaliser(rules, column.part, table, NULL_CELL, kernel));
    this.isWithinTolerance = column.tolerance && toleranceTest(column.tolerance);
  }

  areEqual(oldCell: ByteText, newCell: ByteText): boolean {
    if (oldCell === newCell) return true;
    const [old, now] = [this.valueOf(OLD, oldCell), this.valueOf(NEW, newCell)];
    if (old === now) return true;
    return isNumber(old) && isNumber(now) && Boolean(this.isWithinTolerance?.(quantityOf(old), quantityOf(now)));
  }

  /**
   * Returns a cell's normalised value, which only equal cells share. A null gives empty text, and a number its
   * canonical spelling.
   */
  valueOf(table: number, cell: ByteText): ByteText {
    const { rules, diff } = this.job;
    if (cell === NULL_CELL) return '';
    const text = unescapeCell(cell);
    if (diff.nullWords.includes(text) || (rules.trim && diff.nullWords.includes(trimmed(text)))) return '';
    try {
      return this.normalisers[table].normalise(partOfText(this.column.isNested ? canonicalNested(text) : text)) ?? '';
    } catch (error) {
      if (!(error instanceof JoinError)) throw error;
      const reason = error.reason.replace(/^the key/, `in the column ${shown(this.column.name)},`);
      throw new JoinError(error.code, reason, error.remedy, { file: diff.tableNames[table] });
    }
  }
}
