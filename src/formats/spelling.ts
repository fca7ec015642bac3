// A scanner spells each cell as its output will have it, so that a join only puts bytes end to end.
import { escapeCell, escapeText } from '../base/escapes.js';
import type { ByteText } from '../base/text.js';

/**
 * `csv` quotes the cells that need it. `literal` has no quotes, and writes a line break as `\n`. `cells` is no file's
 * own: plain values between tabs, for whatever takes a row apart again.
 */
export interface Spelling {
  style: 'csv' | 'literal' | 'cells';
  delimiter: string;
  /** With `cells`: a scanner that has a value's JSON may give that, after JSON_MARK, in place of its text. */
  takesJson?: boolean;
}

export const CELLS: Spelling = { style: 'cells', delimiter: '\t' };

export const CELLS_OR_JSON: Spelling = { ...CELLS, takesJson: true };

/** It lets the values of one column differ in type, and spares a string being unescaped and escaped again. */
export const JSON_MARK = '\x10J';

const BACKSLASHED: Record<string, string> = { '\t': '\\t', '\n': '\\n', '\r': '\\r' };

/** Undefined if the cell holds a separator that the spelling has no way to write. */
export function spellCell(text: ByteText, { style, delimiter }: Spelling): ByteText | undefined {
  if (style === 'cells') return escapeCell(text);
  if (style === 'csv') {
    const needsQuotes = /["\r\n]/.test(text) || text.includes(delimiter);
    return escapeText(needsQuotes ? `"${text.replaceAll('"', '""')}"` : text);
  }
  const spelled = text.replace(delimiter === '\t' ? /[\t\n\r]/g : /[\n\r]/g, (sign) => BACKSLASHED[sign]);
  return spelled.includes(delimiter) ? undefined : escapeText(spelled);
}

export const unspellableFault = ({ delimiter }: Spelling) => ({
  reason: `a cell holds ${JSON.stringify(delimiter)}, which the output has as its separator and has no quotes for`,
  remedy: 'Give --output-format csv or tsv.',
});
