// The steps of a join once their tables have been sniffed, and the names in their options resolved to columns.
import type { ByteText } from '../base/text.js';
import type { JoinSpec } from '../options/spec.js';
import type { PlanValue, SourceColumn } from '../rules/plan-values.js';
import type { ResultColumns } from '../rules/result-columns.js';
import type { StepAggregates } from './aggregates/agg-step.js';
import type { BoundTable } from './bound-table.js';
import type { Formula, Formulas } from './formulas.js';

export interface BoundStep {
  spec: JoinSpec;
  /** The number of the step's first right table, counted through the whole chain. */
  firstRight: number;
  /** For each table of the step, the column or expression of each part of its key. */
  keys: PlanValue[][];
  /** For each table of the step, the columns or expressions that an as-of, a range or a fuzzy join compares. */
  orderedValues: PlanValue[][];
  /** For each table of the step, the columns by which --right-keep min: or max: chooses a row. */
  keptBy: SourceColumn[][];
  aggregates?: StepAggregates;
  /**
   * The columns of the step's left side. They are set only after the first step, when that side is the result so far.
   */
  left?: { values: PlanValue[]; names: ByteText[] };
}

export const rightTablesOf = ({ spec, firstRight }: BoundStep): number[] =>
  spec.tables.slice(1).map((_, right) => firstRight + right);

export interface BoundChain {
  tables: BoundTable[];
  steps: BoundStep[];
  /**
   * The result's columns. They are absent if the result is simply each table's whole row, however many cells that has.
   */
  columns?: ResultColumns;
  /** For each table, the conditions of --left-where or --right-where. */
  filters: Formula[][];
  formulas: Formulas;
}
