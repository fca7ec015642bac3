// Looks for a cycle before --multiply writes any total.
import { EDGE_WORDS, NO_PARENT, NODE_WORDS, PARENT, UP } from '../../kernel/graph.js';
import { forkOf } from './forks.js';
import type { Graph } from './graph.js';

/** The bytes that the search for a cycle needs for each name. */
export const CYCLE_SEARCH_BYTES = 8;

const FINISHED = -1;

/**
 * Returns the ids on one cycle, if the graph has any. All of its edges must lie in forks. The search is depth-first,
 * and keeps its path in a list, so that no depth can overflow the stack.
 */
export function findCycle({ size, nodes, forks }: Graph): Int32Array | undefined {
  const path = new Int32Array(size);
  // A name's state is 0 until the search meets it. While it is on the path, its state is 1 plus the number of its edges
  // that have been followed.
  const states = new Int32Array(size);
  for (let start = 0; start < size; start++) {
    if (states[start] !== 0) continue;
    path[0] = start;
    states[start] = 1;
    for (let depth = 0; depth >= 0; ) {
      const name = path[depth];
      const up = nodes[name * NODE_WORDS + UP];
      const followed = states[name]++ - 1;
      if (up === NO_PARENT || followed === forks[forkOf(up)]) {
        states[name] = FINISHED;
        depth--;
        continue;
      }
      const parent = forks[forkOf(up) + 1 + followed * EDGE_WORDS + PARENT];
      if (states[parent] > 0) return path.subarray(path.lastIndexOf(parent, depth), depth + 1);
      if (states[parent] === FINISHED) continue;
      path[++depth] = parent;
      states[parent] = 1;
    }
  }
  return undefined;
}
