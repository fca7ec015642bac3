// How a tree's nodes lie in memory. A node is known by its address, and the words before it say where it is in the tree.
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

/** A job with no use for the last two words does without them. */
export const positionBytes = ({ aggregation, isSorted }: Tree): number =>
  -4 * (aggregation ? TOTALS : isSorted ? RANK : PATH);

/** Returns the node after this one, among nodes that lie end to end with so many bytes before each. */
export const nodeAfter = (view: DataView, node: number, gap: number): number =>
  ((endOf(view, node, STATE) + 3) & ~3) + gap;

/** No more than a batch of nodes that lie end to end. */
export interface Stretch {
  address: number;
  count: number;
}

/** Fills a batch with the nodes of a stretch, each with this text as its key. The batch's view is that of the heap. */
export function listNodes({ address, count }: Stretch, gap: number, key: number, batch: Rows): void {
  const { view } = batch.clear();
  for (let node = address + gap; batch.count < count; node = nodeAfter(view, node, gap))
    batch.add(node, node, startOf(view, node, key), endOf(view, node, key));
}
