// Gives each name of a tree in memory the aggregates of its own rows and of all rows below it.
//
// Only a name with children or with several rows needs a group in which states are merged. Any other name's state is that
// of its one row, and stays where it is.
import { ByteBuffer } from '../../base/byte-buffer.js';
import { copyBytes } from '../../base/bytes.js';
import type { Arena } from '../hash/arena.js';
import type { TreeJob } from '../job.js';
import { OutOfRoom } from '../out-of-room.js';
import { DEPTH, DESCENDANTS, REPEAT, TOTALS, UP } from './held-nodes.js';
import { NO_NODE } from './name-index.js';
import { endOf, STATE, startOf } from './nodes.js';
import { States } from './states.js';

/** Until a name's state is whole, this word has the number of its group, counted from 1. */
const GROUP = TOTALS;
const NO_GROUP = 0;

const NAMES_BETWEEN_CHECKS = 1024;

/** `rows` has the node of each row, and `order` has every name after all of its children. */
export function rollUp(job: TreeJob, arena: Arena, rows: Int32Array, order: Int32Array): void {
  const { view, words } = arena;
  const states = new States(job);
  const repeats = rows.filter((node) => words[(node >> 2) + DEPTH] === REPEAT);
  let groups = 0;
  for (const node of order) if (words[(node >> 2) + DESCENDANTS] > 0) words[(node >> 2) + GROUP] = ++groups;
  for (const node of repeats) words[(words[(node >> 2) + UP] >> 2) + GROUP] ||= ++groups;
  // The states lie outside the arena, but count against the same memory.
  arena.allocate(states.bytesEach * (groups + 1));
  states.resize(groups + 1);
  for (const node of repeats)
    states.merge(words[(words[(node >> 2) + UP] >> 2) + GROUP], view, startOf(view, node, STATE));

  const saved = new ByteBuffer();
  for (let at = 0; at < order.length; at++) {
    const node = order[at];
    const group = words[(node >> 2) + GROUP];
    let state = startOf(view, node, STATE);
    if (group !== NO_GROUP) {
      // A parent that has no row has no state.
      if (state < endOf(view, node, STATE)) states.merge(group, view, state);
      saved.length = 0;
      states.save(group, saved);
      state = arena.allocate(saved.length);
      copyBytes(saved.view, 0, saved.length, view, state);
    }
    words[(node >> 2) + TOTALS] = state;
    const parent = words[(node >> 2) + UP];
    if (parent !== NO_NODE) states.merge(words[(parent >> 2) + GROUP], view, state);
    if (at % NAMES_BETWEEN_CHECKS === 0 && states.bytes > arena.freeBytes) throw new OutOfRoom();
  }
}
