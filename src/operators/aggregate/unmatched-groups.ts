// The right table of an --agg is grouped before it is joined, so the join counts one row for each of its keys. The
// report has to speak of the user's rows. The rest of a group's rows are therefore counted as matched when the group is
// finished, and are moved to the unmatched ones here if the join finds no partner for it.
import { findByte, TAB } from '../../base/bytes.js';
import type { Tally } from '../../rules/tally.js';

export const RIGHT = 1;

/**
 * Counts the input rows of a group that has found no partner. The bytes are the group's last field: a count, a tab and
 * its key.
 */
export function countUnmatchedGroup(tally: Tally, view: DataView, start: number, end: number): void {
  const tab = findByte(TAB, view, start, end);
  let rows = 0;
  for (let at = start; at < tab; at++) rows = 10 * rows + (view.getUint8(at) & 15);
  const side = tally.counts.sides[RIGHT];
  side.matched -= rows - 1;
  side.unmatched += rows - 1;
  if (rows > 1) tally.unmatchedKey(RIGHT, view, tab + 1, end, rows - 1);
}
