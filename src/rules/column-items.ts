// Parses the items of --select, --drop and --on, such as `left.id`, `3-5` or `price as cost`, without looking at any
// table.

import type { ByteText } from '../base/text.js';
import { type ColumnRef, isName, looseName, MOST_COLUMNS } from './columns.js';
import { masked } from './item-syntax.js';

/** The names by which options can refer to a job's tables, as `orders` does in `orders.id`. */
export interface TableNames {
  /** The name of each table, if it has a usable one. */
  names: (ByteText | undefined)[];
  /** Whether the job has several steps. If so, `right` does not identify one table. */
  isChain: boolean;
}

export const NO_NAMES: TableNames = { names: [], isChain: false };

/** A range of columns that includes both of its ends. Without `last`, it runs to the last column. */
export interface ColumnSpan {
  first: number;
  last?: number;
}

export interface Qualified {
  qualifier: ByteText;
  /** The tables that the qualifier, such as `left` in `left.id`, could mean. It is valid only if there is just one. */
  tables: number[];
  rest: ByteText;
}

/**
 * Returns a table's default name, which is its file's name up to the first dot. A glob and standard input have none.
 */
export function nameOfTable(path: string): string | undefined {
  const name = (path.split('/').findLast(Boolean) ?? '').split('.')[0];
  return /^[^*?[{]+$/.test(name) && path !== '-' ? name : undefined;
}

const BY_PLACE = /^(left|l|right|r|[1-9]\d*)[.:](.+)$/is;

/** Splits an item such as `left.2`, `3.name` or `airports.faa` into its table and its column. */
export function splitQualifier(item: ByteText, { names, isChain }: TableNames): Qualified | undefined {
  const text = item.replace(/^ +/, '');
  const [, qualifier, rest] = BY_PLACE.exec(text) ?? [];
  const isRight = /^r/i.test(qualifier ?? '');
  const place = isRight ? 1 : /^l/i.test(qualifier) ? 0 : Number(qualifier) - 1;
  const byPlace = qualifier === undefined ? undefined : { qualifier, tables: isRight && isChain ? [] : [place], rest };
  return isChain ? (byName(text, names) ?? byPlace) : (byPlace ?? byName(text, names));
}

function byName(text: ByteText, names: TableNames['names']): Qualified | undefined {
  for (const fold of [(name: ByteText) => name, looseName]) {
    const starts = (name?: ByteText) => name !== undefined && fold(text.slice(0, name.length + 1)) === `${fold(name)}.`;
    const tables = [...names.keys()].filter((table) => starts(names[table]));
    const length = names[tables[0]]?.length ?? 0;
    if (length > 0 && length + 1 < text.length) {
      return { qualifier: text.slice(0, length), tables, rest: text.slice(length + 1) };
    }
  }
  return undefined;
}

const IN_QUOTES = /^\s*"((?:[^"]|"")*)"\s*$/s;

const unquoted = (text: ByteText): ByteText | undefined => IN_QUOTES.exec(text)?.[1].replaceAll('""', '"');

/** Parses a reference to one column. `2` is a column number, and `"2"` is a column name. */
export function parseColumn(text: ByteText): ColumnRef {
  return unquoted(text) ?? (/^\s*[1-9]\d*\s*$/.test(text) && Number(text) <= MOST_COLUMNS ? Number(text) - 1 : text);
}

/** Parses `*`, or a range of columns such as `3-5`. */
export function parseSpan(text: ByteText): ColumnSpan | undefined {
  if (/^ *\* *$/.test(text)) return { first: 0 };
  const [, first, last] = /^\s*([1-9]\d*)-([1-9]\d*)\s*$/.exec(text) ?? [];
  return first === undefined ? undefined : { first: Number(first) - 1, last: Number(last) - 1 };
}

/** Splits an item such as `price as cost` into its source and its new name. */
export function splitRenaming(text: ByteText): { source: ByteText; name: ByteText } | undefined {
  const [, source, name] = /^(.+) as +("(?:[^"]|"")*"|[^"]*[^" ]) *$/is.exec(text) ?? [];
  // An `as` inside brackets or quotes, as in `cast(x as text)`, does not rename the column.
  if (source === undefined || masked(text)[source.length] !== ' ') return undefined;
  return { source: source.replace(/^ +| +$/g, ''), name: unquoted(name) ?? name };
}

/**
 * Returns the column name that an item refers to, and its table if the item names one. Numbers and ranges give
 * undefined.
 */
export function nameIn(item: ColumnRef, naming: TableNames): { name: ByteText; table?: number } | undefined {
  if (!isName(item)) return undefined;
  const source = splitRenaming(item)?.source ?? item;
  const qualified = splitQualifier(source, naming);
  const text = qualified?.rest ?? source;
  // An unqualified item is not parsed again. The option's list parser has already turned column numbers into numbers
  // and removed quotes, so digits that are still text were quoted, and are a column's name.
  const name = text === item ? item : parseColumn(text);
  return isName(name) && !parseSpan(text) ? { name, table: qualified?.tables[0] } : undefined;
}

/** Returns the ways to read `LEFT=RIGHT` that leave an expression's brackets, quotes and comparisons whole. */
export function splitOuterPair(text: ByteText): [ByteText, ByteText][] {
  const outer = masked(text).replace(/\bcase\b.*?\bend\b|[<>!]=/gis, (inner) => '_'.repeat(inner.length));
  return splitPair(text).filter(([left]) => outer[left.length] === '=');
}

/**
 * Returns every way to split `LEFT=RIGHT` in two. There may be several, as a column's name may contain an equals sign.
 */
export function splitPair(text: ByteText): [ByteText, ByteText][] {
  const signs = [...text.matchAll(/"(?:[^"]|"")*"|==?/g)].filter(([match]) => match[0] === '=');
  return signs
    .map(({ index, 0: sign }): [ByteText, ByteText] => [text.slice(0, index), text.slice(index + sign.length)])
    .filter((pair) => pair.every((part) => part.trim() !== ''));
}
