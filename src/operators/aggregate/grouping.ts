// Describes a job's aggregations as plain data.
//
// Rows are aggregated in two phases. Each thread or mapper first folds its rows into a partial aggregate, or state, for
// each group. The states of a group then meet in one partition of the exchange, where they are merged and become a row
// of fields: the group's key, and then a cell for each aggregate. No state depends on the order in which rows or other
// states were added.
import type { ByteText } from '../../base/text.js';
import type { Expression } from '../../expressions/expression.js';
import type { Field } from '../../formats/format.js';
import type { Layout } from '../../rules/layout.js';
import type { Finish } from '../computing/computing.js';

export interface Aggregate {
  name: 'count' | 'count distinct' | 'sum' | 'avg' | 'min' | 'max' | 'first' | 'last' | 'string_agg';
  /** The value that is taken from each row. Only `count(*)` has none. */
  value?: Expression;
  /** The original text of a value that was parsed from text. `min` and `max` compare the value, but output this. */
  shown?: Expression;
  /** What `string_agg` puts between two values. */
  separator?: ByteText;
  /** Whether `string_agg` sorts its values, which it does where the rows have no order of their own. */
  sortsValues?: boolean;
}

export interface Aggregation {
  /** The first aggregate is always `count(*)`. */
  aggregates: Aggregate[];
  /** The number of fields of the rows that are aggregated. */
  fields: number;
  /** How to make an output row from a group's key and its aggregates. */
  finish: Finish;
}

/**
 * The aggregation of --agg on an equal key. The right table is grouped by its key, and is then joined like any table
 * whose keys are unique. The last field of each grouped row has the number of input rows that it stands for.
 */
export interface TableGrouping extends Aggregation {
  /**
   * The fields that are read from the table before it is grouped. `Table.fields` describes the grouped rows, which are
   * the ones that are joined.
   */
  scanFields: Field[];
  /**
   * The estimated bytes of the table's scanned fields and keys, if known. The partial aggregates take about as much if
   * no key repeats.
   */
  expectedBytes?: number;
}

export interface SortKey {
  expression: Expression;
  /** Whether --numeric applies, so that text that is a number sorts by its value, and before other text. */
  isNumeric?: boolean;
}

/** The aggregation of --group-by, which groups the join's result by the expressions in `keys`. */
export interface KeyGrouping extends Aggregation {
  by: 'keys';
  keys: Expression[];
  /** Rows for which this is not true are in no group. */
  where?: Expression;
  /**
   * Under --sorted, the expressions that read the --group-by keys from a group's output row. Each row is then prefixed
   * with text that sorts by those keys.
   */
  sortKeys?: SortKey[];
}

/**
 * The aggregation of --agg in a range join, or wherever the join has to see each right row. The join's pairs are
 * grouped by their left row. A pair has its sort key, the left row's fields, the word of --indicator, and the right
 * row's cells.
 */
export interface PairGrouping extends Aggregation {
  by: 'left row';
  leftFields: number;
  /** Whether each result row starts with its left row's sort key, because a later stage sorts the result. */
  keepsSortKey?: boolean;
  /**
   * The join's own layout of output columns, which puts a left row together with the aggregate cells that `finish` has
   * made.
   */
  layout: Layout;
}

export type ResultGrouping = KeyGrouping | PairGrouping;
