// Finds the rows that both tables of a diff have, byte for byte. Most rows of most diffs are unchanged, so dropping
// them first saves sorting them and comparing their cells. The old rows go into a temporary hash table, in which the
// new rows are looked up.
import { TABLE_SEED } from '../../../base/seeds';
import { CURSOR, ROW_COUNT } from '../../area';
import { CANCELLED } from '../../diff';
import { SLOT_BYTES, SLOT_ENTRY } from '../../entries';
import { area, sameBytes } from '../bytes';
import { entryEndOf, keyEndOf, keyStartOf, rowEndOf, rowStartOf } from '../entries';
import { hashOf } from '../lookup';

export function haveSameRow(a: i32, b: i32): bool {
  const aStart = inline.always(rowStartOf(a));
  const bStart = inline.always(rowStartOf(b));
  const length = inline.always(rowEndOf(a)) - aStart;
  return inline.always(rowEndOf(b)) - bStart === length && inline.always(sameBytes(aStart, bStart, length));
}

function hasKey(entry: i32, key: i32, length: i32): bool {
  const start = inline.always(keyStartOf(entry));
  return inline.always(keyEndOf(entry)) - start === length && inline.always(sameBytes(start, key, length));
}

// A bucket of the diff's temporary hash table has two 32-bit integers: the address of a key's first old row, and the
// key's hash. The two low bits of the hash are replaced by a state, which is 0 at first, ONE_EQUAL_ROW after one equal
// new row, or DIFFERS.
const BUCKET_BYTES = 8;
const STATE = 3;
const ONE_EQUAL_ROW = 1;
const DIFFERS = 2;

/** Returns the bucket that has the entry's key, or else the free bucket that the key would get, with its hash filled in. */
function bucketOf(entry: i32, table: i32, tableEnd: i32, hashMask: i32): i32 {
  const key = inline.always(keyStartOf(entry));
  const length = inline.always(keyEndOf(entry)) - key;
  const hash = inline.always(hashOf(key, key + length, TABLE_SEED)) & hashMask & ~STATE;
  let bucket = table + (i32((u64(u32(hash)) * u64(tableEnd - table)) >> 32) & -BUCKET_BYTES);
  while (load<i32>(bucket) !== 0) {
    if ((load<i32>(bucket, 4) & ~STATE) === hash && inline.always(hasKey(load<i32>(bucket), key, length)))
      return bucket;
    bucket = bucket + BUCKET_BYTES === tableEnd ? table : bucket + BUCKET_BYTES;
  }
  store<i32>(bucket, hash, 4);
  return bucket;
}

export function dropEqualKeys(from: i32, newStart: i32, end: i32, oldRows: i32, spare: i32, hashMask: i32): i32 {
  const tableEnd = spare + BUCKET_BYTES * (2 * oldRows + 1);
  memory.fill(spare, 0, tableEnd - spare);
  // The memory after the hash table gets a list of each row's address and bucket. The last pass can then tell which
  // rows to keep without reading the others.
  let item = tableEnd;
  for (let entry = from; entry < end; entry = inline.always(entryEndOf(entry))) {
    const bucket = inline.always(bucketOf(entry, spare, tableEnd, hashMask));
    const first = load<i32>(bucket);
    if (first !== 0) {
      const word = load<i32>(bucket, 4);
      const isEqual = entry >= newStart && (word & STATE) === 0 && inline.always(haveSameRow(first, entry));
      store<i32>(bucket, (word & ~STATE) | (isEqual ? ONE_EQUAL_ROW : DIFFERS), 4);
    } else if (entry < newStart) store<i32>(bucket, entry);
    store<i32>(item, entry);
    // A new row whose key the old table lacks has no bucket. Give it address 0, where memory is all zeros, so that it
    // is not taken for an unchanged row.
    store<i32>(item, load<i32>(bucket) === 0 ? 0 : bucket, 4);
    item += 8;
  }

  let to = from;
  let kept = 0;
  store<i32>(area, from, CURSOR);
  for (let at = tableEnd; at < item; at += 8) {
    if ((load<i32>(load<i32>(at, 4), 4) & STATE) === ONE_EQUAL_ROW) continue;
    const entry = load<i32>(at);
    const size = inline.always(entryEndOf(entry)) - entry;
    memory.copy(to, entry, size);
    to += size;
    kept++;
    if (entry < newStart) store<i32>(area, to, CURSOR);
  }
  store<i32>(area, kept, ROW_COUNT);
  return to;
}

/**
 * Pairs the old and new rows of one key that have the same bytes, marks their sort slots as CANCELLED, and returns the
 * number of pairs. The old rows go into a hash table at `spare`, where equal rows are linked through the second 32-bit
 * integer of their sort slots.
 */
export function cancelSameRows(from: i32, firstNew: i32, end: i32, spare: i32): i32 {
  const tableEnd = spare + 4 * (2 * ((firstNew - from) / SLOT_BYTES) + 1);
  memory.fill(spare, 0, tableEnd - spare);
  let pairs = 0;
  for (let slot = from; slot < end; slot += SLOT_BYTES) {
    const entry = load<i32>(slot, SLOT_ENTRY);
    const hash = hashOf(inline.always(rowStartOf(entry)), inline.always(rowEndOf(entry)), TABLE_SEED);
    let bucket = spare + (i32((u64(u32(hash)) * u64(tableEnd - spare)) >> 32) & -4);
    while (load<i32>(bucket) !== 0 && !haveSameRow(load<i32>(load<i32>(bucket), SLOT_ENTRY), entry))
      bucket = bucket + 4 === tableEnd ? spare : bucket + 4;
    const head = load<i32>(bucket);
    store<i32>(slot, 0);
    if (slot < firstNew) {
      store<i32>(slot, head, 4);
      store<i32>(bucket, slot);
    } else if (head !== 0 && load<i32>(head) !== CANCELLED) {
      store<i32>(head, CANCELLED);
      store<i32>(slot, CANCELLED);
      // Unlink the cancelled row from its list of equal rows, unless it is the last. Emptying the bucket would cut
      // short the linear probing for other rows.
      if (load<i32>(head, 4) !== 0) store<i32>(bucket, load<i32>(head, 4));
      pairs++;
    }
  }
  return pairs;
}
