// Applies a table's expressions to each batch that its format's scanner gives.
import { grown } from '../../base/bytes.js';
import { JoinError } from '../../base/errors.js';
import { BATCH_ROWS } from '../../base/rows.js';
import { CellError } from '../../expressions/cell-error.js';
import type { Selection } from '../../expressions/vectors.js';
import type { Scanner } from '../../formats/format.js';
import type { Kernel } from '../../kernel/kernel.js';
import type { Findings } from '../../rules/counts.js';
import type { KeyRules } from '../../rules/keys.js';
import { mapBatches } from '../map-batches.js';
import type { Computing } from './computing.js';
import { RowComputer } from './row-computer.js';

export interface ScanSetting {
  rules: KeyRules;
  findings: Findings;
  kernel?: Kernel;
  /**
   * Whether the rows come from an earlier step of a chain. Such rows are on no line of a file, so an error names only
   * the cell.
   */
  isCarried?: boolean;
}

export function withComputing(scanner: Scanner, computing: Computing, setting: ScanSetting): Scanner {
  const { rules, findings, kernel, isCarried } = setting;
  let computer = new RowComputer(computing, rules, kernel, BATCH_ROWS);
  const kept = new KeptRows();
  const computed = mapBatches(scanner, (rows, lineOf) => {
    const { count } = rows;
    if (count > computer.batch.capacity) computer = new RowComputer(computing, rules, kernel, count);
    try {
      const selection = computer.select(rows);
      if (computing.where) kept.add(selection, count);
      findings.filtered += count - selection.count;
      return computer.rowsOf(rows, selection);
    } catch (error) {
      if (!(error instanceof CellError) || isCarried) throw error;
      throw JoinError.from({ ...error.toJSON(), line: lineOf(error.row) });
    }
  });
  if (!computing.where) return computed;
  const { scan } = computed;
  computed.scan = function* (block) {
    kept.clear();
    for (const rows of scan(block)) if (rows.count > 0) yield rows;
  };
  computed.linesOfRows = (block) => kept.among(scanner.linesOfRows?.(block) ?? []);
  return computed;
}

/** Remembers which rows of the block that is being scanned were kept, so that a later error can find its line. */
class KeptRows {
  /**
   * The numbers of the kept rows within their batches, and for each batch how many rows it had and how many it kept.
   */
  private numbers: Int32Array = new Int32Array(BATCH_ROWS);
  private count = 0;
  private batches: [scanned: number, kept: number][] = [];

  clear(): void {
    this.count = 0;
    this.batches = [];
  }

  add({ rows, count }: Selection, scanned: number): void {
    if (this.count + count > this.numbers.length) this.numbers = grown(this.numbers, 2 * (this.count + count));
    this.numbers.set(rows.subarray(0, count), this.count);
    this.count += count;
    this.batches.push([scanned, count]);
  }

  among(lines: number[]): number[] {
    const kept: number[] = [];
    let before = 0;
    for (const [scanned, count] of this.batches) {
      for (const row of this.numbers.subarray(kept.length, kept.length + count)) kept.push(lines[before + row]);
      before += scanned;
    }
    return kept;
  }
}
