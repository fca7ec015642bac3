// Turns the regular rows of a sheet's XML into JSON Lines, as ../sheet.ts and ../row-copier.ts do with any row.
//
// A row is written to the output as it is read, and its cells' summaries are noted beside it. Only when the row has
// ended well are they added to the summaries of their columns, so a row that is left to the XML library leaves no trace.
import { byteAt, copy, LF, QUOTE, sameBytes } from '../../../kernel/assembly/bytes';
import { readEight, skipDigits, ZERO } from '../../../kernel/assembly/decimals/digits';
import { BOOLEAN, STRING } from '../../jsonl/layout';
import { writeDecimal } from '../../parquet/assembly/format-values';
import * as layout from '../layout';
import { loadString, respellValue } from './host';
import { spellValue } from './numbers';
import {
  AMPERSAND,
  attributeR,
  attributeS,
  attributeT,
  closeTag,
  copyText,
  copyTextElement,
  findSign,
  isEmptyTag,
  isLetter,
  LESS_THAN,
  NAME_C,
  NAME_F,
  NAME_IS,
  NAME_ROW,
  NAME_V,
  openTag,
  textEnd,
} from './xml';

const MOST_ROWS = 1 << 20;
const OUTPUT_END = layout.OUTPUT + layout.FULL_OUTPUT;
const COMMA = 0x2c;

/**
 * These hold the state of the row that is being read: its end in the output, its last column and the address at which
 * the next cell is described for type inference.
 */
let out = 0;
let column = 0;
let summary = 0;
let hasText = false;

/** Parses an integer of up to eight digits that is followed by the byte `closer`. Returns -1 for any other text. */
function numberAt(start: i32, closer: i32): i32 {
  const length = inline.always(skipDigits(start, start + 9)) - start;
  return u32(length - 1) < 8 && byteAt(start + length) === closer ? i32(inline.always(readEight(start, length))) : -1;
}

/** Returns the column of a cell reference such as `AB12`, counted from 0, or -1. */
function columnAt(start: i32): i32 {
  let number = 0;
  let at = start;
  for (; isLetter(byteAt(at)) && at < start + 3; at++) number = 26 * number + (byteAt(at) & 0x1f);
  return byteAt(at) < 0x41 ? number - 1 : -1;
}

/** Returns the code of a cell's `t` attribute. */
function typeAt(start: i32): i32 {
  const letter = byteAt(start);
  if (byteAt(start + 1) === QUOTE) {
    if (letter === 0x73) return layout.SHARED_CELL;
    if (letter === 0x6e) return layout.NUMBER_CELL;
    if (letter === 0x62) return layout.BOOLEAN_CELL;
    return letter === 0x64 ? layout.ISO_CELL : layout.ERROR_CELL;
  }
  // `str` marks a formula's text. A cell of any other type is treated as an error cell, whose value is read as text.
  return load<u32>(start) === 0x22727473 ? layout.FORMULA_TEXT_CELL : layout.ERROR_CELL;
}

function codeOf(style: i32): i32 {
  return byteAt(layout.CODES + style);
}

/** Makes a JSON string of the text between `to + 1` and `end` by putting quotes around it. Returns the string's end. */
function asString(to: i32, end: i32): i32 {
  store<u8>(to, QUOTE);
  store<u8>(end, QUOTE);
  store<i32>(summary, STRING, layout.KINDS);
  return end + 1;
}

/**
 * Closes the JSON string of a spreadsheet cell that holds text, and returns its end. If the cell has the AS_EXACT
 * style, text that is a number is rewritten as that number.
 */
function asText(to: i32, end: i32, style: i32): i32 {
  const next = asString(to, end);
  return codeOf(style) === layout.AS_EXACT ? respellValue(layout.TEXT_CELL, style, to, next, summary) : next;
}

function copySharedString(to: i32, index: i32): i32 {
  if (index < 0) return 0;
  if (index >= load<i32>(layout.HELD_STRINGS)) return loadString(index, to);
  const entry = load<i32>(layout.STRING_INDEX) - 4 * index;
  const length = load<i32>(entry - 4) - load<i32>(entry);
  return length > layout.FULL_OUTPUT ? 0 : inline.always(copy(to, load<i32>(entry), length));
}

/** Writes the value that a `<v>` element holds. Returns its end, or 0. */
function writeValue(to: i32, start: i32, end: i32, type: i32, style: i32): i32 {
  if (type === layout.SHARED_CELL) {
    const next = inline.always(copySharedString(to + 1, inline.always(numberAt(start, LESS_THAN))));
    return next === 0 ? 0 : inline.always(asText(to, next, style));
  }
  if (type === layout.BOOLEAN_CELL) {
    const bit = byteAt(start) - ZERO;
    // These integers hold the bytes of true and false.
    store<u64>(to, bit === 1 ? 0x65757274 : (u64(0x65) << 32) | 0x736c6166);
    store<i32>(summary, BOOLEAN, layout.KINDS);
    return end === start + 1 && u32(bit) < 2 ? to + 5 - bit : 0;
  }
  const spelled = type === layout.NUMBER_CELL ? spellValue(to, start, end, codeOf(style), summary) : 0;
  if (spelled !== 0) return spelled;
  if (copyText(start, to + 1) !== end) return 0;
  const next = asString(to, textEnd);
  return type === layout.NUMBER_CELL || type === layout.ISO_CELL ? respellValue(type, style, to, next, summary) : next;
}

/** Reads what lies between a cell's tags, and adds a property to the row's JSON object if the cell has a value. */
function readContent(from: i32, type: i32, style: i32): i32 {
  store<u16>(out, COMMA | (QUOTE << 8));
  store<u8>(out, ZERO + column, 2);
  const to = (column < 10 ? out + 3 : writeDecimal(out + 2, column, 0)) + 2;
  store<u16>(to - 2, QUOTE | (0x3a << 8));
  store<u64>(summary, 0, layout.WHOLE_DIGITS);

  const formula = inline.always(openTag(from, NAME_F));
  let at = formula === 0 ? from : isEmptyTag ? formula : closeTag(findSign(formula, LESS_THAN), NAME_F);
  const value = inline.always(openTag(at, NAME_V));
  let next = 0;
  if (value === 0) {
    const inside = inline.always(openTag(at, NAME_IS));
    if (inside === 0) return formula === 0 ? at : 0;
    at = isEmptyTag ? 0 : inline.always(closeTag(copyTextElement(inside, to + 1), NAME_IS));
    if (at !== 0) next = inline.always(asText(to, textEnd, style));
  } else {
    const end = isEmptyTag ? value : inline.always(findSign(value, LESS_THAN));
    at = isEmptyTag ? value : inline.always(closeTag(end, NAME_V));
    if (end === value && type !== layout.FORMULA_TEXT_CELL) return formula === 0 ? at : 0;
    // The TypeScript fallback refuses a formula whose 0 was never calculated.
    const mayBeZero = byteAt(value) === AMPERSAND || (end === value + 1 && byteAt(value) === ZERO);
    if (at === 0 || (formula !== 0 && mayBeZero && load<i32>(layout.IS_UNCALCULATED) !== 0)) return 0;
    next = end === value ? asString(to, to + 1) : inline.always(writeValue(to, value, end, type, style));
  }
  if (next === 0) return 0;

  const quotes = i32(byteAt(to) === QUOTE);
  const comment = load<i32>(layout.COMMENT_LENGTH);
  if (comment > 0 && summary === layout.CELLS && sameBytes(to + quotes, layout.COMMENT, comment)) return 0;
  const length = next - to - 2 * quotes;
  if (length > 0) hasText = true;
  store<i32>(summary, column, layout.COLUMN);
  store<f64>(summary, f64(length), layout.TEXT_BYTES);
  summary += layout.SUMMARY_BYTES;
  out = next;
  return at;
}

/** Reads a row's cells and its end tag. */
function readCells(from: i32): i32 {
  let at = from;
  while (at !== 0 && out < OUTPUT_END) {
    const inside = inline.always(openTag(at, NAME_C));
    if (inside === 0) return inline.always(closeTag(at, NAME_ROW));
    const own = attributeR === 0 ? column + 1 : inline.always(columnAt(attributeR));
    const style = attributeS === 0 ? 0 : inline.always(numberAt(attributeS, QUOTE));
    if (own <= column || own >= layout.MOST_SUMMARIES || u32(style) >= u32(layout.MOST_STYLES)) return 0;
    column = own;
    const type = attributeT === 0 ? layout.NUMBER_CELL : inline.always(typeAt(attributeT));
    at = isEmptyTag ? inside : inline.always(closeTag(inline.always(readContent(inside, type, style)), NAME_C));
  }
  return 0;
}

function addSummaries(): void {
  for (let cell = layout.CELLS; cell < summary; cell += layout.SUMMARY_BYTES) {
    const all = layout.COLUMNS + layout.SUMMARY_BYTES * load<i32>(cell, layout.COLUMN);
    const kinds = load<i32>(all, layout.KINDS) | load<i32>(cell, layout.KINDS);
    v128.store(all, i32x4.replace_lane(i32x4.max_s(v128.load(all), v128.load(cell)), 0, kinds));
    store<f64>(all, load<f64>(all, layout.TEXT_BYTES) + load<f64>(cell, layout.TEXT_BYTES), layout.TEXT_BYTES);
  }
}

/**
 * Reads rows until one is unusual, the output is full, or a row from number `limit` on holds a value. A row's line in
 * the output has the row's number, so empty rows become empty lines. Returns the start of the first row not taken.
 */
export function scanRows(from: i32, limit: i32): i32 {
  let at = from;
  let end = layout.OUTPUT;
  let count = 0;
  while (true) {
    const inside = openTag(at, NAME_ROW);
    const last = load<i32>(layout.LAST_ROW);
    const number = attributeR === 0 ? last + 1 : numberAt(attributeR, QUOTE);
    if (inside === 0 || number <= last || number > MOST_ROWS) break;
    const gap = number - load<i32>(layout.LAST_FILLED_ROW) - 1;
    const start = end + gap;
    out = start;
    column = -1;
    summary = layout.CELLS;
    hasText = false;
    const next = isEmptyTag ? inside : readCells(inside);
    if (next === 0) break;
    if (hasText) {
      const length = out - start - 1;
      const isHeader = length === load<i32>(layout.HEADER_LENGTH) && sameBytes(start + 1, layout.HEADER, length);
      if (number >= limit || isHeader) break;
      if (gap > 0) memory.fill(end, u8(LF), gap);
      // A brace replaces the comma before the first property of the row's JSON object.
      store<u8>(start, 0x7b);
      store<u16>(out, 0x7d | (LF << 8));
      end = out + 2;
      addSummaries();
      store<i32>(layout.LAST_FILLED_ROW, number);
      count++;
    }
    store<i32>(layout.LAST_ROW, number);
    at = next;
  }
  store<i32>(layout.COUNT, count);
  store<i32>(layout.OUTPUT_LENGTH, end - layout.OUTPUT);
  return at;
}
