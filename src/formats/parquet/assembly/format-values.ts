// Converts plain Parquet values into their text. Each `write` function writes at `to`, and returns where the text ends.
import * as codes from '../codes';
import { dateOf, floorDivide, JULIAN_EPOCH, MICROS_IN_DAY, powerOfTen, SECONDS_IN_DAY } from './calendar';
import { setCell } from './cells';
import { fail, formatRare } from './host';
import { COLON, LETTER_P, LETTER_S, LETTER_T, MINUS, PLUS, POINT, ZERO, ZEROS } from './signs';

/**
 * Splits a number into eight decimal digits, one in each byte, with the first digit in the lowest byte. The digits are
 * split into halves three times, and each step works on all the groups at once.
 */
function eightDigits(value: u32): u64 {
  const fours = u64(value / 10000) | (u64(value % 10000) << 32);
  const hundreds = ((fours * 10486) >> 20) & 0x7f0000007f;
  const twos = hundreds | ((fours - hundreds * 100) << 16);
  const tens = ((twos * 103) >> 10) & 0x000f000f000f000f;
  return tens | ((twos - tens * 10) << 8);
}

function writeFewDigits(to: i32, value: u32, least: i32): i32 {
  const digits = inline.always(eightDigits(value));
  const unused = min(i32(ctz(digits)) >> 3, 8 - least);
  store<u64>(to, (digits | ZEROS) >> (8 * unused));
  return to + 8 - unused;
}

function writeDigits(to: i32, value: u64, least: i32): i32 {
  if (value < 100000000 && least <= 8) return inline.always(writeFewDigits(to, u32(value), least));
  const high = value / 100000000;
  return writeFewDigits(writeDigits(to, high, max(least - 8, 1)), u32(value - high * 100000000), 8);
}

export function writeDecimal(to: i32, value: i64, scale: i32): i32 {
  store<u8>(to, MINUS);
  const end = writeDigits(to + i32(value < 0), u64(abs(value)), scale + 1);
  if (scale === 0) return end;
  if (scale <= 8) store<u64>(end - scale + 1, load<u64>(end - scale));
  else memory.copy(end - scale + 1, end - scale, scale);
  store<u8>(end - scale, POINT);
  return end + 1;
}

function writeWideDecimal(to: i32, from: i32, length: i32, scale: i32): i32 {
  let value = length > 0 ? i64(load<i8>(from)) : 0;
  for (let i = 1; i < length; i++) {
    if ((value << 8) >> 8 !== value) return to + formatRare(from, length, to);
    value = (value << 8) | load<u8>(from + i);
  }
  return writeDecimal(to, value, scale);
}

/**
 * Writes a float's shortest text by trying ever more decimal places, since most floats have few. No two numbers of 15
 * digits share a double, so the first text that fits is the shortest. Other floats go to the TypeScript fallback.
 */
function writeFloat(to: i32, from: i32, width: i32): i32 {
  const isSingle = width === 4;
  const value = isSingle ? f64(load<f32>(from)) : load<f64>(from);
  const size = abs(value);
  const tooMany = isSingle ? 1e9 : 1e15;
  if (width > 2 && reinterpret<u64>(value) === 0) return writeDecimal(to, 0, 0);
  if (width > 2 && size >= 1e-4 && (size < 1e7 || !isSingle)) {
    for (let scale = 0, power = 1.0; size * power < tooMany; scale++, power *= 10) {
      const digits = nearest(value * power);
      const back = digits / power;
      if ((isSingle ? f64(f32(back)) : back) === value) return writeDecimal(to, i64(digits), scale);
    }
  }
  return to + formatRare(from, width, to);
}

function writeAfter(to: i32, sign: i32, twoDigits: u32): i32 {
  store<u32>(to, sign | ((ZERO + twoDigits / 10) << 8) | ((ZERO + (twoDigits % 10)) << 16));
  return to + 3;
}

export function writeDate(to: i32, days: i64): i32 {
  const date = dateOf(days);
  const year = date >> 16;
  const isUsual = u64(year) < 10000;
  store<u8>(to, year < 0 ? MINUS : PLUS);
  const end = writeDigits(to + i32(!isUsual), u64(abs(year)), isUsual ? 4 : 6);
  return writeAfter(writeAfter(end, MINUS, u32(date >> 8) & 0xff), MINUS, u32(date) & 0xff);
}

/** Writes a time of day. The fraction has no trailing zeros, so that an instant has one text whatever its unit. */
export function writeTime(to: i32, seconds: u32, fraction: u64, scale: i32): i32 {
  let end = writeFewDigits(to, seconds / 3600, 2);
  end = writeAfter(writeAfter(end, COLON, (seconds / 60) % 60), COLON, seconds % 60);
  if (fraction === 0) return end;
  store<u8>(end, POINT);
  end = writeDigits(end + 1, fraction, scale);
  while (load<u8>(end - 1) === ZERO) end--;
  return end;
}

export function writeTimestamp(to: i32, seconds: i64, fraction: i64, scale: i32): i32 {
  const days = inline.always(floorDivide(seconds, SECONDS_IN_DAY));
  const end = writeDate(to, days);
  store<u8>(end, LETTER_T);
  return writeTime(end + 1, u32(seconds - days * SECONDS_IN_DAY), fraction, scale);
}

/**
 * Writes an INT96 timestamp. Spark's microseconds can overflow when it converts them to a Julian day, and the same
 * wrapping arithmetic here restores them.
 */
function writeInt96(to: i32, from: i32): i32 {
  const nanos = load<i64>(from);
  const micros = (i64(load<i32>(from, 8)) - JULIAN_EPOCH) * MICROS_IN_DAY + floorDivide(nanos, 1000);
  const seconds = micros / 1000000 - i64(micros % 1000000 < 0);
  return writeTimestamp(to, seconds, (micros - seconds * 1000000) * 1000 + nanos - floorDivide(nanos, 1000) * 1000, 9);
}

function writeInstant(to: i32, kind: i32, value: i64, scale: i32, perSecond: i64): i32 {
  const seconds = value / perSecond - i64(value % perSecond < 0);
  const fraction = value - seconds * perSecond;
  if (kind === codes.TIMESTAMP) return writeTimestamp(to, seconds, fraction, scale);
  if (value < 0 || value > SECONDS_IN_DAY * perSecond) fail(codes.BAD_TIME);
  return writeTime(to, u32(seconds), fraction, scale);
}

/** Writes a duration in ISO 8601 as seconds alone, such as `-PT90.5S`, so that it has one text whatever its unit. */
function writeDuration(to: i32, value: i64, scale: i32): i32 {
  store<u8>(to, MINUS);
  const start = to + i32(value < 0);
  // The digits are written before the letters, because the T has to overwrite a negative number's minus sign.
  let end = writeDecimal(to + 2, value, scale);
  store<u16>(start, LETTER_P | (LETTER_T << 8));
  while (scale > 0 && load<u8>(end - 1) === ZERO) end--;
  end -= i32(load<u8>(end - 1) === POINT);
  store<u8>(end, LETTER_S);
  return end + 1;
}

function writeUuid(start: i32, from: i32): i32 {
  let to = start;
  for (let i = 0; i < 32; i++) {
    if (i >= 8 && i <= 20 && i % 4 === 0) store<u8>(to++, MINUS);
    const digit = (i32(load<u8>(from + (i >> 1))) >> (i & 1 ? 0 : 4)) & 15;
    store<u8>(to++, digit + (digit < 10 ? ZERO : 0x57));
  }
  return to;
}

export function formatValues(
  kind: i32,
  scale: i32,
  cells: i32,
  count: i32,
  text: i32,
  suffix: i32,
  suffixLength: i32,
): void {
  const perSecond = powerOfTen(scale);
  let to = text;
  for (let cell = cells, last = cells + count * codes.CELL_BYTES; cell < last; cell += codes.CELL_BYTES) {
    const from = load<i32>(cell);
    const width = load<i32>(cell, 4);
    const value = select<i64>(load<i32>(from), load<i64>(from), width === 4);
    let end: i32;
    if (kind === codes.SIGNED || kind === codes.DECIMAL) end = inline.always(writeDecimal(to, value, scale));
    else if (kind === codes.DATE) end = writeDate(to, value);
    else if (kind === codes.FLOAT) end = writeFloat(to, from, width);
    else if (kind === codes.UNSIGNED) end = writeDigits(to, width === 4 ? u64(u32(value)) : u64(value), 1);
    else if (kind === codes.WIDE_DECIMAL) end = writeWideDecimal(to, from, width, scale);
    else if (kind === codes.INT96) end = writeInt96(to, from);
    else if (kind === codes.DURATION) end = writeDuration(to, value, scale);
    else if (kind >= codes.WIDENED_FLOAT) end = to + formatRare(from, width, to);
    else if (kind === codes.UUID) end = writeUuid(to, from);
    else end = writeInstant(to, kind, value, scale, perSecond);
    for (let i = 0; i < suffixLength; i++) store<u8>(end++, load<u8>(suffix + i));
    setCell(cell, to, end - to);
    to = end;
  }
}
