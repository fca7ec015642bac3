// Numbers the names of a graph for --components, which needs no list of edges for each name. Each end of an edge is
// sent to the partition of its name. There a hash table gives each distinct name an id, and keeps its first spelling in
// byte order.
import { PARTITION_SEED, TABLE_SEED } from '../../base/seeds';
import { ENDS, KEY_ENDS, KEY_STARTS, OUTPUT_LENGTH, ROW_COUNT, STARTS, WRITTEN } from '../area';
import { END_IS_SPELLED, END_KEY, MOST_FRAMING } from '../edges';
import { area, copy, sameBytes } from './bytes';
import { findTab } from './edges';
import { hashOf } from './lookup';
import { partitionOfKey, putItem } from './partitions';
import { firstText, putText, textEnd } from './texts';

/**
 * Writes one of an edge's two names, with its key, in the binary form that is sent to a partition under --components.
 * Returns the address after it.
 */
function putEnd(at: i32, end: i32, key: i32, keyEnd: i32, name: i32, nameEnd: i32): i32 {
  const isSpelled = nameEnd - name !== keyEnd - key || !inline.always(sameBytes(name, key, keyEnd - key));
  store<i32>(at, (end << 1) | (isSpelled ? END_IS_SPELLED : 0));
  const next = inline.always(putText(at + END_KEY, key, keyEnd));
  return isSpelled ? putText(next, name, nameEnd) : next;
}

export function gatherEnds(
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
    let key = load<i32>(area + 4 * row, KEY_STARTS);
    let name = load<i32>(area + 4 * row, STARTS);
    const keysEnd = load<i32>(area + 4 * row, KEY_ENDS);
    const namesEnd = load<i32>(area + 4 * row, ENDS);
    if (keysEnd - key + namesEnd - name + MOST_FRAMING > entries + capacity - at) break;
    let keyEnd = inline.always(findTab(key, keysEnd));
    let nameEnd = inline.always(findTab(name, namesEnd));
    edges += i32(key < keyEnd && keyEnd + 1 < keysEnd);
    for (let side = 0; side < 2; side++) {
      if (key < keyEnd) {
        const next = inline.always(putEnd(at, 2 * (firstRow + row) + side, key, keyEnd, name, nameEnd));
        const partition = inline.always(partitionOfKey(key, keyEnd, PARTITION_SEED, partitions));
        item = inline.always(putItem(item, partition, at - entries, next - at));
        at = next;
      }
      key = keyEnd + 1;
      keyEnd = keysEnd;
      name = nameEnd + 1;
      nameEnd = namesEnd;
    }
  }
  store<i32>(area, at - entries, OUTPUT_LENGTH);
  store<i32>(area, item - items, WRITTEN);
  store<i32>(area, edges, ROW_COUNT);
  return row;
}

export function numberEnds(from: i32, end: i32, ends: i32, names: i32, slots: i32, mask: i32, hashMask: i32): i32 {
  memory.fill(slots, 0, 4 * (mask + 1));
  let namesEnd = names;
  for (let next = from, pair = ends; next < end; pair += 8) {
    const word = load<i32>(next);
    const key = next + END_KEY;
    const keyEnd = inline.always(textEnd(key));
    const spelling = word & END_IS_SPELLED ? keyEnd : key;
    next = word & END_IS_SPELLED ? textEnd(keyEnd) : keyEnd;

    let slot = inline.always(hashOf(key, keyEnd, TABLE_SEED)) & hashMask & mask;
    let name = load<i32>(slots + 4 * slot);
    while (name !== 0 && !inline.always(sameBytes(load<i32>(name), key, keyEnd - key))) {
      slot = (slot + 1) & mask;
      name = load<i32>(slots + 4 * slot);
    }
    if (name === 0) {
      name = namesEnd;
      namesEnd += 8;
      store<i32>(slots + 4 * slot, name);
      store<i32>(name, key);
      store<i32>(name, spelling, 4);
    } else if (spelling !== key || load<i32>(name, 4) !== load<i32>(name)) {
      store<i32>(name, firstText(load<i32>(name, 4), spelling), 4);
    }
    store<i32>(pair, word >>> 1);
    store<i32>(pair, (name - names) >> 3, 4);
  }
  return (namesEnd - names) >> 3;
}

export function copySpellings(names: i32, count: i32, texts: i32): i32 {
  let to = texts;
  for (let id = 0; id < count; id++) {
    const text = load<i32>(names + 8 * id, 4);
    to = inline.always(copy(to, text, inline.always(textEnd(text)) - text));
  }
  return to - texts;
}
