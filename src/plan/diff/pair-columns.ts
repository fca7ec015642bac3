// Pairs the old table's columns with the new one's: by name, or by place if one of the tables has no names.
import { usageError } from '../../base/errors.js';
import { type ByteText, shown } from '../../base/text.js';
import { suggest } from '../../options/suggest.js';
import { type ColumnRef, columnsNamed, isName, listColumns, looseName, resolveColumn } from '../../rules/columns.js';
import { type Comparison, NEW, OLD } from '../../rules/diff/comparison.js';

export interface DiffTable {
  file: string;
  width: number;
  /**
   * The names of the columns. After the first `width` come the paths inside nested columns, such as `user.id`, which
   * may be keys.
   */
  names?: ByteText[];
  /**
   * For each part of the key, the index of its column in this table. A part that is an expression in either table has a
   * negative index instead, which is its position counted from the end of the key, as for `Array.at`.
   */
  key: number[];
  /** For each part of the key, the text of its expression, if it has one. */
  expressions: (ByteText | undefined)[];
  /** The columns from which the key is read or computed. */
  keySources: number[];
}

/** The numbers that one compared column has in the old table and in the new table. */
export type Pair = [old: number, now: number];

export interface PairedColumns extends Pick<Comparison, 'key' | 'rowWidth' | 'leftOut'> {
  /** The columns to compare, in the old table's order, after any computed parts of the key. */
  pairs: Pair[];
  names: ByteText[];
}

/**
 * Returns the columns of each table that a name or number in an option refers to. A number means a column of the old
 * table, unless that table has too few.
 */
export function columnsMeant(ref: ColumnRef, tables: DiffTable[]): number[][] {
  const names = tables.map(({ names, width }) => names?.slice(0, width) ?? []);
  const table = tables.findIndex(({ width }) => !isName(ref) && ref < width);
  const found = names.map((own, index) => (isName(ref) ? columnsNamed(ref, own) : index === table ? [ref] : []));
  if (found.flat().length > 0) return found;
  const numbers = Array.from({ length: Math.max(...tables.map(({ width }) => width)) }, (_, at) => String(at + 1));
  const all = [...new Set(names.flat())];
  if (isName(ref) || all.length === 0) resolveColumn(ref, all.length > 0 ? all : numbers, undefined, suggest);
  throw usageError(`there is no column ${Number(ref) + 1}`, listColumns(names[OLD]));
}

export function pairColumns(tables: DiffTable[], ignoredRefs: ColumnRef[]): PairedColumns {
  const [old, now] = tables;
  const nameIn = (table: number, column: number): ByteText =>
    (column < 0 ? tables[table].expressions.at(column) : tables[table].names?.[column]) ?? String(column + 1);
  const nameOf = (pair: Pair): ByteText => (old.names ? nameIn(OLD, pair[OLD]) : nameIn(NEW, pair[NEW]));

  const keyPairs = old.key.map((column, part): Pair => [column, now.key[part]]);
  const free = tables.map(
    ({ width, key }) => new Set([...Array(width).keys()].filter((column) => !key.includes(column))),
  );
  const others = old.names && now.names ? pairByName(old.names, now.names, free) : pairByPlace(free);

  const ignored = [new Set<number>(), new Set<number>()];
  for (const ref of ignoredRefs)
    for (const [table, columns] of columnsMeant(ref, tables).entries())
      for (const own of columns) ignored[table].add(own);
  const isIgnored = (pair: Pair): boolean => pair.some((column, table) => ignored[table].has(column));
  const ignoredKey = keyPairs.find(isIgnored);
  if (ignoredKey) throw usageError(`--ignore names ${shown(nameOf(ignoredKey))}, which is in the key`, 'Leave it out.');

  const isSame = (a: Pair, b: Pair): boolean => a[OLD] === b[OLD] && a[NEW] === b[NEW];
  const distinctKeys = keyPairs.filter((pair, part) => keyPairs.findIndex((other) => isSame(pair, other)) === part);
  const pairs = [...distinctKeys, ...others.filter((pair) => !isIgnored(pair))].sort((a, b) => a[OLD] - b[OLD]);
  if (pairs.length === 0) throw noSharedColumn(tables, others.length > 0);
  const alone = (table: number, areIgnored: boolean): ByteText[] =>
    [...free[table]]
      .filter((column) => ignored[table].has(column) === areIgnored && !tables[table].keySources.includes(column))
      .map((own) => nameIn(table, own));
  return {
    pairs,
    names: pairs.map(nameOf),
    key: distinctKeys.map((pair) => pairs.indexOf(pair)),
    rowWidth: pairs.filter(([column]) => column < old.width).length || pairs.length,
    leftOut: {
      onlyInOld: alone(OLD, false),
      onlyInNew: alone(NEW, false),
      ignored: [...others.filter(isIgnored).map(nameOf), ...alone(OLD, true), ...alone(NEW, true)],
    },
  };
}

/**
 * Pairs equal names first, and then those that differ only in letter case or outer spaces. Columns that share a name
 * are paired in their order. The paired columns are taken out of `free`.
 */
function pairByName(oldNames: ByteText[], newNames: ByteText[], free: Set<number>[]): Pair[] {
  const pairs: Pair[] = [];
  for (const compared of [(name: ByteText) => name, looseName]) {
    const byName = new Map<ByteText, number[]>();
    for (const column of free[NEW]) {
      const name = compared(newNames[column]);
      byName.set(name, [...(byName.get(name) ?? []), column]);
    }
    for (const column of free[OLD]) {
      const partner = byName.get(compared(oldNames[column]))?.shift();
      if (partner !== undefined) pairs.push(taken([column, partner], free));
    }
  }
  return pairs;
}

/**
 * Pairs the old and the new table's non-key columns by position, and removes them from `free`, the unpaired columns.
 */
function pairByPlace(free: Set<number>[]): Pair[] {
  const [old, now] = free.map((columns) => [...columns]);
  return old.slice(0, now.length).map((column, place) => taken([column, now[place]], free));
}

function taken(pair: Pair, free: Set<number>[]): Pair {
  for (const [table, column] of pair.entries()) free[table].delete(column);
  return pair;
}

function noSharedColumn([old, now]: DiffTable[], areIgnored: boolean) {
  if (areIgnored) return usageError('--ignore leaves no column to compare', 'Ignore fewer columns.');
  return usageError(
    `${old.file} and ${now.file} have no column of the same name`,
    "To compare them by place, give --no-header, and --skip 1 if they have header lines. Or name one table's columns as the other's, with --right-names.",
  );
}
