import { ByteBuffer } from '../../base/byte-buffer.js';
import { LF, marksOf, QUOTE, TAB, viewOf } from '../../base/bytes.js';
import { JoinError } from '../../base/errors.js';
import { ESCAPE, unescapeCell } from '../../base/escapes.js';
import { type Spelling, spellCell, unspellableFault } from '../spelling.js';

/**
 * Returns a function that rewrites rows from the internal tab-separated `cells` format, which a self-join works in,
 * into an output's spelling. Its result is valid until its next call.
 */
export function respeller(spelling: Spelling): (rows: Buffer) => Buffer {
  const delimiter = spelling.delimiter.charCodeAt(0);
  const out = new ByteBuffer();

  /**
   * Copies cells to the output four bytes at a time. Returns the start of the first cell that may need quotes or
   * escapes, or that lies too near the end of the input to be read in this way.
   */
  function copyPlainCells(rows: DataView, start: number): number {
    const { view, length } = out;
    let at = start;
    for (const last = rows.byteLength - 4; at < last; at += 4) {
      const word = rows.getInt32(at, true);
      if ((marksOf(word, QUOTE) | marksOf(word, delimiter) | marksOf(word, ESCAPE)) !== 0) break;
      view.setInt32(length + at - start, word ^ Math.imul(marksOf(word, TAB), TAB ^ delimiter), true);
    }
    while (at > start && !endsCell(rows.getUint8(at - 1))) at--;
    out.length += at - start;
    return at;
  }

  return (rows) => {
    if (delimiter === TAB && !rows.includes(ESCAPE) && !rows.includes(QUOTE)) return rows;
    const view = viewOf(rows);
    for (let from = 0; from < rows.length; from++) {
      out.reserve(rows.length - from);
      const start = copyPlainCells(view, from);
      for (from = start; !endsCell(rows[from]); ) from++;
      const spelled = spellCell(unescapeCell(rows.toString('latin1', start, from)), spelling);
      if (spelled === undefined) throw JoinError.from({ code: 'BAD_ROW', ...unspellableFault(spelling) });
      out.appendText(spelled);
      out.appendByte(rows[from] === TAB ? delimiter : LF);
    }
    return out.take();
  };
}

const endsCell = (byte: number): boolean => byte === TAB || byte === LF;
