// Gives each name of a tree in memory the aggregates of its own rows and of all rows below it.
//
// Only a name with children or with several rows needs a group in which states are merged. Any other name's state is
// that of its one row, and stays where it is.
import { ByteBuffer } from '../../base/byte-buffer.js';
import { copyBytes } from '../../base/bytes.js';
import type { Arena } from '../hash/arena.js';
import type { TreeJob } from '../job.js';
import { OutOfRoom } from '../out-of-room.js';
import { DEPTH, DESCENDANTS, REPEAT, TOTALS, UP } from './memory-nodes.js';
import { NO_NODE } from './name-index.js';
import { endOf, STATE, startOf } from './nodes.js';
import { NODES_AT_ONCE, prefetchWithParents } from './prefetch.js';
import { States } from './states.js';

/** Until a name's aggregates are complete, its TOTALS field has the number of its group, counted from 1. */
const GROUP = TOTALS;
const NO_GROUP = 0;

/**
 * Computes each name's aggregates over its subtree. `rows` has the node of each row. `order` must have the leaves
 * first, and every other name after all of its children.
 */
export function rollUp(job: TreeJob, arena: Arena, rows: Int32Array, order: Int32Array): void {
  const { view, words } = arena;
  const states = new States(job);
  const repeats = rows.filter((node) => words[(node >> 2) + DEPTH] === REPEAT);
  let groups = numberParents(words, order);
  for (const node of repeats) words[(words[(node >> 2) + UP] >> 2) + GROUP] ||= ++groups;
  // The running aggregates lie outside the arena, but count against the same memory.
  arena.allocate(states.bytesEach * (groups + 1));
  states.resize(groups + 1);
  for (const node of repeats)
    states.merge(words[(words[(node >> 2) + UP] >> 2) + GROUP], view, startOf(view, node, STATE));

  const saved = new ByteBuffer();
  for (let from = 0; from < order.length; from += NODES_AT_ONCE) {
    const to = Math.min(from + NODES_AT_ONCE, order.length);
    prefetchWithParents(words, order, from, to, GROUP);
    mergeIntoParents(arena, states, saved, order.subarray(from, to));
    if (states.bytes > arena.freeBytes) throw new OutOfRoom();
  }
}

/** Gives a group to each name that has children, and returns their number. Such names come last in the order. */
function numberParents(words: Int32Array, order: Int32Array): number {
  let groups = 0;
  for (let at = order.length - 1; at >= 0 && words[(order[at] >> 2) + DESCENDANTS] > 0; at--)
    words[(order[at] >> 2) + GROUP] = ++groups;
  return groups;
}

/** Completes the aggregate state of each name in `order`, and merges it into its parent's state. */
function mergeIntoParents(arena: Arena, states: States, saved: ByteBuffer, order: Int32Array): void {
  const { view, words } = arena;
  for (let at = 0; at < order.length; at++) {
    const node = order[at];
    const group = words[(node >> 2) + GROUP];
    let state = startOf(view, node, STATE);
    if (group !== NO_GROUP) {
      // A parent that has no row has no partial aggregate of its own.
      if (state < endOf(view, node, STATE)) states.merge(group, view, state);
      saved.length = 0;
      states.save(group, saved);
      state = arena.allocate(saved.length);
      copyBytes(saved.view, 0, saved.length, view, state);
    }
    words[(node >> 2) + TOTALS] = state;
    const parent = words[(node >> 2) + UP];
    if (parent !== NO_NODE) states.merge(words[(parent >> 2) + GROUP], view, state);
  }
}
