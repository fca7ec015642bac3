// Appends the text of stored numbers and times, as typed/types.ts defines it. Usual values make no string on the way.
import type { ByteBuffer } from '../../base/byte-buffer.js';
import { DAY } from '../../values/calendar.js';

const [MINUS, POINT, ZERO, COLON] = Buffer.from('-.0:');
const POWERS = Array.from({ length: 16 }, (_, power) => 10 ** power);

/** Appends a whole number from 0 to 2^53, with zeros before it if it has fewer digits than `least`. */
function appendDigits(out: ByteBuffer, value: number, least: number): void {
  if (value >= 1e9) {
    const low = value % 1e9;
    appendDigits(out, (value - low) / 1e9, Math.max(least - 9, 1));
    appendDigits(out, low, 9);
    return;
  }
  let count = least;
  while (value >= POWERS[count]) count++;
  out.reserve(count);
  const { bytes, length } = out;
  for (let at = length + count - 1, rest = value | 0; at >= length; at--) {
    const higher = (rest / 10) | 0;
    bytes[at] = ZERO + rest - 10 * higher;
    rest = higher;
  }
  out.length += count;
}

/** Appends `value` divided by ten to the power of `scale`, with that many digits after the point. */
export function appendDecimal(out: ByteBuffer, value: number | bigint, scale: number): void {
  if (value < 0) out.appendByte(MINUS);
  const size = value < 0 ? -value : value;
  if (typeof size === 'bigint' || scale >= POWERS.length) {
    const digits = String(size).padStart(scale + 1, '0');
    out.appendText(scale === 0 ? digits : `${digits.slice(0, -scale)}.${digits.slice(-scale)}`);
  } else if (scale === 0) {
    appendDigits(out, size, 1);
  } else {
    const whole = Math.floor(size / POWERS[scale]);
    appendDigits(out, whole, 1);
    out.appendByte(POINT);
    appendDigits(out, size - whole * POWERS[scale], scale);
  }
}

/** Takes back the zeros that end the fraction just appended, and its point if nothing is left after it. */
function trimFraction(out: ByteBuffer): void {
  while (out.bytes[out.length - 1] === ZERO) out.length--;
  if (out.bytes[out.length - 1] === POINT) out.length--;
}

export function appendDouble(out: ByteBuffer, value: number): void {
  // Up to 15 digits that read back as the value are its shortest text. Most amounts have four decimals at most.
  const scaled = Math.round(value * 1e4);
  if (scaled !== 0 && Math.abs(scaled) < 1e15 && scaled / 1e4 === value) {
    appendDecimal(out, scaled, 4);
    trimFraction(out);
  } else out.appendText(Object.is(value, -0) ? '-0' : String(value));
}

/** Gives the double with the fewest digits that still rounds to this 32-bit float. */
export function shortestFloat(value: number): number {
  if (value === 0 || !Number.isFinite(value)) return value;
  let digits = Math.abs(value) > 1e-37 ? 6 : 1;
  while (Math.fround(Number(value.toPrecision(digits))) !== value) digits++;
  return Number(value.toPrecision(digits));
}

/** The calendar repeats every 400 years, which brings any day into the range of JavaScript's dates. */
const DAYS_OF_400_YEARS = 146_097;
const MOST_KEPT_DATES = 1 << 16;
const dates = new Map<number, string>();

export function appendDate(out: ByteBuffer, days: number): void {
  let date = dates.get(days);
  if (date === undefined) {
    const cycles = Math.floor(days / DAYS_OF_400_YEARS);
    const iso = new Date((days - cycles * DAYS_OF_400_YEARS) * DAY * 1000).toISOString();
    const year = Number(iso.slice(0, 4)) + 400 * cycles;
    const sign = year < 0 ? '-' : year > 9999 ? '+' : '';
    date = `${sign}${String(Math.abs(year)).padStart(sign ? 6 : 4, '0')}${iso.slice(4, 10)}`;
    if (dates.size === MOST_KEPT_DATES) dates.clear();
    dates.set(days, date);
  }
  out.appendText(date);
}

/** Appends a time of day that is counted from midnight, in units of which a second has ten to the power of `digits`. */
export function appendTime(out: ByteBuffer, units: number, digits: number): void {
  const seconds = Math.floor(units / POWERS[digits]);
  appendDigits(out, Math.floor(seconds / 3600), 2);
  out.appendByte(COLON);
  appendDigits(out, Math.floor(seconds / 60) % 60, 2);
  out.appendByte(COLON);
  appendDigits(out, seconds % 60, 2);
  if (units === seconds * POWERS[digits]) return;
  out.appendByte(POINT);
  appendDigits(out, units - seconds * POWERS[digits], digits);
  trimFraction(out);
}

/** Appends a timestamp that is counted from 1970, in units of which a second has ten to the power of `digits`. */
export function appendTimestamp(out: ByteBuffer, units: number | bigint, digits: number): void {
  const perDay = DAY * POWERS[digits];
  const days = typeof units === 'number' ? Math.trunc(units / perDay) : Number(units / BigInt(perDay));
  const rest = typeof units === 'number' ? units - days * perDay : Number(units % BigInt(perDay));
  appendDate(out, rest < 0 ? days - 1 : days);
  out.appendText('T');
  appendTime(out, rest < 0 ? rest + perDay : rest, digits);
}
