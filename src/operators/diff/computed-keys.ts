// Gives the rows of a diff with a computed key the one field that all rows of a diff have.
import { findByte, TAB } from '../../base/bytes.js';
import { FIELD_SEPARATOR } from '../../base/escapes.js';
import type { Scanner } from '../../formats/format.js';
import type { Table } from '../job.js';
import { mapBatches } from '../map-batches.js';

/** The computed cells come as a field before the table's own. Such rows are newly written, so they can be changed in place. */
export function withOneField(scanner: Scanner, { computing }: Table): Scanner {
  if (!computing?.cells || computing.scanFields.length === computing.inputs) return scanner;
  return mapBatches(scanner, (rows) => {
    const { view, starts, ends, count } = rows;
    for (let row = 0; row < count; row++) view.setUint8(findByte(FIELD_SEPARATOR, view, starts[row], ends[row]), TAB);
    return rows;
  });
}
