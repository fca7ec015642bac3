// Formats times according to strftime's letters, such as `%Y-%m-%d`, with English names for months and weekdays.
import type { ByteBuffer } from '../../base/byte-buffer.js';
import { usageError } from '../../base/errors.js';
import { type ByteText, shown } from '../../base/text.js';
import { DAY, daysSince1970 } from '../../values/calendar.js';
import { MONTHS, WEEKDAYS } from '../../values/time-format.js';
import { appendOffset } from '../casts.js';
import { appendDigits } from '../spell.js';
import { findDate, secondsOfDay } from '../times.js';

/** Returns the day of the week, with 0 for Monday. */
export const weekdayOf = (clock: number): number => (((Math.floor(clock / DAY) + 3) % 7) + 7) % 7;

const daysIntoYear = (clock: number): number => Math.floor(clock / DAY) - daysSince1970(findDate(clock).year, 1, 1);

/** Returns the Thursday of a time's week, because ISO 8601 puts a week into the year of its Thursday. */
const thursdayOf = (clock: number): number => clock + DAY * (3 - weekdayOf(clock));

export const hourOf = (clock: number): number => Math.floor(secondsOfDay(clock) / 3600);

/** The format letters that give a number, each with its padded width and the function that computes it. */
const NUMBERS: Record<string, [width: number, value: (clock: number, nanos: number) => number]> = {
  Y: [4, (clock) => findDate(clock).year],
  y: [2, (clock) => Math.abs(findDate(clock).year) % 100],
  m: [2, (clock) => findDate(clock).month],
  d: [2, (clock) => findDate(clock).day],
  j: [3, (clock) => daysIntoYear(clock) + 1],
  H: [2, hourOf],
  I: [2, (clock) => hourOf(clock) % 12 || 12],
  M: [2, (clock) => Math.floor(secondsOfDay(clock) / 60) % 60],
  S: [2, (clock) => secondsOfDay(clock) % 60],
  g: [3, (_, nanos) => Math.floor(nanos / 1e6)],
  f: [6, (_, nanos) => Math.floor(nanos / 1e3)],
  n: [9, (_, nanos) => nanos],
  u: [1, (clock) => weekdayOf(clock) + 1],
  w: [1, (clock) => (weekdayOf(clock) + 1) % 7],
  U: [2, (clock) => Math.floor((daysIntoYear(clock) + 7 - ((weekdayOf(clock) + 1) % 7)) / 7)],
  W: [2, (clock) => Math.floor((daysIntoYear(clock) + 7 - weekdayOf(clock)) / 7)],
  V: [2, (clock) => Math.floor(daysIntoYear(thursdayOf(clock)) / 7) + 1],
  G: [4, (clock) => findDate(thursdayOf(clock)).year],
};

const SHORTHANDS: Record<string, string> = {
  c: '%Y-%m-%d %H:%M:%S',
  x: '%Y-%m-%d',
  F: '%Y-%m-%d',
  X: '%H:%M:%S',
  T: '%H:%M:%S',
};

/**
 * A function that appends a time. `clock` is the local time in seconds since 1970, and `offset` is its offset from UTC.
 */
type TimeWriter = (out: ByteBuffer, clock: number, nanos: number, offset: number) => void;

function nameWriter(names: string[], isShort: boolean, indexOf: (clock: number) => number): TimeWriter {
  const spelled = names.map((name) => name[0].toUpperCase() + name.slice(1, isShort ? 3 : undefined));
  return (out, clock) => out.appendText(spelled[indexOf(clock)]);
}

function pieceWriter([piece, dash, letter]: string[]): TimeWriter {
  if (letter === undefined || letter === '%') return (out) => out.appendText(letter ?? piece);
  if (letter === 'z') return (out, _clock, _nanos, offset) => appendOffset(out, offset);
  if (letter === 'p') return (out, clock) => out.appendText(hourOf(clock) < 12 ? 'AM' : 'PM');
  if (/[aA]/.test(letter)) return nameWriter(WEEKDAYS, letter === 'a', weekdayOf);
  if (/[bhB]/.test(letter)) return nameWriter(MONTHS, letter !== 'B', (clock) => findDate(clock).month - 1);
  if (!NUMBERS[letter]) {
    throw usageError(
      `the format has ${shown(piece)}, which is not known`,
      'Use letters such as %Y %m %d %H %M %S %f %b and %a.',
    );
  }
  const [width, numberAt] = NUMBERS[letter];
  return (out, clock, nanos) => {
    const value = numberAt(clock, nanos);
    if (value < 0) out.appendText('-');
    appendDigits(out, Math.abs(value), dash ? 1 : width);
  };
}

export function timeWriter(format: ByteText): TimeWriter {
  const expanded = format.replace(/%(.)/gs, (piece, letter) => SHORTHANDS[letter] ?? piece);
  const pieces = Array.from(expanded.matchAll(/%(-?)(.?)|[^%]+/gs), pieceWriter);
  return (out, clock, nanos, offset) => {
    for (const write of pieces) write(out, clock, nanos, offset);
  };
}
