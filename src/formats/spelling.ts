// A scanner spells each cell as its output will have it, so that a join only puts bytes end to end.
import { escapeCell, escapeText } from '../base/escapes.js';
import type { ByteText } from '../base/text.js';

/**
 * `csv` quotes the cells that need it. `literal` writes a line break as `\n`, and needs no quotes but in TSV, for a cell that
 * would seem to have them. `cells` is no file's
 * own: plain values between tabs, for whatever takes a row apart again.
 */
export interface Spelling {
  style: 'csv' | 'literal' | 'cells';
  delimiter: string;
  /** With `literal`: the writer will double backslashes, so a cell from TSV may not keep its own escapes. */
  doublesBackslashes?: boolean;
  /** With `cells`: a scanner that has a value's JSON may give that, after JSON_MARK, in place of its text. */
  takesJson?: boolean;
}

export const CELLS: Spelling = { style: 'cells', delimiter: '\t' };

export const CELLS_OR_JSON: Spelling = { ...CELLS, takesJson: true };

/** It lets the values of one column differ in type, and spares a string being unescaped and escaped again. */
export const JSON_MARK = '\x10J';

const LETTERS: Record<string, string> = { '\t': 't', '\n': 'n', '\r': 'r' };

export const seemsQuoted = (text: ByteText): boolean => text.length > 1 && text[0] === '"' && text.endsWith('"');

const inQuotes = (text: ByteText): ByteText => `"${text.replaceAll('"', '""')}"`;

/** Spells the inside of a cell of TSV. Its tabs and line breaks get their backslashes from the writer. */
export const inTsv = (text: ByteText): ByteText =>
  text.replace(/[\x10\x11\t\n\r]/g, (sign) => (sign in LETTERS ? `\x10${LETTERS[sign]}` : escapeText(sign)));

/** Undefined if the cell holds a separator that the spelling has no way to write. */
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
