// The quantities of a graph's edges, under --multiply. A row's quantity is appended to the text of its parent's name,
// after a tab, so the code that lists and numbers edges need not know of quantities. That code sees a parent that is
// spelled differently from its key, and for such an edge it always stores a full record with the spelling (see
// forks.ts). This module cuts the quantities off those spellings again.
import { findByte, TAB, viewOf } from '../../base/bytes.js';
import { EDGE_WORDS, PARENT_TEXT } from '../../kernel/graph.js';
import { forkEnd } from './forks.js';
import type { EdgeQuantities, GraphPart } from './graph.js';
import { lastRead, readQuantity } from './quantities.js';
import { shortenText, textEnd, textStart } from './texts.js';

/**
 * Returns the --multiply quantities of a partition's edges. Each quantity arrives appended to the text of its edge's
 * parent, and is cut off that text in place.
 */
export function takeQuantities({ forks, texts }: GraphPart): EdgeQuantities {
  const view = viewOf(texts);
  const values = new Float64Array(forks.length);
  const large = new Map<number, bigint>();
  for (let fork = 0; fork < forks.length; fork = forkEnd(forks, fork)) {
    for (let edge = fork + 1, last = forkEnd(forks, fork); edge < last; edge += EDGE_WORDS) {
      const text = forks[edge + PARENT_TEXT];
      const end = textEnd(view, text);
      const tab = findByte(TAB, view, textStart(view, text), end);
      readQuantity(view, tab + 1, end);
      shortenText(view, text, tab);
      values[edge] = lastRead.values[0];
      values[edge + 1] = lastRead.scales[0];
      if (Number.isNaN(values[edge])) large.set(edge, lastRead.bigAt(0));
    }
  }
  return { values, large };
}
