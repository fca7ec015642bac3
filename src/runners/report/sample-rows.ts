// Turns the sampled rows of a table, which are still quoted and escaped for a file of unmatched rows, back into cells.
import { NULL_CELL, unescapeCell } from '../../base/escapes.js';
import { type ByteText, fromByteText } from '../../base/text.js';
import { JSON_MARK, type Spelling, seemsQuoted } from '../../formats/spelling.js';
import type { SampleRows } from '../../rules/report.js';
import type { RankedRow } from '../../rules/row-sample.js';

const LONGEST_CELL = 200;

export function sampleRowsOf(sample: RankedRow[], spelling: Spelling, names: ByteText[] = []): SampleRows {
  const rows = sample.map(([row]) => spelledCells(row, spelling).map((cell) => textOf(cell, spelling)));
  const length = Math.max(names.length, ...rows.map((cells) => cells.length));
  const columns = Array.from({ length }, (_, column) => fromByteText(names[column] ?? String(column + 1)));
  return { columns, rows: rows.map((cells) => columns.map((_, column) => cells[column] ?? null)) };
}

function spelledCells(row: ByteText, { style, delimiter }: Spelling): ByteText[] {
  const cells: ByteText[] = [];
  let isInQuotes = false;
  for (const piece of row.split(delimiter)) {
    cells.push(isInQuotes ? cells.pop() + delimiter + piece : piece);
    if (style === 'csv' && piece.split('"').length % 2 === 0) isInQuotes = !isInQuotes;
  }
  return cells;
}

function textOf(cell: ByteText, { style }: Spelling): string | null {
  if (cell === NULL_CELL) return null;
  const text = cell.startsWith(JSON_MARK)
    ? textOfJson(fromByteText(cell.slice(JSON_MARK.length)))
    : fromByteText(unspelled(cell, style));
  return text.length > LONGEST_CELL ? `${text.slice(0, LONGEST_CELL)}…` : text;
}

function unspelled(cell: ByteText, style: Spelling['style']): ByteText {
  const inner = style !== 'cells' && seemsQuoted(cell) ? cell.slice(1, -1).replaceAll('""', '"') : cell;
  // A backslash escape from a TSV file, such as `\t`, is shown as it was written in that file.
  return unescapeCell(inner.replace(/\x10(?:[5b]|(?=[tnr]))/g, '\\'));
}

/**
 * Returns the text of a JSON string, or any other JSON as it is. A string is also left as it is if it is incomplete, as
 * the last cell of a long row may have been truncated.
 */
const textOfJson = (json: string): string => (/^"(?:[^"\\]|\\.)*"$/.test(json) ? JSON.parse(json) : json);
