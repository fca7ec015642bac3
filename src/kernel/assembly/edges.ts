// The twins of `EdgePartitioner` and `EdgeLists`.
import { EDGE_SEED, PARTITION_SEED, TABLE_SEED } from '../../base/seeds';
import { ENDS, KEY_ENDS, KEY_STARTS, OUTPUT_LENGTH, STARTS, WRITTEN } from '../area';
import {
  BY_CHILD,
  BY_PARENT,
  ENTRY_KEY,
  FLAG_BITS,
  GATHERED_BYTES,
  GATHERED_LISTS,
  HAS_ROOT_ROW,
  LINK_BYTES,
  LINK_CHILD,
  LINK_ENTRY,
  LINK_PARENT,
  MOST_FRAMING,
  NAME_BYTES,
  NAME_KEY,
  NAME_LINKS,
  NAME_ROWS,
  NAME_TAILS,
  NEXT_LINK,
  NO_LINK,
  NO_LIST,
  SIDE,
  SPELLED,
} from '../edges';
import { area, byteAt, sameBytes, splat, TAB } from './bytes';
import { hashOf } from './lookup';
import { firstText, putText, textEnd } from './texts';

function findTab(start: i32, end: i32): i32 {
  for (let at = start; at < end; at += 16) {
    const tabs = i8x16.bitmask(i8x16.eq(v128.load(at), splat(TAB)));
    if (tabs !== 0) return min(at + ctz(tabs), end);
  }
  return end;
}

function listOf(start: i32, end: i32, partitions: i32, side: i32): i32 {
  return 2 * (((inline.always(hashOf(start, end, PARTITION_SEED)) >>> 12) * partitions) >>> 20) + side;
}

export function gatherEdges(count: i32, to: i32, limit: i32, firstRow: i32, partitions: i32): i32 {
  let at = to;
  let edges = 0;
  let row = 0;
  for (; row < count; row++) {
    const key = load<i32>(area + 4 * row, KEY_STARTS);
    const keyEnd = load<i32>(area + 4 * row, KEY_ENDS);
    const start = load<i32>(area + 4 * row, STARTS);
    const end = load<i32>(area + 4 * row, ENDS);
    if (keyEnd - key + end - start + MOST_FRAMING > limit - at) break;
    const tab = inline.always(findTab(key, keyEnd));
    if (tab === key) continue;
    const parent = min(tab + 1, keyEnd);
    const isEdge = parent < keyEnd;
    const isSpelled = isEdge && (end - start !== keyEnd - key || !inline.always(sameBytes(start, key, end - start)));
    const entry = at + GATHERED_BYTES;
    store<i32>(entry, ((firstRow + row) << FLAG_BITS) | (isSpelled ? SPELLED : 0));
    let next = inline.always(putText(entry + ENTRY_KEY, key, tab));
    next = inline.always(putText(next, parent, keyEnd));
    if (isSpelled) {
      const ownTab = findTab(start, end);
      next = putText(putText(next, start, ownTab), ownTab + 1, end);
    }
    store<i32>(at, next - entry);
    store<u16>(at, isEdge ? inline.always(listOf(parent, keyEnd, partitions, BY_PARENT)) : NO_LIST, GATHERED_LISTS);
    store<u16>(at, inline.always(listOf(key, tab, partitions, BY_CHILD)), GATHERED_LISTS + 2);
    edges += i32(isEdge);
    at = next;
  }
  store<i32>(area, at - to, OUTPUT_LENGTH);
  store<i32>(area, edges, WRITTEN);
  return row;
}

function add(address: i32, amount: i32): void {
  store<i32>(address, load<i32>(address) + amount);
}

export function measureEdges(from: i32, end: i32, sizes: i32, counts: i32): void {
  for (let at = from; at < end; at += GATHERED_BYTES + load<i32>(at)) {
    for (let side = 0; side < 2; side++) {
      const list = i32(load<u16>(at + 2 * side, GATHERED_LISTS));
      if (list === NO_LIST) continue;
      inline.always(add(sizes + 4 * list, load<i32>(at)));
      inline.always(add(counts + 4 * (list >> 1), 1));
    }
  }
}

/** What follows the copy is another list's, so it may not overshoot. An entry has at least four bytes. */
function copyExactly(to: i32, from: i32, length: i32): void {
  if (length >= 16) {
    for (let at = 0; at < length - 16; at += 16) v128.store(to + at, v128.load(from + at));
    v128.store(to + length - 16, v128.load(from + length - 16));
  } else {
    for (let at = 0; at < length - 4; at += 4) store<i32>(to + at, load<i32>(from + at));
    store<i32>(to + length - 4, load<i32>(from + length - 4));
  }
}

export function scatterEdges(from: i32, end: i32, to: i32, places: i32): void {
  for (let at = from; at < end; at += GATHERED_BYTES + load<i32>(at)) {
    const size = load<i32>(at);
    for (let side = 0; side < 2; side++) {
      const list = i32(load<u16>(at + 2 * side, GATHERED_LISTS));
      if (list === NO_LIST) continue;
      const entry = to + load<i32>(places + 4 * list);
      inline.always(add(places + 4 * list, size));
      inline.always(copyExactly(entry, at + GATHERED_BYTES, size));
      store<i32>(entry, load<i32>(at, GATHERED_BYTES) | side);
    }
  }
}

export function linkEdges(from: i32, end: i32, names: i32, links: i32, slots: i32, mask: i32, hashMask: i32): i32 {
  const edgeSlots = slots + 4 * (mask + 1);
  memory.fill(slots, 0, 8 * (mask + 1));
  let namesEnd = names;
  let link = links;
  let edges = 0;
  for (let next = from; next < end; ) {
    const entry = next;
    const side = load<i32>(entry) & SIDE;
    const key = entry + ENTRY_KEY;
    const parentKey = inline.always(textEnd(key));
    const keyEnd = inline.always(textEnd(parentKey));
    let child = key;
    let parent = parentKey;
    next = keyEnd;
    if (load<i32>(entry) & SPELLED) {
      child = keyEnd;
      parent = textEnd(child);
      next = textEnd(parent);
    }

    const own = select(key, parentKey, side);
    const ownEnd = select(parentKey, keyEnd, side);
    let slot = inline.always(hashOf(own, ownEnd, TABLE_SEED)) & hashMask & mask;
    let name = load<i32>(slots + 4 * slot);
    while (name !== 0 && !inline.always(sameBytes(load<i32>(name, NAME_KEY), own, ownEnd - own))) {
      slot = (slot + 1) & mask;
      name = load<i32>(slots + 4 * slot);
    }
    if (name === 0) {
      name = namesEnd;
      namesEnd += NAME_BYTES;
      store<i32>(slots + 4 * slot, name);
      store<i32>(name, own, NAME_KEY);
      store<i64>(name, 0, NAME_ROWS);
      store<i64>(name, 0, NAME_LINKS);
      store<i32>(name, name + NAME_LINKS, NAME_TAILS);
      store<i32>(name, name + NAME_LINKS + 4, NAME_TAILS + 4);
      store<i32>(name, 0, HAS_ROOT_ROW);
    }
    if (byteAt(parentKey) === 0) {
      store<i32>(name, 1, HAS_ROOT_ROW);
      continue;
    }
    inline.always(add(name + NAME_ROWS + 4 * side, 1));

    slot = (inline.always(hashOf(key, keyEnd, EDGE_SEED)) + side) & hashMask & mask;
    let twin = load<i32>(edgeSlots + 4 * slot);
    while (twin !== 0) {
      const other = load<i32>(twin, LINK_ENTRY);
      if (inline.always(sameBytes(other + ENTRY_KEY, key, keyEnd - key)) && (load<i32>(other) & SIDE) === side) break;
      slot = (slot + 1) & mask;
      twin = load<i32>(edgeSlots + 4 * slot);
    }
    if (twin !== 0) {
      store<i32>(twin, firstText(load<i32>(twin, LINK_CHILD), child), LINK_CHILD);
      store<i32>(twin, firstText(load<i32>(twin, LINK_PARENT), parent), LINK_PARENT);
      continue;
    }
    store<i32>(edgeSlots + 4 * slot, link);
    store<i32>(link, NO_LINK, NEXT_LINK);
    store<i32>(link, entry, LINK_ENTRY);
    store<i32>(link, child, LINK_CHILD);
    store<i32>(link, parent, LINK_PARENT);
    store<i32>(load<i32>(name + 4 * side, NAME_TAILS), link);
    store<i32>(name + 4 * side, link + NEXT_LINK, NAME_TAILS);
    link += LINK_BYTES;
    edges += side;
  }
  store<i32>(area, edges, WRITTEN);
  return namesEnd;
}
