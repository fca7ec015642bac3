// The memory layout of a tree's nodes. A node is known by its address. The 32-bit words just before that address hold
// its position in the tree, and the negative constants below are their indexes. `anchors.ts` says what an anchor is.
import type { Rows } from '../../base/rows.js';
import { endOf, STATE, startOf } from './nodes.js';
import type { Tree } from './tree.js';

/**
 * The address of the parent's record (its node) in the tree. If the row repeats an earlier row's name, this is the
 * address of that row's node instead.
 */
export const UP = -1;
/**
 * The node's depth, which only roots and names with many descendants store (see anchors.ts), or REPEAT if the row
 * repeats an earlier row's name.
 */
export const DEPTH = -2;
export const DESCENDANTS = -3;
/** The address of the root above an anchor (see anchors.ts). */
export const ROOT = -4;
/**
 * The length and the address of the text of a node's path from the root, which only roots and names with many
 * descendants have. The address is 0 if the path is not stored. A root's path is always stored.
 */
export const PATH_BYTES = -5;
export const PATH = -6;
/** Under --sorted, the number of the name in the order of the result. */
export const RANK = -7;
/** Under --agg, the address of the aggregates' state for the name and all below it. */
export const TOTALS = -8;

export const REPEAT = -1;

/**
 * Returns the size in bytes of the fields that precede each tree node and hold its position in the tree. RANK and
 * TOTALS are left out where the job does not need them.
 */
export const positionBytes = ({ aggregation, isSorted }: Tree): number =>
  -4 * (aggregation ? TOTALS : isSorted ? RANK : PATH);

/**
 * Returns the address of the tree's next record (node), where nodes are stored consecutively with `gap` bytes before
 * each.
 */
export const nodeAfter = (view: DataView, node: number, gap: number): number =>
  ((endOf(view, node, STATE) + 3) & ~3) + gap;

/** A series of at most BATCH_ROWS of the tree's records (nodes) that are stored one after another. */
export interface NodeRun {
  address: number;
  count: number;
}

/**
 * Fills a batch with a series of the tree's consecutive records (nodes). `key` says which text of a node becomes its
 * key, such as NAME or PARENT. The batch's view must be that of the heap.
 */
export function listNodes({ address, count }: NodeRun, gap: number, key: number, batch: Rows): void {
  const { view } = batch.clear();
  for (let node = address + gap; batch.count < count; node = nodeAfter(view, node, gap))
    batch.add(node, node, startOf(view, node, key), endOf(view, node, key));
}
