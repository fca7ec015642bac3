// A spelling is the way in which an output writes its cells: its separator, quotes and escapes. Scanners give each cell
// that spelling as they read it, so that a join only has to put bytes end to end.
import { escapeCell, escapeText } from '../base/escapes.js';
import type { ByteText } from '../base/text.js';

/**
 * The way in which cells are written. The style `csv` quotes the cells that need it. `literal` writes a line break as
 * `\n`, and uses quotes only in TSV, for a cell that would otherwise look quoted. `cells` is internal: plain values
 * between tabs, for code that takes a row apart again.
 */
export interface Spelling {
  style: 'csv' | 'literal' | 'cells';
  delimiter: string;
  /**
   * Whether the writer of unquoted (`literal`) text doubles backslashes, so that a cell from TSV cannot keep its own
   * escapes.
   */
  doublesBackslashes?: boolean;
  /**
   * Whether a scanner may give a value as JSON, after JSON_MARK, instead of as text. Only the `cells` style allows it.
   */
  takesJson?: boolean;
}

export const CELLS: Spelling = { style: 'cells', delimiter: '\t' };

export const CELLS_OR_JSON: Spelling = { ...CELLS, takesJson: true };

/**
 * The prefix of a cell that holds a value as JSON. Such cells let the values of one column differ in type, and save
 * unescaping a string only to escape it again.
 */
export const JSON_MARK = '\x10J';

const LETTERS: Record<string, string> = { '\t': 't', '\n': 'n', '\r': 'r' };

export const seemsQuoted = (text: ByteText): boolean => text.length > 1 && text[0] === '"' && text.endsWith('"');

const inQuotes = (text: ByteText): ByteText => `"${text.replaceAll('"', '""')}"`;

/**
 * Escapes the text of a TSV cell. Its tabs and line breaks become internal escapes, to which the writer adds
 * backslashes.
 */
export const inTsv = (text: ByteText): ByteText =>
  text.replace(/[\x10\x11\t\n\r]/g, (sign) => (sign in LETTERS ? `\x10${LETTERS[sign]}` : escapeText(sign)));

/**
 * Writes a cell with an output's quotes and escapes. Returns undefined if the cell holds the separator and that style
 * cannot protect it.
 */
export function spellCell(text: ByteText, { style, delimiter }: Spelling): ByteText | undefined {
  if (style === 'cells') return escapeCell(text);
  if (style === 'csv') {
    const needsQuotes = /["\r\n]/.test(text) || text.includes(delimiter);
    return escapeText(needsQuotes ? inQuotes(text) : text);
  }
  if (delimiter === '\t') return inTsv(seemsQuoted(text) ? inQuotes(text) : text);
  const spelled = text.replace(/[\n\r]/g, (sign) => `\\${LETTERS[sign]}`);
  return spelled.includes(delimiter) ? undefined : escapeText(spelled);
}

export const unspellableFault = ({ delimiter }: Spelling) => ({
  reason: `a cell holds ${JSON.stringify(delimiter)}, which is the output's separator, and the output has no quotes to protect it`,
  remedy: 'Give --output-format csv or tsv.',
});
