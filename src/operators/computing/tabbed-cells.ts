import { TAB } from '../../base/bytes.js';
import { FIELD_SEPARATOR } from '../../base/escapes.js';
import type { Finisher } from './computing.js';

/** A self-join writes tabs between its cells. This makes each cell a field, in place, so that expressions can read it. */
export const tabbedCells: Finisher = {
  take(rows) {
    for (let at = 0; at < rows.length; at++) if (rows[at] === TAB) rows[at] = FIELD_SEPARATOR;
    return rows;
  },
  flush: () => Buffer.alloc(0),
};
