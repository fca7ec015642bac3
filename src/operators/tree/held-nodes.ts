// The memory layout of a tree's nodes. A node is known by its address. The 32-bit words just before that address hold
// its position in the tree, and the negative constants below are their indexes. `anchors.ts` says what an anchor is.
import type { Rows } from '../../base/rows.js';
import { endOf, STATE, startOf } from './nodes.js';
import type { Tree } from './tree.js';

/** The address of the parent's node. In the node of a row that repeats a name, it is that of the name's first node. */
export const UP = -1;
/** An anchor's depth. It is REPEAT in the node of a row that repeats a name. */
export const DEPTH = -2;
export const DESCENDANTS = -3;
/** The address of an anchor's root. */
export const ROOT = -4;
/** The length of an anchor's path, and its address if it is stored, as a root's always is. */
export const PATH_BYTES = -5;
export const PATH = -6;
/** Under --sorted, the number of the name in the order of the result. */
export const RANK = -7;
/** Under --agg, the address of the aggregates' state for the name and all below it. */
export const TOTALS = -8;

export const REPEAT = -1;

/** Returns the size of the words before each node. RANK and TOTALS are left out where the job does not need them. */
export const positionBytes = ({ aggregation, isSorted }: Tree): number =>
  -4 * (aggregation ? TOTALS : isSorted ? RANK : PATH);

/** Returns the address of the next node, where nodes are stored in a row with `gap` bytes before each. */
export const nodeAfter = (view: DataView, node: number, gap: number): number =>
  ((endOf(view, node, STATE) + 3) & ~3) + gap;

/** A run of nodes that are stored one after another. It has at most as many as a batch has rows. */
export interface Stretch {
  address: number;
  count: number;
}

/**
 * Fills a batch with the nodes of a stretch. `key` says which text of a node becomes its key, such as NAME or PARENT.
 * The batch must view the heap.
 */
export function listNodes({ address, count }: Stretch, gap: number, key: number, batch: Rows): void {
  const { view } = batch.clear();
  for (let node = address + gap; batch.count < count; node = nodeAfter(view, node, gap))
    batch.add(node, node, startOf(view, node, key), endOf(view, node, key));
}
