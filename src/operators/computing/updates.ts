// The cells of --update: a right cell that is not null, and whose text differs, replaces the left one.
import { sameBytes } from '../../base/bytes.js';
import type { Batch } from '../../expressions/batch.js';
import { columnEvaluator } from '../../expressions/columns.js';
import { TEXT } from '../../expressions/expression.js';
import type { Ranges } from '../../expressions/kernel-lists.js';
import type { Selection } from '../../expressions/vectors.js';
import type { Counts } from '../../rules/counts.js';
import { NO_ROW, type Update } from './computing.js';

/** The two bytes of the marker for a missing left row (NO_ROW), as a big-endian 16-bit integer. */
const NO_ROW_WORD = Buffer.from(NO_ROW, 'latin1').readUInt16BE();

/**
 * The cells of one --update column. After `evaluate`, the ranges point to each row's chosen cell, quoted and escaped
 * for the output.
 */
export interface UpdatedCells extends Ranges {
  evaluate(selection: Selection): void;
}

/**
 * Returns the evaluator of one --update column, which also counts the changed cells. `shift` is added to the update's
 * field numbers, to skip a sort key.
 */
export function updatedCells(update: Update, shift: number, batch: Batch, counts: Counts): UpdatedCells {
  const { nullMarker, counter } = update;
  const fields = [update.left, update.right, ...update.spelled];
  const [left, right, spelledLeft, spelledRight] = fields.map((field) => batch.rangesOf(field + shift));
  const corrections = columnEvaluator(
    { op: 'column', type: TEXT, args: [], input: update.right + shift, nullMarker },
    batch,
  );
  const [starts, ends] = [new Int32Array(batch.capacity), new Int32Array(batch.capacity)];

  const evaluate = (selection: Selection): void => {
    const { nulls } = corrections.evaluate(selection);
    const { view } = batch;
    let changes = 0;
    for (let at = 0; at < selection.count; at++) {
      const row = selection.rows[at];
      const start = left.starts[row];
      const length = left.ends[row] - start;
      const isKept =
        nulls[row] === 1 ||
        (length === right.ends[row] - right.starts[row] && sameBytes(view, start, view, right.starts[row], length));
      const chosen = isKept ? spelledLeft : spelledRight;
      starts[row] = chosen.starts[row];
      ends[row] = chosen.ends[row];
      if (!isKept && !(length === 2 && view.getUint16(start) === NO_ROW_WORD)) changes++;
    }
    while (counts.updated.length <= counter) counts.updated.push(0);
    counts.updated[counter] += changes;
  };

  return { starts, ends, evaluate };
}
