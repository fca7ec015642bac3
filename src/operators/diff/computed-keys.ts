// A diff expects all cells of a row in one field, with tabs between them. A scanner that computes a key puts the
// computed cells in a field of their own, so this module joins the two fields.
import { findByte, TAB } from '../../base/bytes.js';
import { FIELD_SEPARATOR } from '../../base/escapes.js';
import type { Scanner } from '../../formats/format.js';
import type { JobTable } from '../job.js';
import { mapBatches } from '../map-batches.js';

/**
 * Replaces each row's first field separator with a tab. The scanner has just written these rows, so they can be changed
 * in place.
 */
export function withOneField(scanner: Scanner, { computing }: JobTable): Scanner {
  if (!computing?.cells || computing.scanFields.length === computing.inputs) return scanner;
  return mapBatches(scanner, (rows) => {
    const { view, starts, ends, count } = rows;
    for (let row = 0; row < count; row++) view.setUint8(findByte(FIELD_SEPARATOR, view, starts[row], ends[row]), TAB);
    return rows;
  });
}
