// Turns JSON lines into a batch of rows with their keys, as the join takes them. typed/batch-builder.ts does the same
// for the lines that the TypeScript parser reads.
import {
  BACKSLASH,
  byteAt,
  CR,
  controlsIn,
  copy,
  ESCAPE,
  FIELD_SEPARATOR,
  LF,
  QUOTE,
  splat,
  TAB,
} from '../../../kernel/assembly/bytes';
import * as layout from '../layout';
import { afterBlankLine, codeAt, isSpace, parseLine, stamp, unescaped } from './parse';

const OUTPUT_END = layout.OUTPUT + layout.OUTPUT_BYTES;

/** Copies a list or an object without the spaces between its parts, and returns the end of the copy. */
function compact(to: i32, start: i32, end: i32): i32 {
  let out = to;
  let isInString = false;
  for (let at = start; at < end; at++) {
    const byte = byteAt(at);
    if (byte === QUOTE) isInString = !isInString;
    if (isInString || !isSpace(byte)) store<u8>(out++, byte);
    if (byte === BACKSLASH) store<u8>(out++, byteAt(++at));
  }
  return out;
}

/** Decodes a string's escapes. Returns the end of the text, or 0 if it has half of a surrogate pair. */
function decode(to: i32, start: i32, end: i32): i32 {
  let out = to;
  for (let at = start; at < end; at++) {
    let code = byteAt(at);
    if (code !== BACKSLASH || byteAt(++at) !== 0x75) {
      store<u8>(out++, code === BACKSLASH ? unescaped(byteAt(at)) : code);
      continue;
    }
    code = codeAt(at + 1);
    at += 4;
    if ((code & 0xf800) === 0xd800) {
      const low = load<u16>(at + 1) === 0x755c ? codeAt(at + 3) : 0;
      if (code >= 0xdc00 || (low & 0xfc00) !== 0xdc00) return 0;
      code = 0x10000 + ((code & 0x3ff) << 10) + (low & 0x3ff);
      at += 6;
    }
    const more = i32(code >= 0x80) + i32(code >= 0x800) + i32(code >= 0x10000);
    store<u8>(out++, more === 0 ? code : (0xff80 >> more) | (code >> (6 * more)));
    for (let rest = more - 1; rest >= 0; rest--) store<u8>(out++, 0x80 | ((code >> (6 * rest)) & 0x3f));
  }
  return out;
}

/** Writes text that may need quotes or escapes in this style. Returns its end, or 0 if the line has to be handed back. */
function spell(to: i32, start: i32, end: i32, style: i32, delimiter: i32): i32 {
  let out = to;
  // TSV quotes a value again if it would seem to be quoted.
  const isTsv = style === layout.AS_LITERAL && delimiter === TAB;
  let isQuoted = isTsv && end - start > 1 && byteAt(start) === QUOTE && byteAt(end - 1) === QUOTE;
  for (let at = start; at < end && style === layout.AS_CSV && !isQuoted; at++) {
    const byte = byteAt(at);
    isQuoted = byte === QUOTE || byte === delimiter || byte === LF || byte === CR;
  }
  if (isQuoted) store<u8>(out++, QUOTE);
  for (let at = start; at < end; at++) {
    let byte = byteAt(at);
    if (byte === ESCAPE || byte === FIELD_SEPARATOR) return 0;
    if (byte === LF || byte === CR || (byte === TAB && delimiter === TAB)) {
      const isLiteral = style === layout.AS_LITERAL;
      if (isLiteral && delimiter !== TAB) return 0;
      store<u8>(out++, ESCAPE);
      if (isLiteral) byte = byte === TAB ? 0x74 : byte === LF ? 0x6e : 0x72;
      else byte = byte === TAB ? 0x31 : byte === LF ? 0x32 : 0x33;
    } else if (byte === delimiter && !isQuoted) return 0;
    else if (byte === QUOTE && isQuoted) store<u8>(out++, QUOTE);
    store<u8>(out++, byte);
  }
  if (isQuoted) store<u8>(out++, QUOTE);
  return out;
}

/**
 * Writes the value that a JSON key has in this line as a cell. Returns its end, or 0 if the line has to be left to the
 * TypeScript fallback.
 */
function appendText(out: i32, node: i32, style: i32, delimiter: i32): i32 {
  const kind = load<i32>(node, layout.KIND);
  let start = load<i32>(node, layout.START) + (kind & layout.STRING);
  let end = load<i32>(node, layout.END) - (kind & layout.STRING);
  if (kind & layout.RESPELLED) {
    end = kind & layout.STRING ? decode(layout.SCRATCH, start, end) : compact(layout.SCRATCH, start, end);
    start = layout.SCRATCH;
    if (end === 0) return 0;
  }
  const length = end - start;
  if (length === 0 && style === layout.AS_CSV) {
    store<u16>(out, 0x2222);
    return out + 2;
  }
  for (let at = 0; at < length; at += 16) {
    const bytes = v128.load(start + at);
    v128.store(out + at, bytes);
    const signs = v128.or(i8x16.eq(bytes, splat(delimiter)), i8x16.eq(bytes, splat(QUOTE)));
    const marks = i8x16.bitmask(v128.or(signs, controlsIn(bytes)));
    if (marks !== 0 && at + ctz(marks) < length) return spell(out, start, end, style, delimiter);
  }
  return out + length;
}

function hasValue(node: i32): bool {
  return load<i32>(node, layout.STAMP) === stamp && load<i32>(node, layout.KIND) !== layout.NULL;
}

/** Whether the output has room for a JSON key's value, which may double in length and gain quotes. */
function hasRoom(out: i32, step: i32, node: i32): bool {
  const length = load<i32>(node, layout.END) - load<i32>(node, layout.START);
  return out + 2 * length + load<i32>(step, layout.TEXT_LENGTH) + 8 < OUTPUT_END;
}

function appendStepText(out: i32, step: i32): i32 {
  return inline.always(copy(out, load<i32>(step, layout.TEXT), load<i32>(step, layout.TEXT_LENGTH)));
}

let isNullKey = false;

/** Writes the row's join key, one part for each step in the list. A step's text is written for an empty string. */
function appendKey(from: i32, stepsEnd: i32): i32 {
  let out = from;
  isNullKey = false;
  for (let step = layout.STEPS; step < stepsEnd; step += layout.STEP_BYTES) {
    const node = load<i32>(step, layout.STEP_NODE);
    if (!inline.always(hasRoom(out, step, node))) return 0;
    if (inline.always(hasValue(node))) {
      const end = appendText(out, node, layout.AS_CELL, TAB);
      if (end === 0) return 0;
      out = end === out ? inline.always(appendStepText(out, step)) : end;
    } else isNullKey = true;
    store<u8>(out++, TAB);
  }
  return out;
}

function appendFields(from: i32, steps: i32, stepsEnd: i32): i32 {
  let out = from;
  for (let step = steps; step < stepsEnd; step += layout.STEP_BYTES) {
    const node = load<i32>(step, layout.STEP_NODE);
    const style = load<i32>(step, layout.STYLE);
    if (!inline.always(hasRoom(out, step, node))) return 0;
    if (!inline.always(hasValue(node))) out = inline.always(appendStepText(out, step));
    else if (style === layout.AS_JSON) {
      const start = load<i32>(node, layout.START);
      const end = load<i32>(node, layout.END);
      const isSpaced = load<i32>(node, layout.KIND) === (layout.NESTED | layout.RESPELLED);
      // These two bytes are JSON_MARK, which tells the writer that the cell is valid JSON.
      store<u16>(out, 0x4a10);
      out = isSpaced ? compact(out + 2, start, end) : inline.always(copy(out + 2, start, end - start));
    } else {
      out = appendText(out, node, style, load<i32>(step, layout.DELIMITER));
      if (out === 0) return 0;
    }
    store<u8>(out++, load<i32>(step, layout.CLOSER));
  }
  return out;
}

/**
 * Fills one batch, whose offsets are as if the output lay at `base`. Returns the start of the first line that it did
 * not take. Unless IS_FULL is set, the TypeScript fallback has to parse that line.
 */
export function scanRows(from: i32, to: i32, keys: i32, cells: i32, matchesNulls: bool, base: i32): i32 {
  const fieldSteps = layout.STEPS + keys * layout.STEP_BYTES;
  const shift = base - layout.OUTPUT;
  let at = from;
  let out = layout.OUTPUT;
  let lines = 0;
  let rows = 0;
  let nullKeys = 0;
  let isFull = false;
  for (; at < to && !isFull; lines++) {
    let next = afterBlankLine(at);
    if (next === 0) {
      next = parseLine(at);
      const start = next === 0 ? 0 : appendKey(out, fieldSteps);
      const end = start === 0 ? 0 : appendFields(start, fieldSteps, fieldSteps + cells * layout.STEP_BYTES);
      if (end === 0) break;
      const isNull = isNullKey && !matchesNulls;
      const list = layout.LISTS + 4 * rows++;
      store<i32>(list, start + shift);
      store<i32>(list, max(start, end - 1) + shift, 4 * layout.BATCH);
      store<i32>(list, isNull ? -1 : out + shift, 8 * layout.BATCH);
      store<i32>(list, max(out, start - 1) + shift, 12 * layout.BATCH);
      nullKeys += i32(isNull);
      out = end;
      isFull = rows === layout.BATCH || out > layout.OUTPUT + layout.OUTPUT_BYTES / 2;
    }
    at = next;
  }
  store<i32>(layout.LINES, lines);
  store<i32>(layout.ROW_COUNT, rows);
  store<i32>(layout.NULL_KEYS, nullKeys);
  store<i32>(layout.OUTPUT_LENGTH, out - layout.OUTPUT);
  store<i32>(layout.IS_FULL, i32(isFull));
  return at;
}
