// Checks and cleans the edges of --components and --multiply while they are scanned.
import { findByte, TAB, textAt } from '../../base/bytes.js';
import { JoinError } from '../../base/errors.js';
import { escapeCell, NULL_CELL } from '../../base/escapes.js';
import type { Scanner } from '../../formats/format.js';
import { partOfText } from '../../rules/keys.js';
import type { Tally } from '../../rules/tally.js';
import type { SelfJoinJob } from '../job.js';
import { mapBatches } from '../map-batches.js';

/**
 * Adds the checks of --components or --multiply to a scanner. Its keys must be normalised: the child, a tab and the
 * parent.
 */
export function withEdgesChecked(scanner: Scanner, { ancestry, tables: [table], rules }: SelfJoinJob): Scanner {
  if (ancestry.goal !== 'components') return withQuantitiesChecked(scanner);
  const hasTrueNulls = table.nullMarker === NULL_CELL || table.keyMarkers !== undefined;
  return hasTrueNulls ? withBlankChildrenDropped(scanner, escapeCell(rules.nullParent ?? '')) : scanner;
}

/**
 * Treats a child as null if it is an empty string or the text of --null. Parents are already read that way, and
 * components have no direction.
 */
function withBlankChildrenDropped(scanner: Scanner, nullText: string): Scanner {
  const empty = partOfText('');
  return mapBatches(scanner, (rows) => {
    const { count, view, starts, ends, keyStarts, keyEnds } = rows;
    const isAt = (text: string, start: number, end: number): boolean =>
      start + text.length < end &&
      view.getUint8(start + text.length) === TAB &&
      textAt(view, start, start + text.length) === text;
    for (let row = 0; row < count; row++) {
      if (isAt(empty, keyStarts[row], keyEnds[row]) || isAt(nullText, starts[row], ends[row]))
        keyStarts[row] = findByte(TAB, view, keyStarts[row], keyEnds[row]);
    }
    return rows;
  });
}

/**
 * Refuses an edge whose quantity is missing or invalid. A row is the child, the parent and the quantity, with tabs
 * between. Rows that lack either name are not checked.
 */
function withQuantitiesChecked(scanner: Scanner): Scanner {
  const { faultOfQuantity } = require('./quantities.js') as typeof import('./quantities.js');
  return mapBatches(scanner, (rows, lineOf) => {
    const { count, view, starts, ends, keyStarts, keyEnds } = rows;
    for (let row = 0; row < count; row++) {
      const keyTab = findByte(TAB, view, keyStarts[row], keyEnds[row]);
      if (keyTab === keyStarts[row] || keyTab + 1 >= keyEnds[row]) continue;
      const tab = findByte(TAB, view, findByte(TAB, view, starts[row], ends[row]) + 1, ends[row]);
      const fault = faultOfQuantity(view, tab + 1, ends[row]);
      if (fault) throw new JoinError('BAD_ROW', ...fault, { line: lineOf(row) });
    }
    return rows;
  });
}

/** Counts the rows of --components for the report. A row that has both names counts as matched. */
export function countLinks(tally: Tally, count: number, links: number): void {
  tally.read(0, { count, nullKeys: count - links });
  for (const side of tally.counts.sides) side.matched += links;
}
