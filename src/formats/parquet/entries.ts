// Turns a column's values into the entries of its leaves: finds the nulls, takes out the escapes, and takes lists, maps
// and structs apart.
import { isUtf8 } from 'node:buffer';
import { JoinError } from '../../base/errors.js';
import { shown } from '../../base/text.js';
import type { Workspace } from './allocator.js';
import { CELL_BYTES } from './codes.js';
import { GIVE_ENCODING } from './output-schema.js';
import type { StoredColumn } from './schema.js';
import { Shredder } from './shredder.js';

/** A column's values, as a list of cells in the WebAssembly's memory. */
export interface Values {
  cells: number;
  count: number;
  /**
   * The form of the values. Text is in the internal tab-separated `cells` format, and its escapes are taken out in
   * place. Stored values are plain values of the leaf's physical type, and have no nulls. Booleans and nested columns
   * always come as text.
   */
  form: 'text' | 'stored';
  areDistinct?: boolean;
  /** False if these cells of text are known to have no nulls and no escapes. */
  hasEscapes?: boolean;
  /** True if the strings are known to be UTF-8. */
  isUtf8?: boolean;
}

/**
 * A list of 32-bit indexes, called picks. Each row has the index of its value among some `Values`, or -1 for a null.
 */
export interface Picks {
  list: number;
  count: number;
  /** False if it is known that no row is null. A null row has the index -1. */
  hasNulls?: boolean;
}

/**
 * The entries of one leaf column, as lists in the WebAssembly's memory. An address of zero means that a list is absent.
 */
export interface Entries {
  count: number;
  /** The number of entries that are not null. */
  present: number;
  /**
   * The addresses of the repetition and definition levels, a byte each. There are no definition levels if all entries
   * have a value, or all rows are null.
   */
  repeats: number;
  levels: number;
  values: Values;
  /**
   * The address of a list with the index in `values` of each non-null entry. If it is zero, the values are in order.
   */
  picks: number;
}

/** Returns the entries of each of the column's leaves. */
export function entriesOf(space: Workspace, column: StoredColumn, values: Values, picks?: Picks): Entries[] {
  const rows = withoutNulls(space, values, picks);
  const all = column.parts.length === 0 ? [rows] : shredded(space, column, rows);
  if (values.isUtf8) return all;
  for (const [index, { type }] of column.leaves.entries()) {
    if (type.kind === 'string' || type.kind === 'json') checkUtf8(space, column, all[index]);
  }
  return all;
}

function withoutNulls(space: Workspace, values: Values, given?: Picks): Entries {
  const { wasm } = space.instance;
  const { cells, form, hasEscapes = form === 'text' } = values;
  const { count } = given ?? values;
  if (!hasEscapes && (!given || given.hasNulls === false))
    return { count, present: count, repeats: 0, levels: 0, values, picks: given?.list ?? 0 };
  const levels = space.allocate(count);
  const picks = given ? space.allocate(4 * count) : 0;
  const present = given
    ? wasm.dropNullPicks(hasEscapes ? cells : 0, given.list, count, levels, picks)
    : wasm.dropNulls(cells, count, levels);
  const own = given ? values : { cells, count: present, form };
  if (hasEscapes && present > 0) wasm.unescapeCells(cells, own.count);
  return { count, present, repeats: 0, levels: present % count === 0 ? 0 : levels, values: own, picks };
}

/** Returns the address of a list with the cells of `count` non-null entries, starting with the one numbered `from`. */
export function cellsOf(space: Workspace, { values, picks, present }: Entries, from = 0, count = present): number {
  if (!picks) return values.cells + from * CELL_BYTES;
  const cells = space.allocate(count * CELL_BYTES);
  space.instance.wasm.pickCells(values.cells, picks + 4 * from, count, cells);
  return cells;
}

function shredded(space: Workspace, column: StoredColumn, rows: Entries): Entries[] {
  const { instance } = space;
  const shredder = new Shredder(column);
  const texts = cellsOf(space, rows);
  for (let row = 0, cell = 0; row < rows.count; row++) {
    const isNull = rows.levels ? instance.bytes[rows.levels + row] === 0 : rows.present === 0;
    shredder.addRow(isNull ? 'null' : instance.text(texts, cell++));
  }
  return [...shredder.entries].map(([leaf, { texts, repeats, levels }]) => {
    const cells = space.allocate(texts.length * CELL_BYTES);
    space.area().holdTexts(texts, cells);
    return {
      count: levels.length,
      present: texts.length,
      repeats: leaf.repeat > 0 ? space.area().hold(Buffer.from(repeats)) : 0,
      levels: space.area().hold(Buffer.from(levels)),
      values: { cells, count: texts.length, form: 'text' },
      picks: 0,
    };
  });
}

function checkUtf8(space: Workspace, { name }: StoredColumn, entries: Entries): void {
  const { instance } = space;
  const cells = cellsOf(space, entries);
  for (let cell = 0; cell < entries.present; cell++) {
    const [start, length] = instance.cell(cells, cell);
    if (isUtf8(instance.bytes.subarray(start, start + length))) continue;
    const reason = `column ${shown(name)} has ${shown(instance.text(cells, cell))}, which is not UTF-8, as Parquet's text must be`;
    throw new JoinError('BAD_ROW', reason, GIVE_ENCODING);
  }
}
