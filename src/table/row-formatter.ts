import { ByteBuffer } from '../join/byte-buffer.js';
import { CR, LF, QUOTE, TAB } from '../join/bytes.js';
import { ESCAPE, ESCAPED } from '../join/escapes.js';

/** How tab-separated output writes what a CSV cell held, by the escape's digit. */
const TSV_SPELLINGS = ['\x10', '\\t', '\\n', '\\r'];

/**
 * Turns whole rows from the inner form into the output's format. It works on bytes because rows arrive as bytes:
 * making a string of each cell for a CSV library takes longer than all the rest of a join.
 */
export class RowFormatter {
  private readonly out = new ByteBuffer();
  /** Marks the bytes that end a cell or put it in quotes. */
  private readonly special = new Uint8Array(256);

  /** A null delimiter leaves rows in the inner form. */
  constructor(
    private readonly delimiter: string | null,
    private readonly escaped: boolean,
  ) {
    for (const byte of [TAB, LF, QUOTE, delimiter?.charCodeAt(0) ?? TAB]) this.special[byte] = 1;
    if (escaped) this.special[ESCAPE] = 1;
  }

  /** The result is valid until the next call. */
  format(rows: Buffer): Buffer {
    if (this.delimiter === null) return rows;
    if (this.delimiter !== '\t') return this.toCsv(rows, this.delimiter.charCodeAt(0));
    if (!this.escaped || !rows.includes(ESCAPE)) return rows;
    const text = rows.toString('latin1').replace(/\x10([0-3])/g, (_, digit: string) => TSV_SPELLINGS[Number(digit)]);
    return Buffer.from(text, 'latin1');
  }

  private toCsv(rows: Uint8Array, delimiter: number): Buffer {
    const { out, special } = this;
    // The worst case is a row that is one empty cell, which becomes "" and its line end.
    out.reserve(3 * rows.length);
    const { bytes } = out;
    let to = 0;
    let rowStart = 0;
    for (let from = 0; from < rows.length; from++) {
      const cellStart = to;
      let byte = rows[from];
      for (; special[byte] === 0; byte = rows[++from]) bytes[to++] = byte;
      if ((byte !== TAB && byte !== LF) || (byte === LF && to === rowStart)) {
        for (let at = to++; at > cellStart; at--) bytes[at] = bytes[at - 1];
        bytes[cellStart] = QUOTE;
        let needsQuotes = byte === LF;
        for (; byte !== TAB && byte !== LF; byte = rows[++from]) {
          if (byte === ESCAPE && this.escaped) byte = ESCAPED.charCodeAt(rows[++from] - 0x30);
          if (byte === QUOTE) bytes[to++] = QUOTE;
          needsQuotes ||= byte === QUOTE || byte === delimiter || byte === LF || byte === CR;
          bytes[to++] = byte;
        }
        if (needsQuotes) bytes[to++] = QUOTE;
        else bytes.copyWithin(cellStart, cellStart + 1, to--);
      }
      bytes[to++] = byte === TAB ? delimiter : LF;
      if (byte === LF) rowStart = to;
    }
    out.length = to;
    return out.take();
  }
}
