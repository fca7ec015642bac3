import { type DSV, dsvFormat } from 'd3-dsv';
import type { ByteBuffer } from '../../base/byte-buffer.js';
import { CR, LF, TAB } from '../../base/bytes.js';
import { ESCAPE, ESCAPED } from '../../base/escapes.js';
import type { ByteText } from '../../base/text.js';

const formats: Record<string, DSV> = {};

function formatOf(delimiter: string): DSV {
  formats[delimiter] ??= dsvFormat(delimiter);
  return formats[delimiter];
}

export const csvCells = (row: ByteText, delimiter: string): ByteText[] => formatOf(delimiter).parseRows(row)[0] ?? [];

/** Rewrites whole, well-formed CSV rows in the inner form. Blank lines make up for line breaks in cells. */
export function appendCsvRows(text: ByteText, delimiter: string, out: ByteBuffer): void {
  // Every byte may need an escape, and a line break a blank line as well.
  out.reserve(3 * text.length + 1);
  const { bytes } = out;
  formatOf(delimiter).parseRows(text, (cells) => {
    out.length = writeRow(cells, bytes, out.length);
    return null;
  });
}

function writeRow(cells: ByteText[], bytes: Uint8Array, start: number): number {
  let at = start;
  let lineBreaks = 0;
  for (const cell of cells) {
    for (let i = 0; i < cell.length; i++) {
      const byte = cell.charCodeAt(i);
      if (byte > ESCAPE || !ESCAPED.includes(cell[i])) {
        bytes[at++] = byte;
        continue;
      }
      bytes[at++] = ESCAPE;
      bytes[at++] = 0x30 + ESCAPED.indexOf(cell[i]);
      if (byte === CR || (byte === LF && cell[i - 1] !== '\r')) lineBreaks++;
    }
    bytes[at++] = TAB;
  }
  bytes[at - 1] = LF;
  for (; lineBreaks > 0; lineBreaks--) bytes[at++] = LF;
  return at;
}
