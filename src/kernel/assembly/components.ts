// A lock-free union-find that threads share, for --components.
//
// The array `up` has each name's parent in its set's tree, or zero or less for a root. Two sets are united by one
// compare-and-swap that puts the higher root below the lower, and every search halves its path. Threads therefore never
// wait for each other. `operators/graph/components.ts` says how it is used.
import { WRITTEN } from '../area';
import { area } from './bytes';
import { firstText, textEnd } from './texts';

const PREFETCHED_BYTES = 1024;

/**
 * Returns the root of the id's set, with path halving. Threads may do this at once, as each write only points an id to
 * one of its ancestors.
 */
function rootOf(up: i32, id: i32): i32 {
  let at = id;
  let parent = load<i32>(up + 4 * at);
  while (parent > 0) {
    const grandparent = load<i32>(up + 4 * parent);
    if (grandparent <= 0) return parent;
    store<i32>(up + 4 * at, grandparent);
    at = grandparent;
    parent = load<i32>(up + 4 * at);
  }
  return at;
}

/** Prefetches the parent and the grandparent of each listed id, without branches, so that the cache misses overlap. */
function prefetch(from: i32, end: i32, up: i32): void {
  let read = 0;
  for (let at = from; at < end; at += 4) read ^= load<i32>(up + 4 * max(load<i32>(at), 0));
  for (let at = from; at < end; at += 4) read ^= load<i32>(up + 4 * max(load<i32>(up + 4 * max(load<i32>(at), 0)), 0));
  // Storing the result stops the compiler from removing the reads.
  store<i32>(area, read, WRITTEN);
}

export function uniteEnds(from: i32, end: i32, up: i32): void {
  for (let row = from; row < end; row += 8) {
    if (((row - from) & (PREFETCHED_BYTES - 1)) === 0) prefetch(row, row + min(PREFETCHED_BYTES, end - row), up);
    let a = load<i32>(row);
    let b = load<i32>(row, 4);
    if (a === 0 || b === 0) continue;
    // Put the higher root below the lower, so that no cycle can form. Try again if another thread has just moved that
    // root.
    do {
      a = inline.always(rootOf(up, a));
      b = inline.always(rootOf(up, b));
    } while (a !== b && atomic.cmpxchg<i32>(up + 4 * max(a, b), 0, min(a, b)) !== 0);
  }
}

export function listPlaces(texts: i32, count: i32, places: i32, firsts: i32): void {
  for (let id = 1, text = texts; id <= count; id++, text = inline.always(textEnd(text))) {
    store<i32>(places + 4 * id, text);
    store<i32>(firsts + 4 * id, text);
  }
}

function offerText(first: i32, text: i32): void {
  let held = load<i32>(first);
  while (firstText(held, text) !== held) {
    const found = atomic.cmpxchg<i32>(first, held, text);
    if (found === held) return;
    held = found;
  }
}

export function findFirsts(from: i32, to: i32, up: i32, places: i32, firsts: i32): void {
  // A giant set nearly always has the lowest root. Its members are first counted in a local variable, so that threads
  // do not contend for its counter.
  let lowest = i32.MAX_VALUE;
  let members = 0;
  for (let id = from; id < to; id++) {
    if (((4 * (id - from)) & (PREFETCHED_BYTES - 1)) === 0)
      prefetch(up + 4 * id, up + 4 * id + min(PREFETCHED_BYTES, 4 * (to - id)), up);
    const root = inline.always(rootOf(up, id));
    if (root === id) continue;
    offerText(firsts + 4 * root, load<i32>(places + 4 * id));
    // Record which set this name belongs to. Its root goes into `firsts`, where only this thread writes this item. In
    // the union-find's array `up`, another thread's path halving could overwrite it.
    store<i32>(firsts + 4 * id, root);
    if (root < lowest) {
      if (members > 0) atomic.sub<i32>(up + 4 * lowest, members);
      lowest = root;
      members = 0;
    }
    if (root === lowest) members++;
    else atomic.sub<i32>(up + 4 * root, 1);
  }
  if (members > 0) atomic.sub<i32>(up + 4 * lowest, members);
}
