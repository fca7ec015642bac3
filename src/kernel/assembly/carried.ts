// Scans the lines that one step of a chain, or one stage, has written for the next. Each line starts with its key, so
// no cell after that has to be parsed. Keys that hold quotes or escapes are left to `CarriedScanner` in TypeScript.
import {
  BATCH,
  COPIED,
  CURSOR,
  ENDS,
  KEY_ENDS,
  KEY_STARTS,
  NULL_KEYS,
  PICKED,
  ROW_COUNT,
  SCAN_PROGRAM,
  STARTS,
} from '../area';
import { FLAGS, HAS_TRUE_NULLS, KEY_COLUMNS, MATCHES_NULLS, NULL_MARKER } from '../programs';
import {
  area,
  byteAt,
  copy,
  ESCAPE,
  FIELD_SEPARATOR,
  findByte,
  LF,
  maskAt,
  NULL_CELL,
  NULL_KEY,
  pinned,
  QUOTE,
  SPACE,
  splat,
  TAB,
} from './bytes';
import { plainBytesIn } from './cells';
import {
  IRREGULAR_PART,
  NULL_PART,
  NULL_SIGNATURE,
  partEnd,
  partStart,
  readPart,
  signatureOf,
  signatureOfText,
} from './keys';

/**
 * Returns the address of the first byte that is either of two given bytes. The caller must be sure that there is one.
 */
function find(from: i32, one: i32, other: i32): i32 {
  let at = from;
  let found = 0;
  for (; found === 0; at += 16) {
    const bytes = v128.load(at);
    found = i8x16.bitmask(v128.or(i8x16.eq(bytes, splat(one)), i8x16.eq(bytes, splat(other))));
  }
  return at - 16 + ctz(found);
}

function readCell(start: i32, end: i32, rules: i32): i32 {
  if (end - start === 2 && load<u16>(start) === NULL_CELL) return NULL_PART;
  const kind = inline.always(readPart(start, end, rules));
  return kind === NULL_PART && load<i32>(rules, FLAGS) & HAS_TRUE_NULLS ? IRREGULAR_PART : kind;
}

/**
 * Adds lines to the batch while their key is one short cell that cannot be null. Returns the batch's new size, and
 * leaves the next line's address in CURSOR.
 */
function addPlainLines(from: i32, end: i32, count: i32, rules: i32): i32 {
  const marker = signatureOfText(rules + NULL_MARKER);
  const swaps = pinned(splat(QUOTE ^ SPACE));
  const spaces = pinned(splat(SPACE));
  const lineEnds = pinned(splat(LF));
  const last = pinned(area + 4 * BATCH);
  let line = from;
  let row = area + 4 * count;
  for (; row < last; row += 4) {
    if (line >= end) break;
    const keyStart = line + 1;
    const keyEnd = keyStart + inline.always(plainBytesIn(v128.load(keyStart), swaps, spaces));
    if (byteAt(keyEnd) !== FIELD_SEPARATOR) break;
    if (keyStart === keyEnd) break;
    const signature = inline.always(signatureOf(keyStart, keyEnd));
    if (signature === marker) break;
    if (signature === NULL_SIGNATURE) break;
    // Most lines end within 64 bytes, and searching all of those at once needs no branch.
    const length = i32(ctz(inline.always(maskAt(line, lineEnds))));
    line = length < 64 ? line + length : inline.always(findByte(line + 64, LF));
    store<i32>(row, keyStart, KEY_STARTS);
    store<i32>(row, keyEnd, KEY_ENDS);
    store<i32>(row, keyEnd + 1, STARTS);
    store<i32>(row, line++, ENDS);
  }
  store<i32>(area, line, CURSOR);
  return (row - area) >> 2;
}

/**
 * Makes a batch of the lines, from CURSOR on, that an earlier join step or stage wrote. Returns the number of rows
 * whose keys it left to the TypeScript fallback. Those rows are listed in PICKED, and their KEY_STARTS point to the
 * start of their line. Each part of the key has its own block of scan settings, because each may have another null
 * marker.
 */
export function scanCarriedRows(end: i32): i32 {
  const flags = load<i32>(area + SCAN_PROGRAM, FLAGS);
  const programs = load<i32>(area + SCAN_PROGRAM, KEY_COLUMNS);
  const parts = load<i32>(area + SCAN_PROGRAM, KEY_COLUMNS + 4);
  const isInPlace = parts === 1;
  let line = load<i32>(area, CURSOR);
  let out = load<i32>(area, COPIED);
  let nullKeys = 0;
  let picked = 0;
  // The fast loop stops at each key that is not plain. After 64 tries, the rest of the batch goes without it.
  let plainTries = isInPlace ? 64 : 0;
  let count = 0;
  for (; line < end && count < BATCH; count++) {
    if (plainTries-- > 0) {
      count = addPlainLines(line, end, count, load<i32>(programs));
      line = load<i32>(area, CURSOR);
      if (line >= end || count === BATCH) break;
    }
    const row = area + 4 * count;
    let keyStart = out;
    let keyEnd = out;
    let kinds = 0;
    let cellEnd = line;
    for (let part = 0; part < parts; part++) {
      const start = cellEnd + 1;
      cellEnd = inline.always(find(start, FIELD_SEPARATOR, LF));
      const kind = inline.always(readCell(start, cellEnd, load<i32>(programs + 4 * part)));
      kinds |= kind;
      const length = kind === NULL_PART ? 0 : partEnd - partStart;
      if (isInPlace) {
        keyStart = kind === NULL_PART ? start : partStart;
        keyEnd = keyStart + length;
      } else {
        keyEnd = inline.always(copy(out, kind === NULL_PART ? start : partStart, length));
        store<u8>(keyEnd, TAB);
        out = keyEnd + 1;
      }
    }
    if (kinds & IRREGULAR_PART) {
      keyStart = line;
      store<i32>(area + 4 * picked++, count, PICKED);
    } else if (kinds === NULL_PART && !(flags & MATCHES_NULLS)) {
      keyStart = NULL_KEY;
      nullKeys++;
    }
    const lineEnd = inline.always(findByte(cellEnd, LF));
    store<i32>(row, min(cellEnd + 1, lineEnd), STARTS);
    store<i32>(row, lineEnd, ENDS);
    store<i32>(row, keyStart, KEY_STARTS);
    store<i32>(row, keyEnd, KEY_ENDS);
    line = lineEnd + 1;
  }
  store<i32>(area, line, CURSOR);
  store<i32>(area, out, COPIED);
  store<i32>(area, count, ROW_COUNT);
  store<i32>(area, nullKeys, NULL_KEYS);
  return picked;
}

/**
 * Makes a batch of lines that start with a ready-made key, and returns where the next line starts. It stops at a line
 * whose key may be null or is missing, which `KeyedLineScanner` then reads.
 */
export function scanKeyedLines(from: i32, end: i32): i32 {
  let line = from;
  let row = area;
  for (; line < end && row < area + 4 * BATCH; row += 4) {
    const keyEnd = inline.always(find(line, FIELD_SEPARATOR, LF));
    if (byteAt(keyEnd) === LF || byteAt(line) === ESCAPE) break;
    store<i32>(row, line, KEY_STARTS);
    store<i32>(row, keyEnd, KEY_ENDS);
    store<i32>(row, keyEnd + 1, STARTS);
    line = inline.always(findByte(line, LF)) + 1;
    store<i32>(row, line - 1, ENDS);
  }
  store<i32>(area, (row - area) >> 2, ROW_COUNT);
  return line;
}
