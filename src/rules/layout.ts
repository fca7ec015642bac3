// How a result row is put together from the fields of rows in flight.
import { BETWEEN_FIELDS } from '../base/escapes.js';
import type { ByteText } from '../base/text.js';
import type { TableShape } from './column-finder.js';
import { NO_NAMES, nameIn, parseColumn, splitQualifier } from './column-items.js';
import { type ColumnRef, isName } from './columns.js';
import { givesLeftAlone, type JoinType } from './join-types.js';
import { type PlanValue, type SourceColumn, sourceColumnsOf } from './plan-values.js';
import { ResultColumns, type Shaping } from './result-columns.js';

/** From a column up to, but not including, another. */
export type ColumnRange = [from: number, to: number];

/** As a range's end: however many cells the row has. As a column: all of them. */
export const ROW_END = 2 ** 30;

export const wholeRow = (table: number): SourceColumn => ({ table, column: ROW_END });

/** A stretch of a result row: a field of the first of these tables that has a row, or else the filler. */
export interface Piece {
  sources: { table: number; field: number }[];
  filler: ByteText;
  /** In place of a field: what to write if only the left table has a row, if only the right, and if both. */
  marks?: ByteText[];
  /** What follows it, if that is not the layout's delimiter. */
  closer?: string;
}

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

/** Whether the table's row is one field, which is the piece of the same number. */
export const isWholePiece = ({ pieces, fieldCounts }: Layout, table: number): boolean =>
  fieldCounts[table] === 1 && pieces[table].sources.length === 1 && pieces[table].sources[0].table === table;

/** Values that a step has to give side by side. */
export interface Wanted {
  values: PlanValue[];
  spelling: { delimiter: string };
  /** What stands for each cell of a missing row, already spelled. */
  fill: ByteText;
}

export interface StepShape {
  number: number;
  type: JoinType;
  /** The number of its first right table. Those before it are its left side. */
  firstRight: number;
}

/** A fuzzy join's score comes from a row of its own, whose number follows those of the two tables. */
export const SCORE_ROW = 2;

const INDICATIONS = ['left', 'right', 'both'];

/**
 * The pieces that give the wanted fields, and adds to `fields` those that each input has to give for them. Neighbours
 * from one input make one field, so that they are copied at once.
 */
export function layOut<Field extends Wanted>(wanted: Field[], step: StepShape, fields: Field[][]): Piece[] {
  const inputOf = (value: PlanValue): number | undefined => {
    if (value === 'indicator') return undefined;
    if ('inputs' in value) return 0;
    if ('values' in value) return value.step < step.number ? 0 : undefined;
    if ('isScore' in value && value.table === step.firstRight) return SCORE_ROW;
    return Math.max(0, value.table - step.firstRight + 1);
  };
  return wanted.flatMap((field) => {
    const { values, spelling, fill } = field;
    const ask = (table: number, value: PlanValue) => ({
      table,
      field: fields[table].push({ ...field, values: [value] }) - 1,
    });
    const pieces: Piece[] = [];
    for (const [index, value] of values.entries()) {
      const input = inputOf(value);
      const last = pieces[pieces.length - 1];
      if (input !== undefined && index > 0 && inputOf(values[index - 1]) === input) {
        fields[input][last.sources[0].field].values.push(value);
        last.filler += spelling.delimiter + fill;
      } else if (value === 'indicator') {
        pieces.push({ ...indicatorOf(step.type), closer: spelling.delimiter });
      } else {
        const merged = input === undefined && 'values' in value ? value.values : [];
        const sources = input === undefined ? merged.map((own, table) => ask(table, own)) : [ask(input, value)];
        pieces.push({ sources, filler: fill, closer: spelling.delimiter });
      }
    }
    pieces[pieces.length - 1].closer = BETWEEN_FIELDS;
    return pieces;
  });
}

export const indicatorOf = (type: JoinType): Piece =>
  givesLeftAlone(type)
    ? { sources: [], filler: INDICATIONS[type === 'anti' ? 0 : 2] }
    : { sources: [], filler: '', marks: INDICATIONS };

/** A row for a later step starts with this, so that nothing takes its first bytes for a file's signature. */
export const CARRIED_ROW_START: Piece = { sources: [], filler: '', closer: BETWEEN_FIELDS };

/** Columns in this order, with neighbours in one range. */
export function rangesOf(columns: number[]): ColumnRange[] {
  const ranges: ColumnRange[] = [];
  for (const column of columns) {
    const last = ranges.at(-1);
    if (column === ROW_END) ranges.push([0, ROW_END]);
    else if (last?.[1] === column) last[1]++;
    else ranges.push([column, column + 1]);
  }
  return ranges;
}

/** Each table's whole row, or one marker where it has none. */
export const wholeRows = (tableCount: number, marker: ByteText): Piece[] =>
  Array.from({ length: tableCount }, (_, table) => ({ sources: [{ table, field: 0 }], filler: marker }));

/** Reads `left.2`, `right.name` or `3.1`. */
export function parseQualified(item: ColumnRef): { table: number; column: ColumnRef } | undefined {
  const qualified = isName(item) ? splitQualifier(item, NO_NAMES) : undefined;
  return qualified && { table: qualified.tables[0], column: parseColumn(qualified.rest) };
}

export const selectsByName = (select: ColumnRef[] = []): boolean => select.some((item) => nameIn(item, NO_NAMES));

/** A table with no rows and no header has one column, or as many as the options speak of. */
export function widthOfEmptyTable(table: number, key: number[], { select = [], coalesce }: Shaping): number {
  const selected = select
    .map(parseQualified)
    .flatMap((cell) => (cell?.table === table && !isName(cell.column) ? [cell.column] : []));
  return Math.max(0, ...selected, ...(coalesce ? key : [])) + 1;
}

/** For a reducer run by hand: each column of the result, as the cells that it is the first of. */
export function planColumns([left, ...rights]: TableShape[], shaping: Shaping): { columns: SourceColumn[][] } {
  const columns = new ResultColumns(left);
  columns.join(rights, 'full', shaping);
  return { columns: columns.shaped(shaping).values.map(sourceColumnsOf) };
}
