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

/** From a column up to, but not including, another. */
export type ColumnRange = [from: number, to: number];

/** As a range's end: however many cells the row has. */
export const ROW_END = 2 ** 30;

/** A stretch of a result row: a field of the first of these tables that has a row, or else the filler. */
export interface Piece {
  sources: { table: number; field: number }[];
  filler: ByteText;
}

/** How a result row is put together from rows in flight. */
export interface Layout {
  pieces: Piece[];
  delimiter: string;
  /** For each table in the result, how many fields its rows have. */
  fieldCounts: number[];
  /** Each cell of a row is a field, as in the lines that a reducer run by hand gets. */
  fieldsAreCells?: boolean;
  /** What to write for a row that is one empty cell. */
  emptyRow?: ByteText;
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

/**
 * Groups the result's columns into pieces. Neighbours from one table make one field, so that they are copied at once.
 * Returns the pieces, and for each table its fields as ranges of its columns.
 */
export function groupColumns(columns: ResultColumn[], tableCount: number, marker: ByteText, delimiter: string) {
  const fields: ColumnRange[][][] = Array.from({ length: tableCount }, () => []);
  const pieces: Piece[] = [];
  for (const [index, cells] of columns.entries()) {
    const last = pieces.at(-1);
    if (last && cells.length === 1 && columns[index - 1].length === 1 && last.sources[0].table === cells[0].table) {
      const [{ table, column }] = cells;
      const ranges = fields[table][last.sources[0].field];
      const range = ranges[ranges.length - 1];
      if (range[1] === column) range[1]++;
      else ranges.push([column, column + 1]);
      last.filler += delimiter + marker;
    } else {
      const sources = cells.map(({ table, column }) => ({
        table,
        field: fields[table].push([[column, column + 1]]) - 1,
      }));
      pieces.push({ sources, filler: marker });
    }
  }
  return { pieces, fields };
}

/** Columns in this order, with neighbours in one range. */
export const rangesOf = (columns: number[]): ColumnRange[] =>
  groupColumns(
    columns.map((column) => [{ table: 0, column }]),
    1,
    '',
    '',
  ).fields[0][0];

/** Each table's whole row, or one marker where it has none. */
export const wholeRows = (tableCount: number, marker: ByteText): Piece[] =>
  Array.from({ length: tableCount }, (_, table) => ({ sources: [{ table, field: 0 }], filler: marker }));
