// Works out which separator a file uses.
//
// A `sep=` line decides at once. Otherwise the file's first rows are read under each likely separator. The winner is
// the one that gives the expected number of columns, or finds the key's names in a header, or gives all rows the same
// width. A wrong guess would silently give wrong rows, so a file that stays ambiguous is refused.

import { JoinError, usageError } from '../../base/errors.js';
import { quoted } from '../../base/text.js';
import { type ColumnRef, isName } from '../../rules/columns.js';
import { withoutCodec } from '../../storage/codecs.js';
import type { Dialect } from './dialect.js';
import { findHeader } from './find-header.js';
import {
  afterTitles,
  commonWidth,
  dataRows,
  filledCells,
  type HeadRow,
  headRows,
  isEven,
  median,
  SEPARATOR_LINE,
} from './head-rows.js';

const HIVE = '\x01';
const NAMES: Record<string, string> = {
  '\t': 'tab',
  ',': 'comma',
  ';': 'semicolon',
  '|': 'bar',
  ' ': 'space',
  [HIVE]: '\\001',
};
const SEPARATORS = ['\t', ',', ';', '|', HIVE];

export const delimiterName = (delimiter: string): string => NAMES[delimiter] ?? quoted(delimiter);

export function parseDelimiter(text: string): string {
  const named = Object.keys(NAMES).find((sign) => NAMES[sign] === text.toLowerCase());
  const delimiter = named ?? unescaped(text);
  if (/^[\x01-\x09\x1c-\x2f:-@[-`{-~]$/.test(delimiter) && delimiter !== '"') return delimiter;
  throw usageError(
    `${quoted(text)} cannot be a delimiter`,
    "Give one ASCII symbol other than a quote, or one of tab, comma, semicolon, bar, space and '\\001'.",
  );
}

/** Decodes `\t`, and a character's code as Hive, Spark and shells spell it: `\001`, `\u0001` or `\x01`. */
function unescaped(text: string): string {
  const [, octal, hex] = /^\\(?:([0-7]{3})|(?:x|u00)([\da-f]{2}))$/i.exec(text) ?? [];
  if (octal ?? hex) return String.fromCharCode(octal ? Number.parseInt(octal, 8) : Number.parseInt(hex, 16));
  return text === '\\t' ? '\t' : text;
}

const hasEnding = (name: string, ending: string): boolean => withoutCodec(name).toLowerCase().endsWith(ending);

const isCsvName = (name: string): boolean => hasEnding(name, '.csv');

/**
 * Says whether a file is named like a TPC-H table. The generator puts part numbers after the ending, as in `a.tbl.1`.
 */
export const isTblName = (name: string): boolean => hasEnding(name.replace(/\.\d+(?=(\.\w+)?$)/, ''), '.tbl');

export const usualDelimiter = (file: string): string => (isCsvName(file) ? ',' : isTblName(file) ? '|' : '\t');

export interface Evidence {
  file: string;
  head: Buffer;
  /** The dialect that the options give, with the usual separator for the file's name. */
  dialect: Dialect;
  key: ColumnRef[];
  /** The table's number of columns, if its names were given. */
  width?: number;
  /** Whether the table is a self-join's list of edges, which may be separated by spaces. */
  edges: boolean;
}

/**
 * Returns a dialect with another separator. Under Hive's separator quotes are ordinary characters, as Hive quotes
 * nothing.
 */
export const withDelimiter = (dialect: Dialect, delimiter: string): Dialect => ({
  ...dialect,
  delimiter,
  quoting: dialect.quoting ?? (delimiter === HIVE ? 'none' : undefined),
});

const rowsUnder = ({ head, dialect }: Evidence, delimiter: string): HeadRow[] =>
  dataRows(head, withDelimiter(dialect, delimiter));

/** Lists the separators to try: the usual one for the file's name, and any others that occur in its first lines. */
const candidates = ({ file, head }: Evidence): string[] => [
  ...new Set([usualDelimiter(file), ...SEPARATORS.filter((sign) => head.includes(sign))]),
];

export function findDelimiter(evidence: Evidence): string {
  const { key, width } = evidence;
  const certain = declaredDelimiter(evidence) ?? spaceOfR(evidence);
  if (certain) return certain;
  if (width !== undefined) return delimiterByWidth(evidence) ?? delimiterByShape(evidence);
  return key.some(isName) ? (delimiterByNames(evidence) ?? widestDelimiter(evidence)) : delimiterByShape(evidence);
}

function declaredDelimiter({ head, dialect }: Evidence): string | undefined {
  const [first] = headRows(head, { ...dialect, delimiter: '\t' });
  return SEPARATOR_LINE.exec(first?.text ?? '')?.[1];
}

/** Returns a space if the first line is quoted names between spaces, as R's `write.table` writes them. */
function spaceOfR({ head, dialect }: Evidence): string | undefined {
  const [first] = headRows(head, { ...dialect, delimiter: '\t' });
  return first && first.text.length < 1 << 16 && /^"[^"\t]*"( "[^"\t]*")+$/.test(first.text) ? ' ' : undefined;
}

const spacesIfAllowed = ({ edges, head }: Evidence): string[] => (edges && !head.includes('\t') ? [' '] : []);

function delimiterByWidth(evidence: Evidence): string | undefined {
  const { width } = evidence;
  const widthUnder = (sign: string): number => median(rowsUnder(evidence, sign).map(({ cells }) => cells.length));
  const signs = candidates(evidence);
  const fits = signs.filter((sign) => widthUnder(sign) === width);
  if (fits.length === 1 || width === 1) return fits[0];
  return signs.every((sign) => widthUnder(sign) === 1) && widthUnder(' ') === width ? ' ' : undefined;
}

/**
 * Finds the separator under which the earliest line has the key's names. In a tie, the one that makes most cells wins.
 */
function delimiterByNames(evidence: Evidence): string | undefined {
  const { head, dialect, key } = evidence;
  let earliest = Infinity;
  const found = [...candidates(evidence), ...spacesIfAllowed(evidence)].flatMap((delimiter) => {
    const header = findHeader(head, withDelimiter(dialect, delimiter), key, earliest);
    earliest = Math.min(earliest, header?.line ?? Infinity);
    return header ? [{ delimiter, header }] : [];
  });
  found.sort((a, b) => a.header.line - b.header.line || b.header.cells.length - a.header.cells.length);
  if (found.length === 0) checkNoRareDelimiter(evidence);
  return found[0]?.delimiter;
}

/** Throws an error that suggests a rare separator, such as `%`, if the header has the key only under that one. */
function checkNoRareDelimiter(evidence: Evidence): void {
  const { file, head, dialect, key } = evidence;
  const sign = [...'%^~:@#!$&*+=/'].find(
    (own) =>
      head.includes(own) && isEven(rowsUnder(evidence, own)) && findHeader(head, withDelimiter(dialect, own), key),
  );
  if (sign === undefined) return;
  throw new JoinError(
    'BAD_FILE',
    `the header has the key only if ${quoted(sign)} separates the columns`,
    `Give -d '${sign}'. For one table, use --left-delimiter or --right-delimiter.`,
    { file },
  );
}

/**
 * Returns the separator that gives most columns. It is used when no line has the key's names, to list columns in the
 * error.
 */
function widestDelimiter(evidence: Evidence): string {
  const signs = candidates(evidence);
  const widths = signs.map((delimiter) => median(afterTitles(rowsUnder(evidence, delimiter)).map(filledCells)));
  return signs[widths.indexOf(Math.max(...widths))];
}

/** Says whether nearly all rows have the same several cells. A few broken or short rows must not hide a separator. */
const isMostlySplit = (rows: HeadRow[]): boolean => isEven(rows) || (commonWidth(rows) ?? 1) > 1;

/**
 * Chooses a separator without names to go by: the usual one for the file's name, unless the rows plainly use another.
 */
function delimiterByShape(evidence: Evidence): string {
  const { file, head, key } = evidence;
  const [usual, ...present] = candidates(evidence);
  const rows = rowsUnder(evidence, usual);
  if (head.includes(HIVE) && rowsUnder(evidence, HIVE).every(({ cells }) => cells.length > 1)) {
    if (!isEven(rows)) return HIVE;
    throw ambiguous(file, [HIVE, usual]);
  }
  const oneColumn = rows.every((row) => row.cells.length === 1);
  if (!oneColumn && usual === '\t') return usual;
  // Check whether the key's cell always holds another separator, as when a file with semicolons and decimal commas is
  // read by commas.
  const column = typeof key[0] === 'number' ? key[0] : 0;
  const isTorn = (sign: string): boolean =>
    afterTitles(rows).every(({ cells }) => (cells[column] ?? sign).includes(sign));
  // If the usual separator gives even rows and a clean key, it wins without the other separators being tried.
  if (isEven(rows) && !present.some(isTorn)) return usual;

  const splits = oneColumn ? isMostlySplit : isEven;
  // TSV whose quoted cells hold line breaks still counts as TSV here. A later check refuses it and suggests
  // --csv-quotes.
  const isQuotedTsv = (): boolean => isEven(dataRows(head, { ...evidence.dialect, delimiter: '\t', quoting: 'csv' }));
  const others = present.filter((other) => splits(rowsUnder(evidence, other)) || (other === '\t' && isQuotedTsv()));
  if (others.length === 0) return usual === '\t' ? (spacesIfAllowed(evidence)[0] ?? usual) : usual;
  if (isEven(rows) && !isTorn(others[0])) return usual;
  if (isEven(rows)) throw ambiguous(file, [usual, ...others]);
  const nameLeavesNoDoubt = usual !== '\t' || (others[0] === '|' && hasEnding(file, '.psv'));
  if (others.length === 1 && nameLeavesNoDoubt) return others[0];
  throw ambiguous(file, [...others, spacesIfAllowed(evidence)[0] ?? usual]);
}

function ambiguous(file: string, [likely, ...rest]: string[]): JoinError {
  const option = (sign: string): string =>
    `-d ${/[\t ]/.test(sign) ? NAMES[sign] : `'${sign === HIVE ? NAMES[sign] : sign}'`}`;
  return new JoinError(
    'BAD_FILE',
    `the separator is unclear: it may be one of several, though the first rows each hold the same number of ${NAMES[likely]}s`,
    `Give ${option(likely)} if they separate the columns, or else ${rest.map(option).join(' or ')}. ` +
      'For one table, use --left-delimiter or --right-delimiter.',
    { file },
  );
}

/**
 * Returns the real separator of rows that form one column under tabs, if there is one. Programs that read only TSV use
 * it.
 */
export function otherDelimiter(head: Buffer, dialect: Dialect): string | undefined {
  if (commonWidth(dataRows(head, dialect)) !== 1) return undefined;
  return SEPARATORS.find((sign) => head.includes(sign) && isMostlySplit(dataRows(head, withDelimiter(dialect, sign))));
}

/** Refuses a file that has one column under its table's separator, but several under another separator. */
export function checkSameDelimiter(head: Buffer, dialect: Dialect, file: string): void {
  if (!SEPARATORS.some((sign) => sign !== dialect.delimiter && head.includes(sign))) return;
  if (dataRows(head, dialect).some((row) => row.cells.length > 1)) return;
  const evidence = { file, head, dialect, key: [], edges: false };
  const own = declaredDelimiter(evidence) ?? delimiterByShape(evidence);
  if (!rowsUnder(evidence, own).some((row) => row.cells.length > 1)) return;
  throw new JoinError(
    'BAD_FILE',
    `this file's separator is the ${delimiterName(own)}, but the table's first file uses the ${delimiterName(dialect.delimiter)}`,
    'Save every file of a table in one format.',
    { file },
  );
}
