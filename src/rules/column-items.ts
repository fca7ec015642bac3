// What an item of --select, --drop or --on says, before any table has been seen.

import type { ByteText } from '../base/text.js';
import { type ColumnRef, isName, looseName, MOST_COLUMNS } from './columns.js';
import { masked } from './item-syntax.js';

/** What a job's tables may be called before the dot of `NAME.column`. */
export interface TableNames {
  /** By table. */
  names: (ByteText | undefined)[];
  /** With several steps there is no one right table. */
  isChain: boolean;
}

export const NO_NAMES: TableNames = { names: [], isChain: false };

/** From a column to another, both included. Without `last`, to the end. */
export interface ColumnSpan {
  first: number;
  last?: number;
}

export interface Qualified {
  qualifier: ByteText;
  /** The tables that it fits. Only one is no mistake. */
  tables: number[];
  rest: ByteText;
}

/** A file's name up to the first dot, if a command could spell it. */
export function nameOfTable(path: string): string | undefined {
  const name = (path.split('/').findLast(Boolean) ?? '').split('.')[0];
  return /^[^*?[{]+$/.test(name) && path !== '-' ? name : undefined;
}

const BY_PLACE = /^(left|l|right|r|[1-9]\d*)[.:](.+)$/is;

/** Reads `left.2`, `3.name` or `airports.faa`. */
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

/** A part of an item: `2` is a number, and `"2"` a name. */
export function parseColumn(text: ByteText): ColumnRef {
  return unquoted(text) ?? (/^\s*[1-9]\d*\s*$/.test(text) && Number(text) <= MOST_COLUMNS ? Number(text) - 1 : text);
}

/** Reads `*` and `3-5`. */
export function parseSpan(text: ByteText): ColumnSpan | undefined {
  if (/^ *\* *$/.test(text)) return { first: 0 };
  const [, first, last] = /^\s*([1-9]\d*)-([1-9]\d*)\s*$/.exec(text) ?? [];
  return first === undefined ? undefined : { first: Number(first) - 1, last: Number(last) - 1 };
}

/** Reads `price as cost`. */
export function splitRenaming(text: ByteText): { source: ByteText; name: ByteText } | undefined {
  const [, source, name] = /^(.+) as +("(?:[^"]|"")*"|[^"]*[^" ]) *$/is.exec(text) ?? [];
  // The `as` of a cast renames nothing.
  if (source === undefined || masked(text)[source.length] !== ' ') return undefined;
  return { source: source.replace(/^ +| +$/g, ''), name: unquoted(name) ?? name };
}

/** The name that an item takes from some header, if it has one, and the table that it asks for. */
export function nameIn(item: ColumnRef, naming: TableNames): { name: ByteText; table?: number } | undefined {
  if (!isName(item)) return undefined;
  const source = splitRenaming(item)?.source ?? item;
  const qualified = splitQualifier(source, naming);
  const text = qualified?.rest ?? source;
  // An item that was all in quotes has lost them, and digits are then a name.
  const name = text === item ? item : parseColumn(text);
  return isName(name) && !parseSpan(text) ? { name, table: qualified?.tables[0] } : undefined;
}

/** Returns the ways to read `LEFT=RIGHT` that leave an expression's brackets, quotes and comparisons whole. */
export function splitOuterPair(text: ByteText): [ByteText, ByteText][] {
  const outer = masked(text).replace(/\bcase\b.*?\bend\b|[<>!]=/gis, (inner) => '_'.repeat(inner.length));
  return splitPair(text).filter(([left]) => outer[left.length] === '=');
}

/** Every way to read `LEFT=RIGHT`, as a name may hold the sign too. */
export function splitPair(text: ByteText): [ByteText, ByteText][] {
  const signs = [...text.matchAll(/"(?:[^"]|"")*"|==?/g)].filter(([match]) => match[0] === '=');
  return signs
    .map(({ index, 0: sign }): [ByteText, ByteText] => [text.slice(0, index), text.slice(index + sign.length)])
    .filter((pair) => pair.every((part) => part.trim() !== ''));
}
