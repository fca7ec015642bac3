// Reads the usual spellings of times, durations and IPv4 addresses as a whole number and billionths. The first two are
// in seconds. The reference is `ValueReader.read`, which also takes all other spellings.
//
// Each reader starts at `from` and returns where the value ends, or HANDED_BACK. It never uses a byte from `limit` on,
// but it may stop before that, so the caller checks that the cell ends there.
import { VALUES_REGION } from '../../area';
import { SLOT_AFTER, SLOT_BEFORE, SLOT_BYTES, SLOT_CHANGE, SLOT_DAY, SLOT_ZONE, ZONE_DAYS } from '../../regions/values';
import {
  ADDRESS_KIND,
  DATED,
  DURATION_KIND,
  HANDED_BACK,
  KIND_MASK,
  TAKES_INTEGERS,
  TIME_KIND,
  ZONE_SHIFT,
  ZONED,
} from '../../scales';
import { area, byteAt, SPACE } from '../bytes';
import { digitBits, MINUS, PLUS, POINT, readBillionths, readDigits, skipDigits, ZERO } from './digits';
import { scanNumber, wholeEnd, wholeStart } from './numbers';

/** The last value that was read, rounded down. */
export let whole: i64 = 0;
/** The rest of that value, which is never negative. */
export let billionths = 0;

export const ONE = 1000000000;
export const DAY = 86400;
export const DATE_BYTES = 10;

const COLON = 0x3a;
const LETTER_S = 0x53;
const LETTER_T = 0x54;
const LETTER_Z = 0x5a;
/** The letters PT, which start a duration that has no days. */
const PT = 0x5450;

export function readValue(from: i32, limit: i32, scale: i32): i32 {
  const kind = scale & KIND_MASK;
  if (kind === TIME_KIND) return readTime(from, limit, scale);
  if (kind === DURATION_KIND) return readDuration(from, limit);
  if (kind !== ADDRESS_KIND) return HANDED_BACK;
  const end = readAddress(from, limit);
  return end === HANDED_BACK && scale & TAKES_INTEGERS ? readAddressAsInteger(from, limit) : end;
}

function readAddressAsInteger(from: i32, limit: i32): i32 {
  const digits = skipDigits(from, limit) - from;
  if (u32(digits - 1) >= 10 || (digits > 1 && byteAt(from) === ZERO)) return HANDED_BACK;
  whole = readDigits(from, digits);
  billionths = 0;
  return whole >> 32 === 0 ? from + digits : HANDED_BACK;
}

/** Takes ISO 8601 in seconds, such as PT90.5S or -PT1S, with up to 16 digits and 9 decimals. */
function readDuration(from: i32, limit: i32): i32 {
  const at = from + i32(byteAt(from) === MINUS);
  if (limit - at < 4 || load<u16>(at) !== PT) return HANDED_BACK;
  const end = scanNumber(at + 2, limit - 1);
  const digits = wholeEnd - wholeStart;
  const decimals = end - wholeEnd - 1;
  if (wholeStart > at + 2 || u32(digits - 1) >= 16 || decimals === 0 || decimals > 9) return HANDED_BACK;
  whole = readDigits(wholeStart, digits);
  billionths = decimals > 0 ? readBillionths(wholeEnd + 1, decimals) : 0;
  if (at > from) {
    whole = -whole - i64(billionths > 0);
    if (billionths > 0) billionths = ONE - billionths;
  }
  return byteAt(end) === LETTER_S ? end + 1 : HANDED_BACK;
}

export function readAddress(from: i32, limit: i32): i32 {
  let address: i64 = 0;
  let at = from - 1;
  // An address is at most 15 bytes long, so one look finds the ends of all four parts.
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

function twoDigits(at: i32): i32 {
  return 10 * byteAt(at) + byteAt(at + 1) - 11 * ZERO;
}

/** Reads two digits that must end by `limit`. Returns 100 if there are none. */
function checkedDigits(at: i32, limit: i32): i32 {
  return at + 2 <= limit && (inline.always(digitBits(at)) & 3) === 3 ? inline.always(twoDigits(at)) : 100;
}

export const NO_DATE = i32.MIN_VALUE;

/** Returns the days from 1970 to a date such as 2024-03-01, or NO_DATE. */
export function readDate(at: i32): i32 {
  const isDate = (inline.always(digitBits(at)) & 0x3ff) === 0b1101101111;
  if (!isDate || byteAt(at + 4) !== MINUS || byteAt(at + 7) !== MINUS) return NO_DATE;
  const year = u32(100 * inline.always(twoDigits(at)) + inline.always(twoDigits(at + 2)));
  const month = u32(inline.always(twoDigits(at + 5)));
  const day = u32(inline.always(twoDigits(at + 8)));
  // Each month has two bits here, for the days that it has beyond 28.
  const length = u32(28 + ((0x3bbeecc >> (2 * month)) & 3));
  if (month - 1 >= 12) return NO_DATE;
  if (day - 1 >= length && !(month === 2 && day === 29 && year % (year % 100 === 0 ? 400 : 4) === 0)) return NO_DATE;
  // Years are counted from March, so that a leap day ends its year, and from 400 years before the year 0.
  const years = year + 399 + u32(month > 2);
  const months = month + 9 - 12 * u32(month > 2);
  return i32(365 * years + years / 4 - years / 100 + years / 400 + (153 * months + 2) / 5 + day) - 865566;
}

/** Takes ISO 8601 with dashes and colons: a date, a time of day, or both with a T or a space between them. */
function readTime(from: i32, limit: i32, scale: i32): i32 {
  let at = from;
  let days = 0;
  billionths = 0;
  if (scale & DATED) {
    at += DATE_BYTES;
    days = at <= limit ? inline.always(readDate(from)) : NO_DATE;
    if (days === NO_DATE) return HANDED_BACK;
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
    at += 3;
    if (at < limit && byteAt(at) === POINT) {
      const decimals = inline.always(skipDigits(++at, limit)) - at;
      if (u32(decimals - 1) >= 9) return HANDED_BACK;
      billionths = inline.always(readBillionths(at, decimals));
      at += decimals;
    }
  }
  if (hour > 23 || minute > 59 || second > 59) return HANDED_BACK;
  const seconds = 3600 * hour + 60 * minute + second;
  const sign = at < limit ? byteAt(at) : 0;
  if (sign !== LETTER_Z && sign !== PLUS && sign !== MINUS) return placeLocalTime(at, days, seconds, scale);
  if (!(scale & ZONED) && scale >> ZONE_SHIFT === 0) return HANDED_BACK;
  whole = i64(days) * DAY + seconds;
  return sign === LETTER_Z ? at + 1 : takeOffset(at, limit);
}

/** Reads an offset such as +01, +0100 or +01:00, and takes it from the time that was read. */
function takeOffset(from: i32, limit: i32): i32 {
  const hours = checkedDigits(from + 1, limit);
  const minutesAt = from + 3 + i32(byteAt(from + 3) === COLON);
  const minutes = checkedDigits(minutesAt, limit);
  if (hours > 23) return HANDED_BACK;
  const offset = 3600 * hours + (minutes < 60 ? 60 * minutes : 0);
  whole += byteAt(from) === PLUS ? -offset : offset;
  return minutes < 60 ? minutesAt + 2 : from + 3;
}

/** Finishes a time that names no zone, by the rules of --time-zone if that is given. Returns `end` or HANDED_BACK. */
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
  // The clocks showed this time twice if both hold, and skipped it if neither does.
  return isBefore === isAfter ? HANDED_BACK : end;
}
