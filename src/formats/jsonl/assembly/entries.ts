// A hash table that finds a node in the tree of JSON keys, by its parent and by its key as the line writes it.
import { byteAt, sameBytes } from '../../../kernel/assembly/bytes';
import { BUCKET_COUNT, BUCKETS, KEY, KEY_LENGTH, NODE, PARENT, SAME_HASH } from '../layout';

function bucketOf(parent: i32, key: i32, length: i32): i32 {
  let hash = parent;
  for (let at = 0; at < length; at++) hash = (hash ^ byteAt(key + at)) * 0x01000193;
  return BUCKETS + 4 * ((hash ^ (hash >>> 15)) & (BUCKET_COUNT - 1));
}

export function addEntry(entry: i32, parent: i32, node: i32, key: i32, length: i32): void {
  const bucket = bucketOf(parent, key, length);
  store<i32>(entry, parent, PARENT);
  store<i32>(entry, node, NODE);
  store<i32>(entry, key, KEY);
  store<i32>(entry, length, KEY_LENGTH);
  store<i32>(entry, load<i32>(bucket), SAME_HASH);
  store<i32>(bucket, entry);
}

export function findEntry(parent: i32, key: i32, length: i32): i32 {
  let entry = load<i32>(bucketOf(parent, key, length));
  for (; entry !== 0; entry = load<i32>(entry, SAME_HASH)) {
    const mayFit = load<i32>(entry, PARENT) === parent && load<i32>(entry, KEY_LENGTH) === length;
    if (mayFit && sameBytes(key, load<i32>(entry, KEY), length)) break;
  }
  return entry;
}
