// A union-find that threads share with no lock, for --components. `operators/graph/components.ts` says how it is used.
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

/** Reads two steps up from each listed id, with no branch between the reads, so that their cache misses overlap. */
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
    // The higher root goes below the lower, so no cycle can form. If another thread has just moved it, this tries again.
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
  // A giant set has nearly always the lowest root. Its members are counted here first, so that threads do not contend.
  let lowest = i32.MAX_VALUE;
  let members = 0;
  for (let id = from; id < to; id++) {
    if (((4 * (id - from)) & (PREFETCHED_BYTES - 1)) === 0)
      prefetch(up + 4 * id, up + 4 * id + min(PREFETCHED_BYTES, 4 * (to - id)), up);
    const root = inline.always(rootOf(up, id));
    if (root === id) continue;
    offerText(firsts + 4 * root, load<i32>(places + 4 * id));
    // This thread alone writes here, whereas another that halves a way could overwrite the root in `up`.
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
