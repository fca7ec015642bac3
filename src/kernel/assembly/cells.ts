// Copies cells from a scanned row, and changes their separators and quotes into those of the output.
//
// Text is copied 16 bytes at a time, and its separators are replaced within the vector. Only a quote, a control byte or
// the output's separator interrupts that loop, so a run of ordinary cells costs little more than a plain copy. A
// function that returns the end of its copy returns zero to hand the row back to the TypeScript fallback.
import {
  KEEP_QUOTES,
  QUOTE_IF_NEEDED,
  QUOTE_IF_NEEDED_OR_EMPTY,
  UNQUOTE_AND_BACKSLASH,
  UNQUOTE_AND_ESCAPE,
} from '../programs';
import { BACKSLASH, byteAt, CR, controlsIn, ESCAPE, LF, pinned, QUOTE, splat, TAB } from './bytes';

/** The address after the closing quote of the cell that `respellQuoted` copied last. */
let afterQuoted = 0;

/** Copies text up to the first control byte, quote or byte given in `other`, and returns the number of bytes copied. */
function copyPlain(to: i32, from: i32, other: v128): i32 {
  let at = 0;
  let stops = 0;
  do {
    const bytes = v128.load(from + at);
    v128.store(to + at, bytes);
    stops = i8x16.bitmask(v128.or(controlsIn(bytes), v128.or(i8x16.eq(bytes, splat(QUOTE)), i8x16.eq(bytes, other))));
    at += 16;
  } while (stops === 0);
  return at - 16 + ctz(stops);
}

/** Copies a quoted cell that holds a quote, a line break or the output's separator. */
function respellQuoted(to: i32, from: i32, separator: i32, style: i32): i32 {
  const quotes = style < UNQUOTE_AND_ESCAPE;
  const stop = splat(quotes ? QUOTE : separator);
  store<u8>(to, QUOTE);
  let out = to + i32(quotes);
  for (let at = from; ; at++) {
    const length = inline.always(copyPlain(out, at, stop));
    at += length;
    out += length;
    const byte = byteAt(at);
    if (byte === QUOTE) {
      store<u16>(out, QUOTE * 0x101);
      out += i32(quotes);
      afterQuoted = ++at;
      if (byteAt(at) !== QUOTE) break;
      out++;
    } else if (byte === LF || byte === CR) {
      const spelled = style === UNQUOTE_AND_BACKSLASH;
      store<u8>(out++, spelled && separator !== TAB ? BACKSLASH : ESCAPE);
      store<u8>(out++, spelled ? (byte === LF ? 0x6e : 0x72) : byte === LF ? 0x32 : 0x33);
    } else {
      return 0;
    }
  }
  return out;
}

/**
 * Returns how many of 16 bytes come before the first control byte or quote. XOR with `swaps`, which has QUOTE ^ SPACE
 * in each byte, turns quotes into spaces and spaces into quotes. One comparison with `spaces` then finds both kinds.
 */
export function plainBytesIn(bytes: v128, swaps: v128, spaces: v128): i32 {
  const swapped = v128.xor(bytes, swaps);
  return ctz(i8x16.bitmask(i8x16.eq(i8x16.min_u(swapped, spaces), swapped)) | 0x10000);
}

/** Copies a run of adjacent cells. `findMasks` has already checked that each quoted cell closes at its end. */
export function copyRun(to: i32, start: i32, end: i32, delimiter: i32, separator: i32, style: i32, quoted: bool): i32 {
  const delimiters = splat(delimiter);
  const separators = splat(separator);
  const quotes = splat(style === KEEP_QUOTES ? 0 : QUOTE);
  let out = to;
  let at = start;
  while (at < end) {
    const bytes = v128.load(at);
    const ends = i8x16.eq(bytes, delimiters);
    v128.store(out, v128.bitselect(separators, bytes, ends));
    const special = v128.or(controlsIn(bytes), v128.or(i8x16.eq(bytes, quotes), i8x16.eq(bytes, separators)));
    const stops = i8x16.bitmask(v128.andnot(special, ends));
    if (stops === 0) {
      at += 16;
      out += 16;
      continue;
    }
    at += ctz(stops);
    out += ctz(stops);
    if (at >= end) break;
    if (byteAt(at) !== QUOTE) {
      if (byteAt(at) !== separator || (style !== QUOTE_IF_NEEDED && style !== QUOTE_IF_NEEDED_OR_EMPTY)) return 0;
      // The cell holds the output's separator, so it is copied again from its start, between quotes.
      for (; at > start && byteAt(at - 1) !== delimiter; at--) out--;
      const length = copyPlain(out + 1, at, delimiters);
      at += length;
      if (at < end && byteAt(at) !== delimiter) return 0;
      store<u8>(out, QUOTE);
      store<u8>(out + length + 1, QUOTE);
      out += length + 2;
      continue;
    }
    // In TSV output, a value that itself starts and ends with a quote needs more quotes. The TypeScript fallback writes
    // those.
    if (style === UNQUOTE_AND_BACKSLASH && (at === start || byteAt(at - 1) === delimiter)) {
      if (!quoted || load<u16>(at + 1) === QUOTE * 0x101) return 0;
    }
    if (!quoted || (at > start && byteAt(at - 1) !== delimiter)) {
      if (style === QUOTE_IF_NEEDED || style === QUOTE_IF_NEEDED_OR_EMPTY) return 0;
      at++;
      out++;
      continue;
    }
    const length = inline.always(copyPlain(out, at + 1, separators));
    const isPlain = byteAt(at + length + 1) === QUOTE && byteAt(at + length + 2) !== QUOTE;
    if (isPlain && (length > 0 || style !== QUOTE_IF_NEEDED_OR_EMPTY)) {
      at += length + 2;
      out += length;
    } else {
      out = respellQuoted(out, at + 1, separator, style);
      if (out === 0) return 0;
      at = afterQuoted;
    }
  }
  return out - (at - end);
}

/**
 * Says whether a window's rows can be used where they lie. That is so if its only control bytes are separators and line
 * ends, and it has no quote that would have to be removed.
 */
export function needsNoCopy(from: i32, to: i32, delimiter: i32, lineEnd: i32, ignoresQuotes: bool): bool {
  const delimiters = pinned(splat(delimiter));
  const lineEnds = pinned(splat(lineEnd));
  const quotes = pinned(splat(ignoresQuotes ? 0 : QUOTE));
  for (let at = from; at < to; at += 64) {
    const low = v128.or(
      inline.always(changesIn(v128.load(at), delimiters, lineEnds, quotes)),
      inline.always(changesIn(v128.load(at, 16), delimiters, lineEnds, quotes)),
    );
    const high = v128.or(
      inline.always(changesIn(v128.load(at, 32), delimiters, lineEnds, quotes)),
      inline.always(changesIn(v128.load(at, 48), delimiters, lineEnds, quotes)),
    );
    if (v128.any_true(v128.or(low, high))) return false;
  }
  return true;
}

function changesIn(bytes: v128, delimiters: v128, lineEnds: v128, quotes: v128): v128 {
  const ends = v128.or(i8x16.eq(bytes, delimiters), i8x16.eq(bytes, lineEnds));
  return v128.andnot(v128.or(controlsIn(bytes), i8x16.eq(bytes, quotes)), ends);
}
