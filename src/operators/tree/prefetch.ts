// Prefetches a tree's nodes, by reading them ahead of the loop that needs them.
//
// The nodes of a large tree are far apart, and a loop that branches on each would wait for one after another. A short
// loop that only reads them lets the processor wait for many at once, and leaves them in the cache.
import { UP } from './memory-nodes.js';

/** The prefetched values are stored here. Without it, the compiler would drop the reads as unused. */
export const touched = new Int32Array(1);

/** The number of tree nodes to prefetch at once. This many, with their parents, fit in the CPU's fastest cache. */
export const NODES_AT_ONCE = 128;

/**
 * Where a tree node's name or label usually ends, in 32-bit integers from the node's start. That place is prefetched
 * too, as it may be in another cache line.
 */
export const USUAL_LABEL_END = 7;

/** Prefetches a range of the listed tree nodes, and then the 32-bit integer at index `word` of each one's parent. */
export function prefetchWithParents(
  words: Int32Array,
  nodes: Int32Array,
  from: number,
  to: number,
  word: number,
): void {
  let read = 0;
  for (let at = from; at < to; at++) read ^= words[(nodes[at] >> 2) + UP];
  for (let at = from; at < to; at++) read ^= words[((words[(nodes[at] >> 2) + UP] || nodes[at]) >> 2) + word];
  touched[0] = read;
}
