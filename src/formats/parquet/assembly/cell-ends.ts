// Finds where the cells of rows in the internal tab-separated `cells` format end. As in simdjson, the ends are listed
// twelve at a time, because a loop that took them one by one would stop at a point that no processor can predict.
import { splat, TAB } from '../../../kernel/assembly/bytes';

function endsAt(at: i32): u64 {
  // The line feed's code is one more than the tab's, so one comparison finds both.
  return u64(i8x16.bitmask(i8x16.eq(i8x16.sub_sat_u(i8x16.sub(v128.load(at), splat(TAB)), splat(1)), splat(0))));
}

/** Lists the addresses of a mask's lowest four set bits, even if it has fewer, and returns the mask without them. */
function listFour(mask: u64, at: i32, to: i32): u64 {
  const second = mask & (mask - 1);
  const third = second & (second - 1);
  const fourth = third & (third - 1);
  store<i32>(to, at + i32(ctz(mask)));
  store<i32>(to, at + i32(ctz(second)), 4);
  store<i32>(to, at + i32(ctz(third)), 8);
  store<i32>(to, at + i32(ctz(fourth)), 12);
  return fourth & (fourth - 1);
}

/** Lists the address of each tab and line end, and returns the list's end. Up to 48 bytes beyond it are overwritten. */
export function listEnds(from: i32, end: i32, list: i32): i32 {
  let to = list;
  for (let at = from; at < end; at += 64) {
    let mask = inline.always(endsAt(at)) | (inline.always(endsAt(at + 16)) << 16);
    mask |= (inline.always(endsAt(at + 32)) << 32) | (inline.always(endsAt(at + 48)) << 48);
    if (end - at < 64) mask &= (u64(1) << (end - at)) - 1;
    const next = to + 4 * i32(popcnt(mask));
    do {
      mask = inline.always(listFour(mask, at, to));
      mask = inline.always(listFour(mask, at, to + 16));
      mask = inline.always(listFour(mask, at, to + 32));
      to += 48;
    } while (mask !== 0);
    to = next;
  }
  return to;
}
