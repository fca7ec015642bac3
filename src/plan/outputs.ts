// Decides an output's format, and how its cells are quoted and its nulls are written.
import { JoinError, usageError } from '../base/errors.js';
import { NULL_CELL } from '../base/escapes.js';
import type { ByteText } from '../base/text.js';
import { isTblName } from '../formats/delimited/delimiter.js';
import { type Dialect, dialectOf, isCsv, quotingOf } from '../formats/delimited/dialect.js';
import { type FormatSpec, INNER } from '../formats/format.js';
import { formatOf } from '../formats/formats.js';
import { endingOf, type FormatName, formatNamed, isBinary, isTypedName } from '../formats/registry.js';
import { type Spelling, spellCell, unspellableFault } from '../formats/spelling.js';
import { type ColumnType, STRING } from '../formats/typed/types.js';
import type { Writing } from '../options/common-spec.js';
import type { Spec } from '../options/spec.js';
import { DEFAULT_NULL } from '../rules/keys.js';
import { foldCase } from '../values/text.js';
import type { SniffedTable } from './sniffed.js';

export const nullMarkerOf = (spec: Spec, { delimiter }: Pick<Dialect, 'delimiter'>): ByteText =>
  spec.nullMarker ?? (isCsv(delimiter) ? '' : DEFAULT_NULL);

const namesBars = (path: string): boolean => isTblName(path) || endingOf(path) === 'psv';

/**
 * Returns the dialect of a text output. If neither an option nor the path names a format, the output has the separator
 * of the table that it comes from.
 */
function outputDialect({ dialect }: SniffedTable, path: string, named?: FormatName): Dialect {
  if (named === 'csv') return dialectOf(',');
  if (named === 'tsv') return dialectOf('\t');
  const delimiter = namesBars(path) ? '|' : dialect.delimiter;
  if (!isCsv(delimiter)) return dialectOf('\t');
  return { ...dialectOf(delimiter), quoting: delimiter === dialect.delimiter ? quotingOf(dialect) : 'csv' };
}

/** The format and the style of quoting of an output, which are decided before its columns are known. */
export interface OutputPlan {
  /** Whether the format has types. All rows must then have the same named columns, even if no table has a header. */
  isTyped: boolean;
  /** Whether column names that differ only in letter case count as the same name, as they do in Spark. */
  ignoresCase: boolean;
  spelling: Spelling;
  /** The text that stands for a null in the output, before any quoting or escaping. */
  nullMarker: ByteText;
  /** Returns the text for a missing cell, quoted or escaped for the output: that of --fill, or else the null marker. */
  filler(fill?: ByteText): ByteText;
  /** Returns the output's format for these columns. CSV and TSV ignore the names and the types. */
  format(names?: ByteText[], types?: (ColumnType | undefined)[]): FormatSpec;
}

/**
 * Plans an output, whose format defaults to that of the table `like`. `writing` has the options that apply only to the
 * main result. With `givesCells`, the rows go to a program that uses the library, in the internal row format.
 */
export function outputOf(
  like: SniffedTable,
  spec: Spec,
  path = '',
  writing: Writing = {},
  givesCells = false,
): OutputPlan {
  const { delimiter, bom } = writing;
  const named = writing.format ?? formatNamed(path);
  // A binary format is written only where it is asked for, and never to a terminal by default.
  const isText = delimiter !== undefined || bom || namesBars(path);
  const own = like.typed?.spec.name;
  const name = named ?? (isBinary(own) || isText || givesCells ? undefined : own);
  const plain = delimiter === undefined ? outputDialect(like, path, name) : dialectOf(delimiter);
  const isTsv = plain.delimiter === '\t' && !isTypedName(name);
  if (writing.escaping && !isTsv)
    throw usageError('--output-escape is for TSV, and the result is not', 'Leave it out.');
  const dialect = isTsv ? { ...plain, ...spec.writing.escaping } : plain;
  const nullMarker = nullMarkerOf(spec, dialect);
  const ignoresCase = isTypedName(name) && !writing.isForCaller;
  const planned = (isTyped: boolean, format: OutputPlan['format']): OutputPlan => {
    const { spelling } = formatOf(format());
    const marker = (): ByteText => (spelling.style === 'cells' ? NULL_CELL : spelledText(nullMarker, spelling));
    const filler = (fill?: ByteText): ByteText => (fill === undefined ? marker() : spelledText(fill, spelling));
    return { isTyped, ignoresCase, spelling, nullMarker, filler, format };
  };
  if (givesCells) return planned(false, () => INNER);
  if (!isTypedName(name)) return planned(false, () => ({ name: 'delimited', dialect, ...(bom && { bom }) }));
  return planned(true, (names = [], types = []) => ({
    name,
    columns: withDistinctNames(names, ignoresCase).map((own, column) => ({ name: own, type: types[column] ?? STRING })),
  }));
}

/** Adds a number to each repeated column name, since a typed format identifies a column only by its name. */
function withDistinctNames(names: ByteText[], ignoresCase: boolean): ByteText[] {
  const compared = (name: ByteText): ByteText => (ignoresCase ? foldCase(name) : name);
  const taken = new Set(names.map(compared));
  const seen = new Set<ByteText>();
  return names.map((name) => {
    const isTaken = (own: ByteText): boolean => seen.has(compared(own)) || (own !== name && taken.has(compared(own)));
    let free = name;
    for (let number = 2; isTaken(free); number++) free = `${name}_${number}`;
    seen.add(compared(free));
    return free;
  });
}

export function spelledText(text: ByteText, spelling: Spelling): ByteText {
  const spelled = spellCell(text, spelling);
  if (spelled === undefined) throw JoinError.from({ code: 'USAGE', ...unspellableFault(spelling) });
  return spelled;
}
