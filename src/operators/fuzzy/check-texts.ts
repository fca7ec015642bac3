// Refuses a text that a fuzzy join cannot compare, while its file and line are still known.
import { isUtf8 } from 'node:buffer';
import { findByte, textAt } from '../../base/bytes.js';
import { JoinError } from '../../base/errors.js';
import { FIELD_SEPARATOR } from '../../base/escapes.js';
import { figure } from '../../base/text.js';
import type { Scanner } from '../../formats/format.js';
import { LONGEST_TEXT } from '../../kernel/fuzzy.js';
import { sideName } from '../../rules/join-types.js';
import { mapBatches } from '../map-batches.js';

/** An error carries at most this many bytes of its cell, which the driver uses to find the line. */
const LONGEST_SOUGHT = 1 << 16;

export const withTextsChecked = (scanner: Scanner, table: number): Scanner =>
  mapBatches(scanner, (rows, lineOf) => {
    const { view, starts, ends, count } = rows;
    for (let row = 0; row < count; row++) {
      const end = findByte(FIELD_SEPARATOR, view, starts[row], ends[row]);
      const fault = faultOf(view, starts[row], end, table);
      if (!fault) continue;
      // In a later step of a chain, the driver finds the line by looking for this cell in the user's tables.
      const badCell = { input: 0, text: textAt(view, starts[row], Math.min(end, starts[row] + LONGEST_SOUGHT)) };
      throw new JoinError('BAD_ROW', fault.reason, fault.remedy, { line: lineOf(row), badCell });
    }
    return rows;
  });

function faultOf(view: DataView, start: number, end: number, table: number) {
  if (end - start > LONGEST_TEXT) {
    return {
      reason: `--fuzzy compares texts of up to ${figure(LONGEST_TEXT)} bytes, and this one has ${figure(end - start)}`,
      remedy: "Compare only the start of each text, as in --fuzzy 'left(title, 200)=left(name, 200)'.",
    };
  }
  let at = start;
  while (at < end && view.getInt8(at) >= 0) at++;
  if (at === end || isUtf8(new Uint8Array(view.buffer, view.byteOffset + at, end - at))) return undefined;
  return {
    reason: 'the text for --fuzzy is not UTF-8, so its letters are not known',
    remedy: `Give the encoding that the file was saved in, such as --${sideName(table)}-encoding windows-1252.`,
  };
}
