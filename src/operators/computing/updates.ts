// The cells of --update: a right cell that is not null replaces the left one.
import type { ByteBuffer } from '../../base/byte-buffer.js';
import { sameBytes } from '../../base/bytes.js';
import { NULL_CELL, unescapeCell } from '../../base/escapes.js';
import type { ByteText } from '../../base/text.js';
import type { Batch } from '../../expressions/batch.js';
import type { CellWriter } from '../../expressions/cell-writer.js';
import { columnEvaluator } from '../../expressions/columns.js';
import { TEXT } from '../../expressions/expression.js';
import { appendSpelled, isPlain } from '../../expressions/spell.js';
import { type Selection, Vector } from '../../expressions/vectors.js';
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
  const { starts, ends } = batch;
  const delimiter = spelling.delimiter.charCodeAt(0);
  const emptyCell = nullMarkers[0] === NULL_CELL && spelling.style === 'csv' ? '""' : '';
  /** Each row's cell, from either side. It keeps its escapes, for which the kernel hands the row back to `write`. */
  const vector = new Vector('text', batch.capacity);

  const isLeft = (row: number, mark: ByteText): boolean =>
    ends[left][row] - starts[left][row] === 2 &&
    batch.view.getUint16(starts[left][row]) === 256 * mark.charCodeAt(0) + mark.charCodeAt(1);

  const isChanged = (row: number): boolean => {
    const length = ends[left][row] - starts[left][row];
    if (length !== ends[right][row] - starts[right][row]) return true;
    return !sameBytes(batch.view, starts[left][row], batch.view, starts[right][row], length);
  };

  const evaluate = (selection: Selection): Vector => {
    const { nulls } = corrections.evaluate(selection);
    vector.clear().view = batch.view;
    let changes = 0;
    for (let at = 0; at < selection.count; at++) {
      const row = selection.rows[at];
      const field = nulls[row] === 1 ? left : right;
      vector.starts[row] = starts[field][row];
      vector.ends[row] = ends[field][row];
      if (field === right) changes += Number(!isLeft(row, NO_ROW) && isChanged(row));
      else if (isLeft(row, NO_ROW) || isLeft(row, NULL_CELL)) vector.setNull(row);
    }
    while (counts.updated.length <= counter) counts.updated.push(0);
    counts.updated[counter] += changes;
    return vector;
  };

  const write = (out: ByteBuffer, row: number): void => {
    const [start, end] = [vector.starts[row], vector.ends[row]];
    if (vector.nulls[row] === 1 || start === end) out.appendText(vector.nulls[row] === 1 ? nullCell : emptyCell);
    else if (isPlain(batch.view, start, end, delimiter)) out.append(batch.view, start, end);
    else appendSpelled(out, unescapeCell(vector.text(row)), spelling);
  };

  return { vector, evaluate, write, nullCell, emptyCell, delimiter };
}
