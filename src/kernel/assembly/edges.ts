// Turns a self-join's rows into entries for their partitions, and a partition's entries into a list of edges for each
// name.
//
// Each edge goes to two partitions, its child's and its parent's, so all edges of a name meet in one. There, one hash
// table finds each name and another finds repeated edges. The distinct edges are linked into lists in the file's order.
import { EDGE_SEED, PARTITION_SEED, TABLE_SEED } from '../../base/seeds';
import { ENDS, KEY_ENDS, KEY_STARTS, OUTPUT_LENGTH, ROW_COUNT, STARTS, WRITTEN } from '../area';
import {
  BY_CHILD,
  BY_PARENT,
  ENTRY_KEY,
  FLAG_BITS,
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
  SIDE,
  SPELLED,
} from '../edges';
import { ITEM_FLAG_SHIFT } from '../entries';
import { addToWord, area, byteAt, sameBytes, splat, TAB } from './bytes';
import { hashOf } from './lookup';
import { partitionOfKey, putItem } from './partitions';
import { firstText, putText, textEnd } from './texts';

export function findTab(start: i32, end: i32): i32 {
  for (let at = start; at < end; at += 16) {
    const tabs = i8x16.bitmask(i8x16.eq(v128.load(at), splat(TAB)));
    if (tabs !== 0) return min(at + ctz(tabs), end);
  }
  return end;
}

export function gatherEdges(
  count: i32,
  entries: i32,
  length: i32,
  capacity: i32,
  items: i32,
  firstRow: i32,
  partitions: i32,
): i32 {
  let at = entries + length;
  let item = items;
  let edges = 0;
  let row = 0;
  for (; row < count; row++) {
    const key = load<i32>(area + 4 * row, KEY_STARTS);
    const keyEnd = load<i32>(area + 4 * row, KEY_ENDS);
    const start = load<i32>(area + 4 * row, STARTS);
    const end = load<i32>(area + 4 * row, ENDS);
    if (keyEnd - key + end - start + MOST_FRAMING > entries + capacity - at) break;
    const tab = inline.always(findTab(key, keyEnd));
    if (tab === key) continue;
    const parent = min(tab + 1, keyEnd);
    const isEdge = parent < keyEnd;
    const isSpelled = isEdge && (end - start !== keyEnd - key || !inline.always(sameBytes(start, key, end - start)));
    store<i32>(at, ((firstRow + row) << FLAG_BITS) | (isSpelled ? SPELLED : 0));
    let next = inline.always(putText(at + ENTRY_KEY, key, tab));
    next = inline.always(putText(next, parent, keyEnd));
    if (isSpelled) {
      const ownTab = findTab(start, end);
      next = putText(putText(next, start, ownTab), ownTab + 1, end);
    }
    if (isEdge) {
      const ofParent = inline.always(partitionOfKey(parent, keyEnd, PARTITION_SEED, partitions));
      item = inline.always(putItem(item, ofParent | (BY_PARENT << ITEM_FLAG_SHIFT), at - entries, next - at));
    }
    const ofChild = inline.always(partitionOfKey(key, tab, PARTITION_SEED, partitions));
    item = inline.always(putItem(item, ofChild | (BY_CHILD << ITEM_FLAG_SHIFT), at - entries, next - at));
    edges += i32(isEdge);
    at = next;
  }
  store<i32>(area, at - entries, OUTPUT_LENGTH);
  store<i32>(area, item - items, WRITTEN);
  store<i32>(area, edges, ROW_COUNT);
  return row;
}

export function linkEdges(
  from: i32,
  end: i32,
  names: i32,
  links: i32,
  slots: i32,
  mask: i32,
  hashMask: i32,
  keepsRepeats: bool,
): i32 {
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
    inline.always(addToWord(name + NAME_ROWS + 4 * side, 1));

    slot = (inline.always(hashOf(key, keyEnd, EDGE_SEED)) + side) & hashMask & mask;
    let twin = load<i32>(edgeSlots + 4 * slot);
    while (twin !== 0) {
      const other = load<i32>(twin, LINK_ENTRY);
      if (inline.always(sameBytes(other + ENTRY_KEY, key, keyEnd - key)) && (load<i32>(other) & SIDE) === side) break;
      slot = (slot + 1) & mask;
      twin = load<i32>(edgeSlots + 4 * slot);
    }
    if (twin !== 0 && !keepsRepeats) {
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
    edges += side & i32(twin === 0);
  }
  store<i32>(area, edges, WRITTEN);
  return namesEnd;
}
