// Checks a line, and notes where the value of each known key lies. Rows mostly have their keys in one order, so each key
// is first compared with the one that came next last time. A function returns where it ended, or 0 to hand the line back.
import {
  BACKSLASH,
  byteAt,
  CR,
  controlsIn,
  LF,
  QUOTE,
  SPACE,
  sameBytes,
  splat,
  TAB,
} from '../../../kernel/assembly/bytes';
import * as layout from '../layout';
import { findEntry } from './entries';
import { kindOfLongFraction, kindOfLongInteger, UNSURE } from './long-numbers';

/**
 * The number of the current line. A node in the tree of JSON keys has a value only if it bears this stamp, so nodes
 * never have to be cleared.
 */
export let stamp = 0;
let isSurvey = false;
// The kind of the value that was parsed last, and a running count of the spaces between tokens.
let kind = 0;
let spaces = 0;

export function stopsIn(bytes: v128): i32 {
  const signs = v128.or(i8x16.eq(bytes, splat(QUOTE)), i8x16.eq(bytes, splat(BACKSLASH)));
  return i8x16.bitmask(v128.or(signs, controlsIn(bytes)));
}

export function isSpace(byte: i32): bool {
  return byte === SPACE || byte === TAB || byte === CR;
}

function afterSpaces(from: i32): i32 {
  let at = from;
  while (byteAt(at) <= SPACE && isSpace(byteAt(at))) {
    at++;
    spaces++;
  }
  return at;
}

/** Reads the four hexadecimal digits of an escape. The result is negative if they are not such digits. */
export function codeAt(at: i32): i32 {
  let code = 0;
  for (let index = 0; index < 4; index++) {
    const byte = byteAt(at + index);
    if (u32(byte - 0x30) < 10) code = (code << 4) | (byte - 0x30);
    else if (u32((byte | 0x20) - 0x61) < 6) code = (code << 4) | ((byte | 0x20) - 0x57);
    else return -1;
  }
  return code;
}

/** Returns the byte that a backslash and this letter stand for, or 0 if they are no escape. */
export function unescaped(letter: i32): i32 {
  if (letter === QUOTE || letter === BACKSLASH || letter === 0x2f) return letter;
  if (letter === 0x6e) return LF;
  if (letter === 0x74) return TAB;
  if (letter === 0x72) return CR;
  return letter === 0x62 ? 0x08 : letter === 0x66 ? 0x0c : 0;
}

/** Parses a string. `from` is just after its opening quote. */
function parseString(from: i32): i32 {
  let at = from;
  kind = layout.STRING;
  while (true) {
    const stops = inline.always(stopsIn(v128.load(at)));
    if (stops === 0) {
      at += 16;
      continue;
    }
    at += ctz(stops);
    if (byteAt(at) !== BACKSLASH) break;
    kind = layout.STRING | layout.RESPELLED;
    if (byteAt(at + 1) === 0x75 ? codeAt(at + 2) < 0 : unescaped(byteAt(at + 1)) === 0) break;
    at += 2;
  }
  return byteAt(at) === QUOTE ? at + 1 : 0;
}

function afterDigits(from: i32): i32 {
  let at = from;
  let count = 16;
  while (count === 16) {
    count = ctz(~i8x16.bitmask(i8x16.lt_u(i8x16.sub(v128.load(at), splat(0x30)), splat(10))));
    at += count;
  }
  return at;
}

function parseNumber(from: i32, node: i32): i32 {
  const first = from + i32(byteAt(from) === 0x2d);
  const point = inline.always(afterDigits(first));
  if (point === first || (byteAt(first) === 0x30 && point > first + 1)) return 0;
  let at = point;
  let scale = 0;
  kind = layout.INTEGER;
  if (byteAt(at) === 0x2e) {
    at = inline.always(afterDigits(at + 1));
    scale = at - point - 1;
    kind = layout.FRACTION;
    if (scale === 0) return 0;
  }
  if ((byteAt(at) | 0x20) === 0x65) {
    const digits = at + 1 + i32(byteAt(at + 1) === 0x2b || byteAt(at + 1) === 0x2d);
    at = inline.always(afterDigits(digits));
    kind = layout.FRACTION | layout.EXPONENT;
    if (at === digits || (isSurvey && at - digits > 2)) return 0;
  }
  if (isSurvey && node !== 0) {
    const whole = point - first;
    if (whole > load<i32>(node, layout.WHOLE_DIGITS)) store<i32>(node, whole, layout.WHOLE_DIGITS);
    if (scale > load<i32>(node, layout.SCALE)) store<i32>(node, scale, layout.SCALE);
    if (whole + scale > layout.SAFE_DIGITS) {
      const extra = kind === layout.INTEGER ? kindOfLongInteger(from, first, whole) : kindOfLongFraction(first, at);
      if (extra === UNSURE) return 0;
      kind |= extra;
    } else if (load<u16>(from) === 0x302d && kind === layout.INTEGER) kind = layout.FRACTION;
  }
  return at;
}

/** Parses a JSON value. `node` is its key's node in the tree of JSON keys, or 0 if the value is only validated. */
function parseValue(at: i32, node: i32, depth: i32): i32 {
  const byte = byteAt(at);
  if (byte === QUOTE) return inline.always(parseString(at + 1));
  return byte <= 0x39 ? inline.always(parseNumber(at, node)) : parseOther(at, node, depth);
}

function parseOther(at: i32, node: i32, depth: i32): i32 {
  const byte = byteAt(at);
  if ((byte | 0x20) === 0x7b) {
    if (depth >= layout.MOST_DEPTH) return 0;
    const before = spaces;
    const entered = node !== 0 && load<i32>(node, layout.IS_ENTERED) !== 0 ? node : 0;
    const end = byte === 0x7b ? parseObject(at, entered, depth + 1) : parseList(at, depth + 1);
    kind = spaces === before ? layout.NESTED : layout.NESTED | layout.RESPELLED;
    return end;
  }
  // The words null, true and false, as little-endian numbers.
  const word = load<i32>(at);
  kind = word === 0x6c6c756e ? layout.NULL : layout.BOOLEAN;
  if (word === 0x6c6c756e || word === 0x65757274) return at + 4;
  return word === 0x736c6166 && byteAt(at + 4) === 0x65 ? at + 5 : 0;
}

function parseList(from: i32, depth: i32): i32 {
  let at = inline.always(afterSpaces(from + 1));
  if (byteAt(at) === 0x5d) return at + 1;
  while (true) {
    at = parseValue(at, 0, depth);
    if (at === 0) return 0;
    at = inline.always(afterSpaces(at));
    if (byteAt(at) !== 0x2c) break;
    at = inline.always(afterSpaces(at + 1));
  }
  return byteAt(at) === 0x5d ? at + 1 : 0;
}

function parseObject(from: i32, parent: i32, depth: i32): i32 {
  let at = inline.always(afterSpaces(from + 1));
  if (byteAt(at) === 0x7d) return at + 1;
  // `guess` is the address of the integer that holds the likely next entry. For an object that has no node in the tree
  // of JSON keys, that integer is always 0.
  let guess = parent + layout.FIRST_ENTRY;
  while (true) {
    if (byteAt(at++) !== QUOTE) return 0;
    let entry = load<i32>(guess);
    if (
      entry !== 0 &&
      inline.always(sameBytes(at, load<i32>(entry, layout.KEY), load<i32>(entry, layout.KEY_LENGTH)))
    ) {
      at += load<i32>(entry, layout.KEY_LENGTH);
    } else {
      const key = at;
      at = inline.always(parseString(key));
      if (at === 0) return 0;
      entry = parent === 0 ? 0 : findEntry(parent, key, at - key);
      if (entry !== 0) store<i32>(guess, entry);
      else if (parent !== 0 && (kind !== layout.STRING || load<i32>(parent, layout.IS_CLOSED) === 0)) return 0;
    }
    at = inline.always(afterSpaces(at));
    if (byteAt(at) !== 0x3a) return 0;
    const start = inline.always(afterSpaces(at + 1));
    const node = entry === 0 ? 0 : load<i32>(entry, layout.NODE);
    at = inline.always(parseValue(start, node, depth));
    if (at === 0) return 0;
    if (entry !== 0) guess = entry + layout.NEXT_ENTRY;
    if (node !== 0) {
      if (load<i32>(node, layout.STAMP) === stamp) return 0;
      store<i32>(node, stamp, layout.STAMP);
      if (isSurvey) {
        store<i32>(node, load<i32>(node, layout.KINDS) | kind, layout.KINDS);
        store<i64>(node, load<i64>(node, layout.TEXT_BYTES) + (at - start), layout.TEXT_BYTES);
      } else {
        store<i32>(node, start, layout.START);
        store<i32>(node, at, layout.END);
        store<i32>(node, kind, layout.KIND);
      }
    }
    at = inline.always(afterSpaces(at));
    if (byteAt(at) !== 0x2c) break;
    at = inline.always(afterSpaces(at + 1));
  }
  return byteAt(at) === 0x7d ? at + 1 : 0;
}

/** Parses one line of JSON, and returns where the next line starts, or 0 if it is left to the TypeScript parser. */
export function parseLine(from: i32): i32 {
  if (++stamp === i32.MAX_VALUE) {
    for (let node = 0; node < layout.MOST_NODES; node++) store<i32>(layout.NODES + node * layout.NODE_BYTES, 0);
    stamp = 1;
  }
  const start = inline.always(afterSpaces(from));
  const end = byteAt(start) === 0x7b ? parseObject(start, layout.NODES, 1) : 0;
  if (end === 0) return 0;
  const last = inline.always(afterSpaces(end));
  return byteAt(last) === LF ? last + 1 : 0;
}

/** Returns where the next line starts if this one is blank, or else 0. */
export function afterBlankLine(from: i32): i32 {
  const at = inline.always(afterSpaces(from));
  return byteAt(at) === LF ? at + 1 : 0;
}

/**
 * Adds the lines' values to the statistics that each JSON key has for type inference. Returns the start of the first
 * line that it did not take.
 */
export function surveyRows(from: i32, to: i32): i32 {
  let at = from;
  let lines = 0;
  let rows = 0;
  isSurvey = true;
  for (; at < to; lines++) {
    let next = afterBlankLine(at);
    if (next === 0) {
      next = parseLine(at);
      if (next === 0) break;
      rows++;
    }
    at = next;
  }
  store<i32>(layout.LINES, lines);
  store<i32>(layout.ROW_COUNT, rows);
  return at;
}
