// Numbers the names of a tree in memory in depth-first preorder, for --sorted.
import type { Arena } from '../hash/arena.js';
import { DEPTH, DESCENDANTS, RANK, ROOT, UP } from './memory-nodes.js';
import { NO_NODE } from './name-index.js';
import { compareTexts, labelOf, NAME } from './nodes.js';

/**
 * A node's DEPTH and ROOT fields are not yet in use, so they are borrowed for a linked list of each name's children.
 * DEPTH starts as zero, which is an empty list.
 */
const LAST_CHILD = DEPTH;
const SIBLING = ROOT;

/**
 * Gives each name its place in the sorted result. Siblings sort by their labels if `byLabels`, and then by their names.
 * `order` must list every name after all of its children.
 */
export function rankSiblings(arena: Arena, order: Int32Array, byLabels: boolean): void {
  const { view, words } = arena;
  // The allocation is five times the list's size, because sorting it takes two more lists of twice its size.
  const siblings = new Int32Array(arena.heap.buffer, arena.allocate(20 * order.length), order.length);
  const compare = (a: number, b: number): number =>
    (byLabels && compareTexts(view, a, labelOf(view, a), view, b, labelOf(view, b))) ||
    compareTexts(view, a, NAME, view, b, NAME);

  function rankChildren(last: number, parentRank: number): void {
    let count = 0;
    for (let node = last; node !== NO_NODE; node = words[(node >> 2) + SIBLING]) siblings[count++] = node;
    if (count > 1) siblings.subarray(0, count).sort(compare);
    for (let at = 0, rank = parentRank + 1; at < count; at++) {
      words[(siblings[at] >> 2) + RANK] = rank;
      rank += words[(siblings[at] >> 2) + DESCENDANTS] + 1;
    }
  }

  let lastRoot = NO_NODE;
  for (const node of order) {
    const parent = words[(node >> 2) + UP] >> 2;
    words[(node >> 2) + SIBLING] = parent === NO_NODE ? lastRoot : words[parent + LAST_CHILD];
    if (parent === NO_NODE) lastRoot = node;
    else words[parent + LAST_CHILD] = node;
  }
  rankChildren(lastRoot, 0);
  for (let at = order.length - 1; at >= 0; at--)
    rankChildren(words[(order[at] >> 2) + LAST_CHILD], words[(order[at] >> 2) + RANK]);
}
