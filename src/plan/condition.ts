// Describes a job's join condition in words, so that the reader of a report can check it against what they meant.

import { type ByteText, forEachTable, fromByteText } from '../base/text.js';
import { nameOfTable } from '../rules/column-items.js';
import { sideName } from '../rules/join-types.js';
import { type Condition, isHalfOpen } from '../rules/ordered/condition.js';
import { type PlanValue, sourceColumnsOf } from '../rules/plan-values.js';
import type { BoundStep } from './bound-chain.js';
import { isAggColumn, isFormula } from './formulas.js';
import type { TableInput } from './inputs.js';
import type { SniffedTable } from './sniffed.js';

/**
 * Returns a label for each table: its alias from --as, or its file's name. If that name has spaces or is not unique,
 * the label is the table's side, such as `left`.
 */
export function tableLabels(inputs: TableInput[], aliases: (ByteText | undefined)[] = []): string[] {
  const names = inputs.map(
    ({ name }, table) => (aliases[table] && fromByteText(aliases[table])) || (nameOfTable(name) ?? ''),
  );
  const isTelling = (name: string) => /^\S+$/.test(name) && names.indexOf(name) === names.lastIndexOf(name);
  return names.map((name, table) => (isTelling(name) ? name : sideName(table)));
}

const nameOrNumber = ({ names = [], nested = [] }: SniffedTable, column: number): string =>
  fromByteText([...names, ...nested][column] || `${column + 1}`);

/**
 * Returns a label for a column or an expression, such as `flights.dest`. A key merged by --coalesce is labelled by its
 * first table's column.
 */
export function labelOf(value: PlanValue, labels: string[], tables: { sniffed: SniffedTable }[]): string {
  if (isFormula(value)) return fromByteText(value.text);
  if (isAggColumn(value)) return fromByteText(value.aggregate.name);
  if (value === 'indicator') return 'the indicator';
  const [{ table, column }] = sourceColumnsOf(value);
  return `${labels[table]}.${nameOrNumber(tables[table].sniffed, column)}`;
}

/** Returns a step's join condition as text, such as `flights.dest = airports.faa`. */
export function joinCondition(
  { keys, orderedValues, spec }: BoundStep,
  labels: string[],
  tables: { sniffed: SniffedTable }[],
  ordered?: Condition,
): string {
  const label = (value: PlanValue): string => labelOf(value, labels, tables);
  const parts = keys[0].map((_, part) =>
    forEachTable(
      keys.map((key) => label(key[part])),
      ' = ',
    ),
  );
  if (ordered)
    parts.push(
      orderedCondition(
        ordered,
        orderedValues.map((values) => values.map(label)),
      ),
    );
  if (spec.fuzzy) parts.push(orderedValues.map(([value]) => label(value)).join(' most like '));
  return parts.join(' and ') || 'every pair of rows';
}

const AS_OF = {
  backward: ['as of', 'strictly after'],
  forward: ['at or before', 'strictly before'],
  nearest: ['nearest to', 'nearest to, but not at,'],
};

function orderedCondition(condition: Condition, [left, right]: string[][]): string {
  if (condition.kind === 'as-of') {
    const { direction, strict, within } = condition;
    return `${left} ${AS_OF[direction][Number(strict)]} ${right}${within ? ` within ${within.text}` : ''}`;
  }
  const range = ([low, high]: string[], table: number): string =>
    high ? `[${low}, ${high}${isHalfOpen(condition, table) ? ')' : ']'}` : low;
  return `${range(left, 0)} ${condition.kind === 'between' ? 'in' : 'overlaps'} ${range(right, 1)}`;
}

/** Returns the label by which the report names a self-join's table. */
export function edgeListLabel(input: TableInput): string {
  const [label] = tableLabels([input]);
  return label === sideName(0) ? 'edges' : label;
}
