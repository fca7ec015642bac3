// Reads and computes with the times in vectors, which are whole seconds since 1970 and nanoseconds. A time with no zone
// is counted as if it were in UTC.
import { type ByteText, shown } from '../base/text.js';
import { DAY, daysInMonth, daysSince1970, exists, isDate, type WrittenTime } from '../values/calendar.js';
import { parseDuration } from '../values/durations.js';
import { parseIsoTime } from '../values/iso-times.js';
import { timeParserOf } from '../values/times.js';
import { Zone } from '../values/zones.js';
import type { Expression } from './expression.js';
import type { Vector } from './vectors.js';

export const BILLION = 1e9;

/** Typed formats hold no time that is further from 1970 than this, which is some 270,000 years. */
export const MOST_SECONDS = 8.64e12;

export const secondsOfDay = (seconds: number): number => seconds - DAY * Math.floor(seconds / DAY);

/** Sets a time or an interval, and carries nanoseconds that are negative or more than a second. */
export function setTime(out: Vector, row: number, seconds: number, nanos: number): void {
  const carried = Math.floor(nanos / BILLION);
  out.values[row] = seconds + carried;
  out.nanos[row] = nanos - carried * BILLION;
}

/** The result of `findDate`. One object is reused for every call, to avoid an allocation for each row. */
const found = { year: 0, month: 0, day: 0 };

/**
 * Returns the calendar date of a time. It counts in eras of 400 years, and in years that start in March, so that a leap
 * day is the last day of its year.
 */
export function findDate(seconds: number): Readonly<typeof found> {
  const days = Math.floor(seconds / DAY) + 719_468;
  const era = Math.floor(days / 146_097);
  const inEra = (days - era * 146_097) | 0;
  const years = ((inEra - ((inEra / 1460) | 0) + ((inEra / 36_524) | 0) - ((inEra / 146_096) | 0)) / 365) | 0;
  const inYear = inEra - 365 * years - (years >> 2) + ((years / 100) | 0);
  const months = ((5 * inYear + 2) / 153) | 0;
  found.day = inYear - (((153 * months + 2) / 5) | 0) + 1;
  found.month = months < 10 ? months + 3 : months - 9;
  found.year = (400 * era + years + (months < 10 ? 0 : 1)) | 0;
  return found;
}

/** Adds calendar months. If the new month is too short for the day, the result is that month's last day. */
export function addMonths(seconds: number, count: number): number {
  const date = findDate(seconds);
  const months = 12 * date.year + date.month - 1 + count;
  const year = Math.floor(months / 12);
  const month = months - 12 * year + 1;
  return DAY * daysSince1970(year, month, Math.min(date.day, daysInMonth(year, month))) + secondsOfDay(seconds);
}

/** Converts between instants and local times in --time-zone. A local time is called a clock here. */
export type Clocks = Pick<Zone, 'clockOf' | 'instantOf' | 'firstInstantOf'>;

const UTC: Clocks = { clockOf: (instant) => instant, instantOf: (clock) => clock, firstInstantOf: (clock) => clock };

export const clocksOf = ({ timeZone }: Expression): Clocks => (timeZone === undefined ? UTC : new Zone(timeZone));

/** Returns a number from two digits, or a large negative one if they are not digits. */
function twoDigits(view: DataView, at: number): number {
  const [tens, ones] = [view.getUint8(at) - 0x30, view.getUint8(at + 1) - 0x30];
  return tens >>> 0 <= 9 && ones >>> 0 <= 9 ? 10 * tens + ones : -10_000;
}

// These bits are the forms of time that `readUsualTime` tells apart: a date, a local timestamp and one in UTC.
export const PLAIN_DATE = 1;
export const PLAIN_CLOCK = 2;
export const UTC_CLOCK = 4;

/** Reads `2024-01-31`, with or without a time such as `T12:00:00.5Z`. Returns its form, or 0 for any other text. */
export function readUsualTime(view: DataView, start: number, end: number, out: Vector, row: number): number {
  if (end - start < 10 || view.getUint8(start + 4) !== 0x2d || view.getUint8(start + 7) !== 0x2d) return 0;
  const year = 100 * twoDigits(view, start) + twoDigits(view, start + 2);
  const month = twoDigits(view, start + 5);
  const day = twoDigits(view, start + 8);
  if (year < 0 || !isDate(year, month, day)) return 0;
  out.values[row] = DAY * daysSince1970(year, month, day);
  out.nanos[row] = 0;
  if (end - start === 10) return PLAIN_DATE;

  if (end - start < 19 || view.getUint8(start + 13) !== 0x3a || view.getUint8(start + 16) !== 0x3a) return 0;
  if (view.getUint8(start + 10) !== 0x54 && view.getUint8(start + 10) !== 0x20) return 0;
  const hour = twoDigits(view, start + 11);
  const minute = twoDigits(view, start + 14);
  const second = twoDigits(view, start + 17);
  if (hour >>> 0 > 23 || minute >>> 0 > 59 || second >>> 0 > 59) return 0;
  out.values[row] += 3600 * hour + 60 * minute + second;
  const last = view.getUint8(end - 1) === 0x5a ? end - 1 : end;
  if (last > start + 19 && (view.getUint8(start + 19) !== 0x2e || last === start + 20 || last > start + 29)) return 0;
  for (let at = start + 20, unit = BILLION / 10; at < last; at++, unit = (unit / 10) | 0) {
    const digit = view.getUint8(at) - 0x30;
    if (digit >>> 0 > 9) return 0;
    out.nanos[row] += digit * unit;
  }
  return last < end ? UTC_CLOCK : PLAIN_CLOCK;
}

const nanosOf = (fraction = ''): number => Number(fraction.slice(0, 9).padEnd(9, '0'));

/** The seconds and the nanoseconds of a parsed time, or the reason why the text is not a time. */
export type ReadTime = [seconds: number, nanos: number] | string;

/** Returns a parsed time as seconds since 1970 and nanoseconds, ignoring any zone that it names. */
export function clockOfWritten({ date, clock }: WrittenTime): [seconds: number, nanos: number] {
  const midnight = date ? DAY * daysSince1970(date.year, date.month, date.day) : 0;
  return [midnight + (clock ? 3600 * clock.hour + 60 * clock.minute + clock.second : 0), nanosOf(clock?.fraction)];
}

/** Parses ISO 8601 and, as DuckDB does, also dates such as 2024/1/5, whose year comes first. */
export const parseLooseTime = (text: ByteText): WrittenTime | undefined =>
  parseIsoTime(
    text.replace(/^(\d{4})([-/])(\d\d?)\2(\d\d?)\b/, (_, year, _sign, month, day) =>
      [year, month.padStart(2, '0'), day.padStart(2, '0')].join('-'),
    ),
  );

/** Returns the general parser for a cast from text to a date, a timestamp or a time, which accepts every spelling. */
export function timeReader(cast: Expression): (text: ByteText) => ReadTime {
  const { kind, zoned = false } = cast.type;
  const parse = cast.timeFormat === undefined ? parseLooseTime : timeParserOf(cast);
  const clocks = clocksOf(cast);
  return (text) => {
    const time = parse(text);
    if (!time || !exists(time) || !(kind === 'time' ? time.clock : time.date)) {
      return `${shown(text)} is not a ${kind === 'timestamp' ? 'date or a timestamp' : kind}`;
    }
    const [clock, nanos] = clockOfWritten(kind === 'time' ? { clock: time.clock } : time);
    const { offset } = time;
    if (cast.cause === 'sampled') {
      if (kind === 'date' && time.clock) return `${shown(text)} has a time of day, and the first rows hold only dates`;
      if (cast.timeZone === undefined && (offset !== undefined) !== zoned) {
        return `${shown(text)} names ${zoned ? 'no' : 'a'} zone, unlike the first rows, and no --time-zone is given`;
      }
      if (offset !== undefined && !zoned) return [clocks.clockOf(clock - offset), nanos];
    }
    if (kind === 'date') return [clock - secondsOfDay(clock), 0];
    if (!zoned) return [clock, nanos];
    if (offset !== undefined) return [clock - offset, nanos];
    const instant = time.clock ? clocks.instantOf(clock) : clocks.firstInstantOf(clock);
    if (!Number.isNaN(instant)) return [instant, nanos];
    return `${shown(text)} never came or came twice in ${cast.timeZone}, as the clocks were changed`;
  };
}

/** The units of `interval 3 day` that have a fixed length, in seconds. */
export const UNIT_SECONDS = new Map([
  ['microsecond', 1e-6],
  ['millisecond', 1e-3],
  ['second', 1],
  ['minute', 60],
  ['hour', 3600],
  ['day', DAY],
  ['week', 7 * DAY],
]);

export const UNIT_MONTHS = new Map([
  ['month', 1],
  ['quarter', 3],
  ['year', 12],
  ['decade', 120],
]);

export const UNITS = [...UNIT_SECONDS.keys(), ...UNIT_MONTHS.keys()];

/** Returns a unit's name in lower case and in the singular. */
export const unitOf = (text: ByteText = ''): string => text.toLowerCase().replace(/s$/, '');

export function readInterval(text: ByteText): ReadTime {
  const [, count, unit] = /^(-?\d+) +([a-z]+)$/i.exec(text) ?? [];
  const seconds = Number(count) * (UNIT_SECONDS.get(unitOf(unit)) ?? Number.NaN);
  const spelled = Number.isNaN(seconds) ? parseDuration(text) : seconds.toFixed(6);
  const [, sign, whole, fraction] = /^(-?)(\d{1,13})(?:\.(\d+))?$/.exec(spelled ?? '') ?? [];
  if (whole === undefined) return `${shown(text)} is not an interval of a fixed length, such as PT90S or 00:01:30`;
  return sign ? [0 - Number(whole), -nanosOf(fraction)] : [Number(whole), nanosOf(fraction)];
}
