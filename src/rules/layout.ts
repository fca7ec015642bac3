// Describes how a result row is put together from the fields that were read from each table.
import { BETWEEN_FIELDS } from '../base/escapes.js';
import type { ByteText } from '../base/text.js';
import type { TableShape } from './column-finder.js';
import { NO_NAMES, nameIn, parseColumn, splitQualifier } from './column-items.js';
import { type ColumnRef, isName } from './columns.js';
import { givesLeftAlone, type JoinType } from './join-types.js';
import { type PlanValue, type SourceColumn, sourceColumnsOf } from './plan-values.js';
import { ResultColumns, type Shaping } from './result-columns.js';

/** A range of columns that includes `from` and excludes `to`. */
export type ColumnRange = [from: number, to: number];

/** Stands for the end of a row, however many cells it has. Used as a column number, it means the whole row. */
export const ROW_END = 2 ** 30;

export const wholeRow = (table: number): SourceColumn => ({ table, column: ROW_END });

/**
 * One piece of a result row. `sources` lists fields of one or more tables, and the first whose table has a matching row
 * is written. If none of those tables has one, `filler` is written.
 */
export interface Piece {
  sources: { table: number; field: number }[];
  filler: ByteText;
  /**
   * The texts of --indicator, which are written in place of a field: for a left row alone, for a right row alone, and
   * for a pair.
   */
  marks?: ByteText[];
  /** The separator that is written after this piece of a result row, if it differs from the row's usual delimiter. */
  closer?: string;
}

export interface Layout {
  pieces: Piece[];
  delimiter: string;
  /** For each table in the result, how many fields its rows have. */
  fieldCounts: number[];
  /**
   * Whether each cell of an input row is a field of its own. That is so when the user runs mrjoin's reducer directly,
   * and feeds it tab-separated lines.
   */
  fieldsAreCells?: boolean;
  /** The text to write for a row that is one empty cell, which would otherwise be a blank line. */
  emptyRow?: ByteText;
}

/**
 * Tells whether the given table's row is read as a single field, and is copied whole to the same position in the result
 * row as the table has in the join.
 */
export const isWholePiece = ({ pieces, fieldCounts }: Layout, table: number): boolean =>
  fieldCounts[table] === 1 && pieces[table].sources.length === 1 && pieces[table].sources[0].table === table;

/** Columns that a step has to write next to each other, in one style of quoting. */
export interface Wanted {
  values: PlanValue[];
  spelling: { delimiter: string };
  /** The text for each cell of a table that has no matching row, already quoted or escaped for the output. */
  fill: ByteText;
}

export interface StepShape {
  number: number;
  type: JoinType;
  /** The number of the step's first right table. The tables before it make up the step's left side. */
  firstRight: number;
}

/** A fuzzy join's score is put into the result row as if it were a field of a third table, which has this index. */
export const SCORE_ROW = 2;

const INDICATIONS = ['left', 'right', 'both'];

/**
 * Returns the pieces of a result row that has the wanted fields, and adds to `fields` what each table has to give for
 * them. Neighbouring columns from one table become one field, so that they are copied at once.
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

/**
 * An empty field that starts each row which one step of a chain writes for the next. Without it, the first row's data
 * could be mistaken for a file signature, such as gzip's.
 */
export const CARRIED_ROW_START: Piece = { sources: [], filler: '', closer: BETWEEN_FIELDS };

/** Turns a list of columns into ranges in the same order. Consecutive columns share one range. */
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

/**
 * Returns a layout that writes each table's whole row, or a single null marker for a table that has no matching row.
 */
export const wholeRows = (tableCount: number, marker: ByteText): Piece[] =>
  Array.from({ length: tableCount }, (_, table) => ({ sources: [{ table, field: 0 }], filler: marker }));

/** Parses an item that names a table by its place, such as `left.2`, `right.name` or `3.1`. */
export function parseQualified(item: ColumnRef): { table: number; column: ColumnRef } | undefined {
  const qualified = isName(item) ? splitQualifier(item, NO_NAMES) : undefined;
  return qualified && { table: qualified.tables[0], column: parseColumn(qualified.rest) };
}

export const selectsByName = (select: ColumnRef[] = []): boolean => select.some((item) => nameIn(item, NO_NAMES));

/**
 * Returns the width to assume for a table with no rows and no header. It is 1, or enough for the columns that --select
 * and --coalesce refer to.
 */
export function widthOfEmptyTable(table: number, key: number[], { select = [], coalesce }: Shaping): number {
  const selected = select
    .map(parseQualified)
    .flatMap((cell) => (cell?.table === table && !isName(cell.column) ? [cell.column] : []));
  return Math.max(0, ...selected, ...(coalesce ? key : [])) + 1;
}

/**
 * Plans the result's columns for the case where the user runs mrjoin's reducer directly. Each result column is a list
 * of input columns, and is written from the first one whose table has a matching row.
 */
export function planColumns([left, ...rights]: TableShape[], shaping: Shaping): { columns: SourceColumn[][] } {
  const columns = new ResultColumns(left);
  columns.join(rights, 'full', shaping);
  return { columns: columns.shaped(shaping).values.map(sourceColumnsOf) };
}
