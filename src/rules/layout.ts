// Which cells a result row has, and what the columns are called.

import { JoinError, usageError } from '../base/errors.js';
import { type ByteText, counted, shown } from '../base/text.js';
import { type ColumnRef, columnsNamed, isName, resolveColumn, type Suggest } from './columns.js';
import { sideName } from './join-types.js';

export interface Cell {
  table: number;
  column: number;
}

/** A result column takes its cell from the first of these whose table has a row. */
export type ResultColumn = Cell[];

export interface Layout {
  marker: ByteText;
  /** For each table in the result, how many markers stand for its missing row. */
  widths: number[];
  /** Without it, a result row is the whole row of each table. */
  columns?: ResultColumn[];
}

export interface TableShape {
  width: number;
  key: number[];
  names?: ByteText[];
}

export interface Shaping {
  select?: ColumnRef[];
  coalesce?: boolean;
}

const QUALIFIED = /^(left|l|right|r|[1-9]\d*)[.:](.+)$/is;

/** Reads `left.2`, `right.name` or `3.1`. */
export function parseQualified(item: ColumnRef): { table: number; column: ColumnRef } | undefined {
  const match = isName(item) ? QUALIFIED.exec(item) : null;
  if (!match) return undefined;
  const [, side, column] = match;
  const table = /^l/i.test(side) ? 0 : /^r/i.test(side) ? 1 : Number(side) - 1;
  return { table, column: /^[1-9]\d*$/.test(column) ? Number(column) - 1 : column };
}

export const selectsByName = (select: ColumnRef[] = []): boolean =>
  select.some((item) => isName(parseQualified(item)?.column ?? item));

/** A table with no rows and no header has one column, or as many as the options speak of. */
export function widthOfEmptyTable(table: number, key: number[], { select = [], coalesce }: Shaping): number {
  const selected = select
    .map(parseQualified)
    .flatMap((cell) => (cell?.table === table && !isName(cell.column) ? [cell.column] : []));
  return Math.max(0, ...selected, ...(coalesce ? key : [])) + 1;
}

/** The columns of a rectangular result, and their names. */
export function planColumns(tables: TableShape[], { select, coalesce }: Shaping, suggest?: Suggest) {
  const sourcesOf = ({ table, column }: Cell): ResultColumn => {
    const part = coalesce ? tables[table].key.indexOf(column) : -1;
    if (part < 0) return [{ table, column }];
    const keyCells = tables.map(({ key }, other) => ({ table: other, column: key[part] }));
    return table === 0 ? [{ table, column }, ...keyCells.slice(1)] : keyCells;
  };
  const every = tables.flatMap(({ width }, table) => Array.from({ length: width }, (_, column) => ({ table, column })));
  const cells = every.filter(({ table, column }) => !(coalesce && table > 0 && tables[table].key.includes(column)));
  const nameOf = ({ table, column }: Cell) => tables[table].names?.[column] ?? `${sideName(table)}_${column + 1}`;
  const names = distinctNames(cells, cells.map(nameOf));
  if (!select) return { columns: cells.map(sourcesOf), names };

  const chosen = select.map((item) => {
    const qualified = parseQualified(item);
    if (qualified && columnsNamed(item as ByteText, names).length === 0)
      return qualifiedCell(qualified, tables, suggest);
    return cells[resolveColumn(item, names, undefined, suggest)];
  });
  // A column that was asked for by its name in the whole result keeps that name.
  const asked = select.map((item) => (isName(item) ? names[columnsNamed(item, names)[0]] : undefined));
  const own = chosen.map((cell, index) => asked[index] ?? nameOf(cell));
  return { columns: chosen.map(sourcesOf), names: distinctNames(chosen, own) };
}

function qualifiedCell(wanted: { table: number; column: ColumnRef }, tables: TableShape[], suggest?: Suggest): Cell {
  const { table, column } = wanted;
  if (table >= tables.length) {
    throw usageError(
      `--select asks for a column of the ${sideName(table)} table, which is not in this result`,
      'Semi and anti joins give left columns alone. Tables count from 1.',
    );
  }
  const { names, width } = tables[table];
  if (names) return { table, column: resolveColumn(column, names, undefined, suggest) };
  if (isName(column) || column >= width) {
    throw new JoinError(
      'UNKNOWN_COLUMN',
      `the ${sideName(table)} table has no column ${isName(column) ? shown(column) : column + 1}`,
      `It has ${counted(width, 'column')} and no header.`,
    );
  }
  return { table, column };
}

/** A name that another table's column already has gets `_right`, and then a number until it is free. */
function distinctNames(cells: Cell[], own: ByteText[]): ByteText[] {
  const taken = new Set(own);
  const firstOwner = new Map<ByteText, number>();
  for (const [index, name] of own.entries()) {
    firstOwner.set(name, Math.min(cells[index].table, firstOwner.get(name) ?? Infinity));
  }
  return own.map((name, index) => {
    if (firstOwner.get(name) === cells[index].table) return name;
    let free = `${name}_right`;
    for (let number = 2; taken.has(free); number++) free = `${name}_right${number}`;
    taken.add(free);
    return free;
  });
}

/** Cuts a table down to the columns that the result uses, and renumbers the layout's cells to suit. */
export function project(columns: ResultColumn[], table: number): number[] {
  const cells = columns.flat().filter((cell) => cell.table === table);
  const kept = [...new Set(cells.map((cell) => cell.column))].sort((a, b) => a - b);
  for (const cell of cells) cell.column = kept.indexOf(cell.column);
  return kept;
}
