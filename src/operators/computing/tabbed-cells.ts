import { TAB } from '../../base/bytes.js';
import { FIELD_SEPARATOR } from '../../base/escapes.js';
import type { Finisher } from './computing.js';

/**
 * Replaces the tabs between a self-join's cells with field separators, in place, so that expressions can read each
 * cell.
 */
export const tabbedCells: Finisher = {
  take(rows) {
    for (let at = 0; at < rows.length; at++) if (rows[at] === TAB) rows[at] = FIELD_SEPARATOR;
    return rows;
  },
  flush: () => Buffer.alloc(0),
};
