// The cells of --update: a right cell that is not null replaces the left one.
import type { ByteBuffer } from '../../base/byte-buffer.js';
import { sameBytes } from '../../base/bytes.js';
import { NULL_CELL, unescapeCell } from '../../base/escapes.js';
import type { Batch } from '../../expressions/batch.js';
import type { CellWriter } from '../../expressions/cell-writer.js';
import { columnEvaluator } from '../../expressions/columns.js';
import { TEXT } from '../../expressions/expression.js';
import { appendSpelled, isPlain } from '../../expressions/spell.js';
import type { Counts } from '../../rules/tally.js';
import { type CellStyle, NO_ROW, type Update } from './computing.js';

export function updateWriter(
  update: Update,
  { spelling, nullCell }: CellStyle,
  batch: Batch,
  counts: Counts,
): CellWriter {
  const { left, right, nullMarkers, counter } = update;
  const corrections = columnEvaluator(
    { op: 'column', type: TEXT, args: [], input: right, nullMarker: nullMarkers[1] },
    batch,
  );
  const { vector } = corrections;
  const delimiter = spelling.delimiter.charCodeAt(0);
  const { starts, ends } = batch;

  const isMark = (field: number, row: number, mark: string): boolean =>
    ends[field][row] - starts[field][row] === 2 &&
    batch.view.getUint16(starts[field][row]) === 256 * mark.charCodeAt(0) + mark.charCodeAt(1);

  const isChanged = (row: number): boolean => {
    const length = ends[left][row] - starts[left][row];
    if (length !== ends[right][row] - starts[right][row]) return true;
    return !sameBytes(batch.view, starts[left][row], batch.view, starts[right][row], length);
  };

  const write = (out: ByteBuffer, row: number): void => {
    const side = 1 - vector.nulls[row];
    const field = side === 1 ? right : left;
    const [start, end] = [starts[field][row], ends[field][row]];
    const isNew = isMark(left, row, NO_ROW);
    if (side === 1 && !isNew && isChanged(row)) counts.updated[counter]++;
    if (side === 0 && (isNew || isMark(left, row, NULL_CELL))) out.appendText(nullCell);
    else if (start === end && nullMarkers[side] === NULL_CELL && spelling.style === 'csv') out.appendText('""');
    else if (isPlain(batch.view, start, end, delimiter)) out.append(batch.view, start, end);
    else appendSpelled(out, unescapeCell(batch.cell(field, row)), spelling);
  };

  return {
    vector,
    evaluate(selection) {
      while (counts.updated.length <= counter) counts.updated.push(0);
      return corrections.evaluate(selection);
    },
    write,
  };
}
