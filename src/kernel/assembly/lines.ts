// The reducer's merge join of sorted text lines, for results that take both tables' rows whole.
//
// The lines of one key are listed by table, each list is kept in byte order so that the result does not depend on the
// sort before it, and then their product is written. A key is joined only once a valid line with a later key proves
// that it is complete. Null keys, bad lines and very large keys are left to `LineReducer` in TypeScript.
import { BATCH, LINES, OUTPUT, OUTPUT_BYTES, OUTPUT_LENGTH, PICKED, STARTS, WRITE_PROGRAM, WRITTEN } from '../area';
import {
  CONTROL,
  END,
  FILLERS,
  HIGH,
  LAST_PRINTABLE,
  LINE_COUNTS,
  PART_SEPARATOR,
  TAGS,
  WRITTEN_DELIMITER,
  WRITTEN_KEYS,
  WRITTEN_TABLES,
} from '../wire';
import { addToWord, area, byteAt, copy, findByte, LF, SPACE, sameBytes, TAB } from './bytes';

/** The size of the list of one table's rows for the current key. Each row has an address and a length in it. */
const LIST_BYTES = 8 * BATCH;
/**
 * Rows are put in byte order by insertion, which moves at most this many bytes of the list. Input that was sorted in a
 * locale's order may need more, and the key is then handed back to the TypeScript fallback.
 */
const FURTHEST_MOVE = 8 * 64;

const NO_TAG = -1;

/**
 * Returns how many leading bytes two texts share. The result may exceed `length` if all `length` bytes are the same.
 */
function sharedBytes(a: i32, b: i32, length: i32): i32 {
  let at = 0;
  let equal = 0;
  do {
    equal = ctz(~i8x16.bitmask(i8x16.eq(v128.load(a + at), v128.load(b + at))));
    at += equal;
  } while (equal === 16 && at < length);
  return at;
}

function comesAfter(a: i32, aLength: i32, b: i32, bLength: i32): bool {
  const shared = inline.always(sharedBytes(a, b, min(aLength, bLength)));
  return shared < min(aLength, bLength) ? byteAt(a + shared) > byteAt(b + shared) : aLength > bLength;
}

/** Parses two digits. Returns 999 if they are not digits. */
function twoDigitsAt(at: i32): i32 {
  const tens = byteAt(at) - 0x30;
  const units = byteAt(at + 1) - 0x30;
  return u32(tens) > 9 || u32(units) > 9 ? 999 : 10 * tens + units;
}

/** Returns the length of a line's key, including its tab. Returns zero if the key is null or malformed. */
function keyLengthAt(start: i32): i32 {
  let at = start;
  for (let code = inline.always(twoDigitsAt(at)); code !== END; code = inline.always(twoDigitsAt(at))) {
    at += 2;
    if (code === PART_SEPARATOR || (code > CONTROL && code < HIGH)) continue;
    const value = twoDigitsAt(at);
    const isControl = code === CONTROL && value < SPACE && value !== TAB;
    if (!isControl && (code < HIGH || value > 99 || (code - HIGH) * 100 + value + LAST_PRINTABLE >= 0xff)) return 0;
    at += 2;
  }
  return byteAt(at + 2) === TAB ? at + 3 - start : 0;
}

function hasTag(at: i32, tag: i32): bool {
  return load<i32>(tag, 4) > 0 && inline.always(sameBytes(at, load<i32>(tag), load<i32>(tag, 4)));
}

function tableAt(at: i32): i32 {
  const tags = area + WRITE_PROGRAM + TAGS;
  return inline.always(hasTag(at, tags + 8)) ? 1 : inline.always(hasTag(at, tags)) ? 0 : NO_TAG;
}

/**
 * Inserts a row into a list that is kept in byte order. Returns false if the list is full or the row is far out of
 * place.
 */
function addRow(list: i32, end: i32, start: i32, length: i32): bool {
  let place = end;
  for (
    ;
    place > list && inline.always(comesAfter(load<i32>(place - 8), load<i32>(place - 4), start, length));
    place -= 8
  ) {
    if (end - place === FURTHEST_MOVE) return false;
    store<i64>(place, load<i64>(place - 8));
  }
  store<i32>(place, start);
  store<i32>(place, length, 4);
  return end + 8 < list + LIST_BYTES;
}

/** Writes every pair of a left and a right row. Returns the end of the output, or zero if the pairs do not fit. */
function writeProduct(to: i32, lefts: i32, leftsEnd: i32, rights: i32, rightsEnd: i32): i32 {
  const program = area + WRITE_PROGRAM;
  const limit = area + OUTPUT + OUTPUT_BYTES;
  let out = to;
  for (let left = lefts; left < leftsEnd; left += 8) {
    for (let right = rights; right < rightsEnd; right += 8) {
      if (load<i32>(left, 4) + load<i32>(right, 4) + 2 > limit - out) return 0;
      out = inline.always(copy(out, load<i32>(left), load<i32>(left, 4)));
      if (load<i32>(program, WRITTEN_TABLES) === 2) {
        store<u8>(out, load<i32>(program, WRITTEN_DELIMITER));
        out = inline.always(copy(out + 1, load<i32>(right), load<i32>(right, 4)));
      }
      store<u8>(out++, LF);
    }
  }
  return out;
}

/**
 * Joins each key whose lines are followed by a valid line of a later key, and returns where the first unjoined key
 * starts. The caller must end the text with a line end and pad it with letters, which stop every search.
 */
export function joinLines(from: i32, outputLength: i32, enough: i32): i32 {
  const program = area + WRITE_PROGRAM;
  const lefts = area + STARTS;
  const rights = lefts + LIST_BYTES;
  const output = area + OUTPUT;
  let out = output + outputLength;
  let key = from;
  let keyLength = keyLengthAt(key);
  memory.fill(area + PICKED, 0, 4 * LINE_COUNTS);
  store<i32>(area, 0, LINES);
  store<i32>(area, 0, WRITTEN);
  while (keyLength > 0 && out < output + enough) {
    let leftsEnd = lefts;
    let rightsEnd = rights;
    let line = key;
    do {
      const table = inline.always(tableAt(line + keyLength));
      if (table === NO_TAG) break;
      const start = line + keyLength + load<i32>(program + 8 * table, TAGS + 4);
      const end = inline.always(findByte(start, LF));
      if (!inline.always(addRow(table ? rights : lefts, table ? rightsEnd : leftsEnd, start, end - start))) break;
      leftsEnd += 8 - 8 * table;
      rightsEnd += 8 * table;
      line = end + 1;
    } while (inline.always(sameBytes(line, key, keyLength)));

    const nextLength = keyLengthAt(line);
    if (nextLength === 0 || tableAt(line + nextLength) === NO_TAG || !comesAfter(line, nextLength, key, keyLength))
      break;
    const leftRows = (leftsEnd - lefts) >> 3;
    const rightRows = (rightsEnd - rights) >> 3;
    const tables = i32(leftRows > 0) + 2 * i32(rightRows > 0);
    if (load<i32>(program, WRITTEN_KEYS) & (1 << tables)) {
      const first = leftRows > 0 ? lefts : program + FILLERS;
      const hasSecond = rightRows > 0 && load<i32>(program, WRITTEN_TABLES) === 2;
      const second = hasSecond ? rights : program + FILLERS + 8;
      const firsts = max(leftRows, 1);
      const seconds = hasSecond ? rightRows : 1;
      const end = writeProduct(out, first, first + 8 * firsts, second, second + 8 * seconds);
      if (end === 0) break;
      out = end;
      addToWord(area + WRITTEN, firsts * seconds);
    }
    const counts = area + PICKED + (tables === 3 ? 8 : 0);
    addToWord(counts, leftRows);
    addToWord(counts + 4, rightRows);
    addToWord(area + LINES, leftRows + rightRows);
    key = line;
    keyLength = nextLength;
  }
  store<i32>(area, out - output, OUTPUT_LENGTH);
  return key;
}
