import { ByteBuffer } from '../../base/byte-buffer.js';
import { CR, LF, marksOf, QUOTE, TAB, viewOf } from '../../base/bytes.js';
import { ESCAPE, ESCAPED } from '../../base/escapes.js';

/** How tab-separated output writes what a CSV cell held, by the escape's digit. */
const TSV_SPELLINGS = ['\x10', '\\t', '\\n', '\\r'];

/**
 * Turns whole rows from the inner form into the output's format. It works on bytes because rows arrive as bytes:
 * making a string of each cell for a CSV library takes longer than all the rest of a join.
 */
export class RowFormatter {
  private readonly out = new ByteBuffer();

  /** A null delimiter leaves rows in the inner form. */
  constructor(
    private readonly delimiter: string | null,
    private readonly escaped: boolean,
  ) {}

  /** The result is valid until the next call. */
  format(rows: Buffer): Buffer {
    if (this.delimiter === null) return rows;
    if (this.delimiter !== '\t') return this.toCsv(rows, this.delimiter.charCodeAt(0));
    if (!this.escaped || !rows.includes(ESCAPE)) return rows;
    const text = rows.toString('latin1').replace(/\x10([0-3])/g, (_, digit: string) => TSV_SPELLINGS[Number(digit)]);
    return Buffer.from(text, 'latin1');
  }

  private toCsv(rows: Buffer, delimiter: number): Buffer {
    const { out } = this;
    const view = viewOf(rows);
    // The worst case is a row that is one empty cell, which becomes "" and its line end.
    out.reserve(3 * rows.length);
    const hasEmptyRow = rows[0] === LF || rows.includes('\n\n');
    for (let from = 0; from < rows.length; ) {
      from = this.writeCell(rows, hasEmptyRow ? from : this.copyPlainCells(view, from, delimiter), delimiter);
    }
    return out.take();
  }

  /** Copies four bytes at a time up to a cell that may need quotes, or one near the end, and returns its start. */
  private copyPlainCells(rows: DataView, start: number, delimiter: number): number {
    const { view, length } = this.out;
    const last = rows.byteLength - 4;
    let at = start;
    for (; at < last; at += 4) {
      const word = rows.getInt32(at, true);
      if ((marksOf(word, QUOTE) | marksOf(word, delimiter) | marksOf(word, ESCAPE)) !== 0) break;
      view.setInt32(length + at - start, word ^ Math.imul(marksOf(word, TAB), TAB ^ delimiter), true);
    }
    while (at > start && !endsCell(rows.getUint8(at - 1))) at--;
    this.out.length += at - start;
    return at;
  }

  /** Returns where the next cell starts. */
  private writeCell(rows: Buffer, start: number, delimiter: number): number {
    const { bytes, length } = this.out;
    let to = length + 1;
    let from = start;
    let needsQuotes = rows[start] === LF && (start === 0 || rows[start - 1] === LF);
    for (; !endsCell(rows[from]); from++) {
      const byte = rows[from] === ESCAPE && this.escaped ? ESCAPED.charCodeAt(rows[++from] - 0x30) : rows[from];
      if (byte === QUOTE) bytes[to++] = QUOTE;
      needsQuotes ||= byte === QUOTE || byte === delimiter || byte === LF || byte === CR;
      bytes[to++] = byte;
    }
    if (needsQuotes) {
      bytes[length] = QUOTE;
      bytes[to++] = QUOTE;
    } else {
      to--;
      for (let at = length; at < to; at++) bytes[at] = bytes[at + 1];
    }
    bytes[to++] = rows[from] === TAB ? delimiter : LF;
    this.out.length = to;
    return from + 1;
  }
}

const endsCell = (byte: number): boolean => byte === TAB || byte === LF;
