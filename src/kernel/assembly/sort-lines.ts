// Sorts the mapper's lines by key, with the sort that partitions use. Each line gets an entry whose row is the line's
// address and length, and whose key has one byte for every two digits of the line's key, which halves the sort's work.
import { LONG_ENTRY, LONG_HEADER_BYTES, SLOT_BYTES, SLOT_ENTRY } from '../entries';
import { LINE_PLACE_BYTES } from '../wire';
import { copy, findByte, LF, pinned, SPACE, TAB } from './bytes';
import { sortEntries } from './key-order';

/** Copies whole lines to `to` in the order of their keys. `scratch` needs room for an entry and two slots for each line. */
export function sortLines(from: i32, end: i32, to: i32, scratch: i32): void {
  const units = pinned(i16x8.splat(0x0f));
  // The sort orders the tab before all other bytes, so 32 is added to every key byte to keep it from being a tab.
  const lift = pinned(i16x8.splat(i16(SPACE)));
  let entry = scratch;
  for (let line = from; line < end; ) {
    const keyEnd = inline.always(findByte(line, TAB));
    const next = inline.always(findByte(keyEnd, LF)) + 1;
    // The mapper ends every key with the digits `00`, which the sort can leave out.
    const keyBytes = ((keyEnd - line) >> 1) - 1;
    store<i32>(entry, LONG_ENTRY);
    store<i32>(entry, LINE_PLACE_BYTES, 4);
    store<i32>(entry, LINE_PLACE_BYTES, 8);
    store<i32>(entry, LINE_PLACE_BYTES + keyBytes, 12);
    store<i32>(entry, line, LONG_HEADER_BYTES);
    store<i32>(entry, next - line, LONG_HEADER_BYTES + 4);
    entry += LONG_HEADER_BYTES + LINE_PLACE_BYTES;
    for (let at = 0; at < keyBytes; at += 8) {
      const pairs = v128.load(line + 2 * at);
      const tens = i16x8.mul(v128.and(pairs, units), i16x8.splat(10));
      const codes = i16x8.add(i16x8.add(tens, lift), v128.and(i16x8.shr_u(pairs, 8), units));
      v128.store(entry + at, i8x16.narrow_i16x8_u(codes, codes));
    }
    entry += keyBytes;
    line = next;
  }
  const slots = (entry + SLOT_BYTES) & -SLOT_BYTES;
  sortEntries(scratch, entry, slots);
  for (let slot = slots, out = to; out < to + end - from; slot += SLOT_BYTES) {
    const sorted = load<i32>(slot, SLOT_ENTRY);
    out = inline.always(copy(out, load<i32>(sorted, LONG_HEADER_BYTES), load<i32>(sorted, LONG_HEADER_BYTES + 4)));
  }
}
