// Which separator a file uses.

import { JoinError, usageError } from '../../base/errors.js';
import { quoted } from '../../base/text.js';
import type { ColumnRef } from '../../rules/columns.js';
import type { Dialect } from './dialect.js';
import { type HeadRow, headRows } from './head.js';
import { afterTitles, dataRows, findHeader, SEPARATOR_LINE } from './header.js';

const NAMES: Record<string, string> = { '\t': 'tab', ',': 'comma', ';': 'semicolon', '|': 'bar', ' ': 'space' };
export const SEPARATORS = ['\t', ',', ';', '|'];

export const delimiterName = (delimiter: string): string => NAMES[delimiter] ?? quoted(delimiter);

export function parseDelimiter(text: string): string {
  const named = Object.keys(NAMES).find((sign) => NAMES[sign] === text.toLowerCase());
  const delimiter = named ?? (text === '\\t' ? '\t' : text);
  if (/^[\x01-\x09\x1c-\x2f:-@[-`{-~]$/.test(delimiter) && delimiter !== '"') return delimiter;
  throw usageError(
    `${quoted(text)} cannot be a delimiter`,
    'Give one ASCII sign other than a quote, or one of tab, comma, semicolon, bar and space.',
  );
}

export const isCsvName = (name: string): boolean => /\.csv(\.gz)?$/i.test(name);

export interface Evidence {
  file: string;
  head: Buffer;
  dialect: Dialect;
  key: ColumnRef[];
  /** An edge list may be separated by spaces. */
  edges: boolean;
}

export function declaredDelimiter({ head, dialect }: Evidence): string | undefined {
  const [first] = headRows(head, { ...dialect, delimiter: '\t' });
  return SEPARATOR_LINE.exec(first?.text ?? '')?.[1];
}

export const usualDelimiter = (file: string): string => (isCsvName(file) ? ',' : '\t');

const spacesIfAllowed = ({ edges, head }: Evidence): string[] => (edges && !head.includes('\t') ? [' '] : []);

/** The separator under which the earliest line has the key's names; of several, the one that makes most cells. */
export function delimiterByNames(evidence: Evidence): string | undefined {
  const { file, head, dialect, key } = evidence;
  const found = [...new Set([usualDelimiter(file), ...SEPARATORS, ...spacesIfAllowed(evidence)])].flatMap(
    (delimiter) => {
      const header = findHeader(head, { ...dialect, delimiter }, key);
      return header ? [{ delimiter, header }] : [];
    },
  );
  found.sort((a, b) => a.header.line - b.header.line || b.header.cells.length - a.header.cells.length);
  return found[0]?.delimiter;
}

/** With no names to go by: the usual separator for the file's name, unless its rows plainly use another. */
export function delimiterByShape(evidence: Evidence): string {
  const { file, head, dialect, key } = evidence;
  const usual = usualDelimiter(file);
  const rowsUnder = (delimiter: string): HeadRow[] => dataRows(head, { ...dialect, delimiter });
  const rows = rowsUnder(usual);
  const oneColumn = rows.every((row) => row.cells.length === 1);
  if (!oneColumn && usual === '\t') return usual;

  const others = SEPARATORS.filter((other) => other !== usual && head.includes(other) && isEven(rowsUnder(other)));
  if (others.length === 0) return usual === ',' ? usual : (spacesIfAllowed(evidence)[0] ?? usual);
  if (!oneColumn) {
    // Semicolons with decimal commas: under the comma, the key would be torn out of the middle of a row.
    const column = typeof key[0] === 'number' ? key[0] : 0;
    const torn = afterTitles(rows).every(({ cells }) => (cells[column] ?? others[0]).includes(others[0]));
    if (isEven(rows) && !torn) return usual;
    if (isEven(rows)) throw ambiguous(file, [usual, ...others]);
  }
  const nameLeavesNoDoubt = usual === ',' || (others[0] === '|' && /\.psv(\.gz)?$/i.test(file));
  if (others.length === 1 && nameLeavesNoDoubt) return others[0];
  throw ambiguous(file, [...others, spacesIfAllowed(evidence)[0] ?? usual]);
}

/** Every row has the same number of cells, and more than one. */
function isEven(all: HeadRow[]): boolean {
  const rows = afterTitles(all);
  const titles = all.length - rows.length;
  const width = rows[0]?.cells.length ?? 0;
  return width > 1 && rows.length >= Math.min(titles + 1, 2) && rows.every((row) => row.cells.length === width);
}

function ambiguous(file: string, candidates: string[]): JoinError {
  const [likely, ...rest] = candidates;
  const option = (delimiter: string): string => `-d ${/[\t ]/.test(delimiter) ? NAMES[delimiter] : `'${delimiter}'`}`;
  return new JoinError(
    'BAD_FILE',
    `the separator is unclear: every row holds the same number of ${NAMES[likely]}s`,
    `Give ${option(likely)} if they separate the columns, or else ${rest.map(option).join(' or ')}. ` +
      'For one table, use --left-delimiter or --right-delimiter.',
    { file },
  );
}
