// How a tree's nodes lie in memory. A node is known by its address, and the words before it say where it is in the tree.
import { endOf, STATE } from './nodes.js';
import type { Tree } from './tree.js';

/** The address of the parent's node. In the node of a row that repeats a name, it is that of the name's first node. */
export const UP = -1;
/** It is REPEAT in the node of a row that repeats a name. */
export const DEPTH = -2;
export const DESCENDANTS = -3;
/** The address of the root's node. */
export const ROOT = -4;
export const PATH_BYTES = -5;
/** The address of the node's whole path if that is stored, as a root's always is, and otherwise zero. */
export const PATH = -6;
/** Under --sorted, the number of the name in the order of the result. */
export const RANK = -7;
/** Under --agg, the address of the aggregates' state for the name and all below it. */
export const TOTALS = -8;

/** A job with no use for the last two words does without them. */
export const positionBytes = ({ aggregation, isSorted }: Tree): number =>
  -4 * (aggregation ? TOTALS : isSorted ? RANK : PATH);

/** Returns the node after this one, among nodes that lie end to end with so many bytes before each. */
export const nodeAfter = (view: DataView, node: number, gap: number): number =>
  ((endOf(view, node, STATE) + 3) & ~3) + gap;

export const REPEAT = -1;
