// Reads the usual spellings of times, durations and IPv4 addresses as a whole number and billionths. Times and
// durations are in seconds. `ValueReader.read` does the same in TypeScript, and takes all other spellings.
//
// Each reader starts at `from` and returns where the value ends, or HANDED_BACK. It never uses a byte from `limit` on,
// but it may stop before that, so the caller checks that the cell ends there.
import { VALUES_REGION } from '../../area';
import {
  DAY_OF_MONTH,
  HALF_OF_DAY,
  HAS_CLOCK,
  HAS_DAY,
  HAS_SHORT_YEAR,
  HAS_ZONE,
  HOUR,
  IS_EPOCH,
  MINUTE,
  MONTH,
  SECOND,
  SLOT_AFTER,
  SLOT_BEFORE,
  SLOT_BYTES,
  SLOT_CHANGE,
  SLOT_DAY,
  SLOT_ZONE,
  YEAR,
  ZONE_DAYS,
} from '../../regions/values';
import {
  ADDRESS_KIND,
  DATED,
  DURATION_KIND,
  FORMAT_MASK,
  HANDED_BACK,
  KIND_MASK,
  NOT_ISO,
  TAKES_INTEGERS,
  TIME_KIND,
  ZONE_SHIFT,
  ZONED,
} from '../../scales';
import { area, byteAt, SPACE } from '../bytes';
import {
  COLON,
  checkedDigits,
  decimalsRead,
  digitBits,
  MINUS,
  PLUS,
  POINT,
  readDecimals,
  readDigits,
  skipDigits,
  twoDigits,
  ZERO,
} from './digits';
import { durationBillionths, durationSeconds, readDuration } from './durations';
import { epochSeconds, fractionOfSecond, partAt, programOf, splitByFormat } from './formats';

/** The last value that was read, rounded down to a whole number. */
export let whole: i64 = 0;
/** The fraction of the last value that was read, in billionths. It is never negative. */
export let billionths = 0;

/** The period that the last time covers when it ends a range: an instant, a whole day, or a whole month or year. */
export let extent = 0;
export const INSTANT = 0;
export const WHOLE_DAY = 1;
const LONGER_PERIOD = 2;

export const ONE = 1000000000;
export const DAY = 86400;
export const DATE_BYTES = 10;

const LETTER_T = 0x54;
const LETTER_Z = 0x5a;

export function readValue(from: i32, limit: i32, scale: i32): i32 {
  const kind = scale & KIND_MASK;
  if (kind === TIME_KIND) {
    if (scale & FORMAT_MASK) {
      const end = readByFormat(from, limit, scale);
      const endsCell = end !== HANDED_BACK && (end === limit || byteAt(end) < SPACE);
      if (endsCell || scale & NOT_ISO) return end;
    }
    return readTime(from, limit, scale);
  }
  if (kind === DURATION_KIND) return readSignedDuration(from, limit);
  if (kind !== ADDRESS_KIND) return HANDED_BACK;
  const end = readAddress(from, limit);
  return end === HANDED_BACK && scale & TAKES_INTEGERS ? readAddressAsInteger(from, limit) : end;
}

function readSignedDuration(from: i32, limit: i32): i32 {
  const isNegative = byteAt(from) === MINUS;
  const end = readDuration(from + i32(isNegative), limit);
  const borrows = isNegative && durationBillionths > 0;
  whole = isNegative ? -durationSeconds - i64(borrows) : durationSeconds;
  billionths = borrows ? ONE - durationBillionths : durationBillionths;
  return end;
}

function readAddressAsInteger(from: i32, limit: i32): i32 {
  const digits = skipDigits(from, limit) - from;
  if (u32(digits - 1) >= 10 || (digits > 1 && byteAt(from) === ZERO)) return HANDED_BACK;
  whole = readDigits(from, digits);
  billionths = 0;
  return whole >> 32 === 0 ? from + digits : HANDED_BACK;
}

export function readAddress(from: i32, limit: i32): i32 {
  let address: i64 = 0;
  let at = from - 1;
  // An IPv4 address is at most 15 bytes long, so one vector load finds the ends of all four parts.
  let partEnds = ~inline.always(digitBits(from));
  for (let part = 0; part < 4; part++) {
    if (part > 0 && byteAt(at) !== POINT) return HANDED_BACK;
    const start = at + 1;
    at = min(from + ctz(partEnds), limit);
    partEnds &= partEnds - 1;
    if ((i32(u32(at - start - 1) >= 3) | (i32(at - start > 1) & i32(byteAt(start) === ZERO))) !== 0) return HANDED_BACK;
    const word = (load<u32>(start) & 0x0f0f0f) << (24 - 8 * (at - start));
    const byte = 100 * (word & 15) + 10 * ((word >> 8) & 15) + ((word >> 16) & 15);
    if (byte > 255) return HANDED_BACK;
    address = (address << 8) | byte;
  }
  whole = address;
  billionths = 0;
  return at;
}

export const NO_DATE = i32.MIN_VALUE;

/** Returns the days from 1970 to a date such as 2024-03-01, or NO_DATE. */
export function readDate(at: i32): i32 {
  const isDate = (inline.always(digitBits(at)) & 0x3ff) === 0b1101101111;
  if (!isDate || byteAt(at + 4) !== MINUS || byteAt(at + 7) !== MINUS) return NO_DATE;
  const year = 100 * inline.always(twoDigits(at)) + inline.always(twoDigits(at + 2));
  return inline.always(daysOf(year, inline.always(twoDigits(at + 5)), inline.always(twoDigits(at + 8))));
}

/** Returns the days from 1970 to a date, or NO_DATE if there is no such date. */
function daysOf(year: u32, month: u32, day: u32): i32 {
  // The constant has two bits for each month, which give the number of days that the month has beyond 28.
  const length = u32(28 + ((0x3bbeecc >> (2 * month)) & 3));
  if (month - 1 >= 12) return NO_DATE;
  if (day - 1 >= length && !(month === 2 && day === 29 && year % (year % 100 === 0 ? 400 : 4) === 0)) return NO_DATE;
  // Count years from March, so that a leap day ends its year, and add 400 years, so that no number is negative.
  const years = year + 399 + u32(month > 2);
  const months = month + 9 - 12 * u32(month > 2);
  return i32(365 * years + years / 4 - years / 100 + years / 400 + (153 * months + 2) / 5 + day) - 865566;
}

/** Reads ISO 8601 with dashes and colons: a date, a time of day, or both with a T or a space between them. */
function readTime(from: i32, limit: i32, scale: i32): i32 {
  let at = from;
  let days = 0;
  billionths = 0;
  if (scale & DATED) {
    at += DATE_BYTES;
    days = at <= limit ? inline.always(readDate(from)) : NO_DATE;
    if (days === NO_DATE) return HANDED_BACK;
    extent = WHOLE_DAY;
    if (at === limit || (byteAt(at) !== LETTER_T && byteAt(at) !== SPACE)) return placeLocalTime(at, days, 0, scale);
    at++;
  }
  if (limit - at < 5 || (inline.always(digitBits(at)) & 31) !== 0b11011 || byteAt(at + 2) !== COLON) return HANDED_BACK;
  const hour = inline.always(twoDigits(at));
  const minute = inline.always(twoDigits(at + 3));
  let second = 0;
  at += 5;
  if (at < limit && byteAt(at) === COLON) {
    second = inline.always(checkedDigits(at + 1, limit));
    at = inline.always(readDecimals(at + 3, limit));
    if (at === HANDED_BACK) return at;
    billionths = decimalsRead;
  }
  if (hour > 23 || minute > 59 || second > 59) return HANDED_BACK;
  const seconds = 3600 * hour + 60 * minute + second;
  extent = INSTANT;
  return inline.always(isZoneAt(at, limit))
    ? inline.always(placeZonedTime(at, limit, days, seconds, scale))
    : placeLocalTime(at, days, seconds, scale);
}

function readByFormat(from: i32, limit: i32, scale: i32): i32 {
  const program = programOf(scale);
  const flags = byteAt(program);
  const end = splitByFormat(from, limit, program);
  if (end === HANDED_BACK) return end;
  billionths = fractionOfSecond;
  extent = flags & (HAS_CLOCK | IS_EPOCH) ? INSTANT : flags & HAS_DAY ? WHOLE_DAY : LONGER_PERIOD;
  if (flags & IS_EPOCH) {
    whole = epochSeconds;
    return takesZones(scale) ? end : HANDED_BACK;
  }
  // POSIX takes a year of two digits to lie between 1969 and 2068.
  const year = partAt(YEAR) + (flags & HAS_SHORT_YEAR ? (partAt(YEAR) < 69 ? 2000 : 1900) : 0);
  const days = scale & DATED ? inline.always(daysOf(year, partAt(MONTH), partAt(DAY_OF_MONTH))) : 0;
  const half = partAt(HALF_OF_DAY);
  if (days === NO_DATE || partAt(HOUR) > (half ? 12 : 23) || partAt(MINUTE) > 59 || partAt(SECOND) > 59)
    return HANDED_BACK;
  const hour = half ? (partAt(HOUR) % 12) + 12 * (half - 1) : partAt(HOUR);
  const seconds = 3600 * hour + 60 * partAt(MINUTE) + partAt(SECOND);
  if (!(flags & HAS_ZONE)) return placeLocalTime(end, days, seconds, scale);
  return isZoneAt(end, limit) ? placeZonedTime(end, limit, days, seconds, scale) : HANDED_BACK;
}

function isZoneAt(at: i32, limit: i32): bool {
  const sign = at < limit ? byteAt(at) : 0;
  return sign === LETTER_Z || sign === PLUS || sign === MINUS;
}

function takesZones(scale: i32): bool {
  return (scale & ZONED) !== 0 || scale >> ZONE_SHIFT !== 0;
}

/** Converts a time to UTC by the zone that is written at `at`. Returns the end of the zone, or HANDED_BACK. */
function placeZonedTime(at: i32, limit: i32, days: i32, seconds: i32, scale: i32): i32 {
  if (!inline.always(takesZones(scale))) return HANDED_BACK;
  whole = i64(days) * DAY + seconds;
  return byteAt(at) === LETTER_Z ? at + 1 : takeOffset(at, limit);
}

/** Reads a UTC offset such as +01, +0100 or +01:00, and subtracts it from the time that was just read. */
function takeOffset(from: i32, limit: i32): i32 {
  const hours = checkedDigits(from + 1, limit);
  const minutesAt = from + 3 + i32(byteAt(from + 3) === COLON);
  const minutes = checkedDigits(minutesAt, limit);
  if (hours > 23) return HANDED_BACK;
  const offset = 3600 * hours + (minutes < 60 ? 60 * minutes : 0);
  whole += byteAt(from) === PLUS ? -offset : offset;
  return minutes < 60 ? minutesAt + 2 : from + 3;
}

/**
 * Converts a time that names no zone to UTC, by the rules of --time-zone if that is given. Returns `end` or
 * HANDED_BACK.
 */
function placeLocalTime(end: i32, days: i32, seconds: i32, scale: i32): i32 {
  const zone = scale >> ZONE_SHIFT;
  whole = i64(days) * DAY + seconds;
  if (zone === 0) return scale & ZONED ? HANDED_BACK : end;
  const slot = area + VALUES_REGION + SLOT_BYTES * (days & (ZONE_DAYS - 1));
  if (!(scale & DATED) || load<i32>(slot, SLOT_ZONE) !== zone || load<i32>(slot, SLOT_DAY) !== days) return HANDED_BACK;
  const before = load<i32>(slot, SLOT_BEFORE);
  const after = load<i32>(slot, SLOT_AFTER);
  const isBefore = seconds - before < load<i32>(slot, SLOT_CHANGE);
  const isAfter = seconds - after >= load<i32>(slot, SLOT_CHANGE);
  whole -= isBefore ? before : after;
  // Hand back a local time that occurred twice, or never, because the clocks changed.
  return isBefore === isAfter ? HANDED_BACK : end;
}
