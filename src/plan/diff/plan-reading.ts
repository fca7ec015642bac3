// Plans how a table of a diff is read: each row becomes one field, with a cell for each compared column.
import type { PlanValue } from '../../rules/plan-values.js';
import type { BoundChain } from '../bound-chain.js';
import { isFormula, isSourceColumn } from '../formulas.js';
import { planReading, type TableReading } from '../plan-reading.js';
import { plainCell } from '../wanted-fields.js';
import type { Pair } from './pair-columns.js';
import { isBlank } from './tables.js';

/** Returns a table's column, or for a negative `column` a computed part of its key, counted from the key's end. */
export const valueAt = ({ steps }: BoundChain, table: number, column: number): PlanValue =>
  column < 0 ? (steps[0].keys[table].at(column) as PlanValue) : { table, column };

export async function planDiffReading(
  bound: BoundChain,
  table: number,
  pairs: Pair[],
  keyPlaces: number[],
): Promise<TableReading> {
  const source = bound.tables[table];
  // If a table's columns are unknown, as an empty file's are, it lacks the columns that the diff compares. It has no
  // rows to read either, so column 0 can stand in for them all.
  const isUnread = isBlank(bound, table);
  const values = pairs.map((pair) => valueAt(bound, table, isUnread ? 0 : pair[table]));
  const key = keyPlaces.map((place) => values[place]);
  const sniffed = key.every(isSourceColumn)
    ? { ...source.sniffed, key: key.map(({ column }) => column) }
    : source.sniffed;

  const computed = values.slice(0, values.findLastIndex(isFormula) + 1);
  const rest = values.slice(computed.length);
  const fields = [...computed.map(plainCell), ...(rest.length > 0 ? [{ ...plainCell(rest[0]), values: rest }] : [])];
  const read = await planReading(
    { ...source, sniffed },
    { key, fields, conditions: bound.filters[table] },
    bound.formulas,
  );
  const {
    computing,
    fields: [first],
  } = read.table;
  if (!computing?.cells) return read;
  // Only the first field is kept, because operators/diff/computed-keys.ts puts the computed key cells and the row's
  // other cells together in it, with tabs between them.
  return { ...read, table: { ...read.table, fields: [first], computing: { ...computing, cellSeparator: '\t' } } };
}
