// Parses times under --time-format, which takes strftime's letters and English names. The format is compiled into one
// regular expression. No date library is used, because they all stop at milliseconds.
import { usageError } from '../base/errors.js';
import { quoted, toByteText } from '../base/text.js';
import { daysInMonth, OFFSET, offsetSeconds, type WrittenTime } from './calendar.js';

export const MONTHS = 'january february march april may june july august september october november december'.split(
  ' ',
);
export const WEEKDAYS = 'monday tuesday wednesday thursday friday saturday sunday'.split(' ');

const wholeOrShort = (names: string[]): string => [...names, ...names.map((name) => name.slice(0, 3))].join('|');

const SHORTHANDS: Record<string, string> = {
  F: '%Y-%m-%d',
  D: '%m/%d/%y',
  T: '%H:%M:%S',
  R: '%H:%M',
  r: '%I:%M:%S %p',
};

/** Maps each strftime letter to the part of a time that it gives, and to its pattern or its most digits. */
const LETTERS: Record<string, [part: string, pattern: string | number]> = {
  Y: ['year', 4],
  y: ['shortYear', 2],
  m: ['month', 2],
  b: ['monthName', wholeOrShort(MONTHS)],
  d: ['day', 2],
  j: ['dayOfYear', 3],
  a: ['weekday', wholeOrShort(WEEKDAYS)],
  H: ['hour', 2],
  I: ['hourOfTwelve', 2],
  p: ['half', '[ap]m'],
  M: ['minute', 2],
  S: ['second', 2],
  f: ['fraction', '\\d+'],
  z: ['zone', OFFSET],
  s: ['epoch', '\\d{1,11}'],
};

const SAME_AS: Record<string, string> = {
  B: 'b',
  h: 'b',
  e: 'd',
  A: 'a',
  k: 'H',
  l: 'I',
  P: 'p',
  L: 'f',
  N: 'f',
  Z: 'z',
};

const PIECE = /%[-_:]?(.?)|\s+|[^%]/gs;

/** One piece of a time format: a letter such as `%Y`, a literal byte, or a run of spaces. */
export interface FormatPiece {
  text: string;
  letter?: string;
  /** The fewest and the most digits that the letter takes, if it has a limit. */
  digits?: [least: number, most: number];
  /** True if the piece is seconds that may be followed by a fraction, although the format has no %f. */
  mayHaveFraction: boolean;
}

export function piecesOfFormat(format: string): FormatPiece[] {
  const expanded = toByteText(format).replace(/%(.)/g, (all, letter) => SHORTHANDS[letter] ?? all);
  const pieces = [...expanded.matchAll(PIECE)];
  const letters: (string | undefined)[] = pieces.map(([, letter]) => SAME_AS[letter] ?? letter);
  const isDigits = (letter = ''): boolean => /^[YymdjHIMSfs]$/.test(letter);
  return letters.map((letter, at) => {
    const most = LETTERS[letter ?? '']?.[1];
    // A number that touches another, as in %Y%m%d, must have its full width, since nothing else shows where it ends.
    const isFixed = letter === 'Y' || letter === 'y' || isDigits(letters[at - 1]) || isDigits(letters[at + 1]);
    const digits: FormatPiece['digits'] = typeof most === 'number' ? [isFixed ? most : 1, most] : undefined;
    const mayHaveFraction = (letter === 'S' || letter === 's') && !letters.includes('f');
    return { text: pieces[at][0], letter, digits, mayHaveFraction };
  });
}

function patternOf(format: string): RegExp {
  const refuse = (reason: string, remedy: string): never => {
    throw usageError(`--time-format ${quoted(format)} ${reason}`, remedy);
  };
  const pieces = piecesOfFormat(format);
  const letters = pieces.map(({ letter }) => letter);
  const has = (choices: string): boolean => letters.some((letter) => letter && choices.includes(letter));

  const source = pieces.map(({ text, letter, digits, mayHaveFraction }, at) => {
    if (letter === '%') return '%';
    if (letter === undefined) return /^[ \t]/.test(text) ? ' +' : text.replace(/[\\^$.*+?()[\]{}|]/, '\\$&');
    if (!LETTERS[letter])
      refuse(`has ${text}, which is not known`, 'Use %Y %y %m %b %d %j %a %H %I %p %M %S %f %z and %s.');
    if (letters.indexOf(letter) < at) refuse(`has ${text} twice`, 'The month is %m, and the minute %M.');
    const [part, pattern] = LETTERS[letter];
    const group = `(?<${part}>${digits ? `\\d{${digits}}` : pattern})`;
    return mayHaveFraction ? `${group}(?:\\.(?<fraction>\\d+))?` : group;
  });

  if (has('I') !== has('p')) refuse('has only one of %I and %p', 'Give %I with %p, or %H for hours up to 23.');
  if (has('M') && !has('HI')) refuse('has minutes but no hour', 'The month is %m, and the minute %M.');
  if (has('S') && !has('M')) refuse('has seconds but no minutes', 'The month is %m, and the minute %M.');
  if (has('f') && !has('Ss')) refuse('has a fraction but no seconds', 'Give %S before %f.');
  if (has('d') && !has('mb')) refuse('has a day but no month', 'Give the month as %m or %b.');
  if (has('mbj') && !has('Yy')) refuse('has no year', 'Give it as %Y, or as %y for two digits.');
  if (!has('YyHIs')) refuse('has no date and no time', "Give strftime's letters, such as '%d/%m/%Y %H:%M'.");
  if (has('s') && has('YyHI')) refuse('has %s beside a date or a time', 'Give %s alone, for seconds since 1970.');
  return new RegExp(`^${source.join('')}$`, 'i');
}

type Parts = Partial<Record<string, string>>;

function dateOf({ year: longYear, shortYear, month, monthName, day, dayOfYear }: Parts): Partial<WrittenTime> {
  if (!longYear && !shortYear) return {};
  // POSIX takes a year of two digits to lie between 1969 and 2068.
  const year = longYear ? Number(longYear) : Number(shortYear) + (Number(shortYear) < 69 ? 2000 : 1900);
  const date = { year, month: Number(month ?? 1), day: Number(day ?? dayOfYear ?? 1) };
  if (monthName) date.month = MONTHS.findIndex((name) => name.startsWith(monthName.toLowerCase())) + 1;
  while (!day && date.day > daysInMonth(year, date.month)) date.day -= daysInMonth(year, date.month++);
  return { date, period: day || dayOfYear ? undefined : month || monthName ? 'month' : 'year' };
}

function clockOf({ hour, hourOfTwelve, half, minute, second, fraction = '' }: Parts): WrittenTime['clock'] {
  if (!hour && !hourOfTwelve) return undefined;
  const ofTwelve = Number(hourOfTwelve) <= 12 ? Number(hourOfTwelve) % 12 : Number.POSITIVE_INFINITY;
  const hours = hour ? Number(hour) : ofTwelve + (half?.toLowerCase() === 'pm' ? 12 : 0);
  return { hour: hours, minute: Number(minute ?? 0), second: Number(second ?? 0), fraction };
}

function fromEpoch(seconds: number, fraction = ''): WrittenTime {
  const time = new Date(seconds * 1000);
  return {
    date: { year: time.getUTCFullYear(), month: time.getUTCMonth() + 1, day: time.getUTCDate() },
    clock: { hour: time.getUTCHours(), minute: time.getUTCMinutes(), second: time.getUTCSeconds(), fraction },
    offset: 0,
  };
}

/** Returns a parser for a time format. Throws a usage error if the format could never give a time. */
export function timeParser(format: string): (text: string) => WrittenTime | undefined {
  const pattern = patternOf(format);
  return (text) => {
    const parts: Parts | undefined = pattern.exec(text)?.groups;
    if (!parts) return undefined;
    if (parts.epoch) return fromEpoch(Number(parts.epoch), parts.fraction);
    return { ...dateOf(parts), clock: clockOf(parts), offset: parts.zone ? offsetSeconds(parts.zone) : undefined };
  };
}

/**
 * Returns whether cells in ISO 8601 are accepted beside cells in this format. They are not if the format could be
 * mistaken for ISO 8601 with its parts in another order.
 */
export const allowsIso = (format: string): boolean => !/^%Y-?%[-_]?[de]|^%[dmy]%[dmy]%[Ydmy]/.test(format);

/**
 * Returns whether the kernel may read cells as ISO 8601 under this format. That is safe if such cells either do not fit
 * the format, or mean the same in it.
 */
export const agreesWithIso = (format: string): boolean =>
  allowsIso(format) && (!/^%[YF]/.test(format) || /^(%Y-%m-%d|%F)([ T](%T|%H:%M(:%S(\.%f)?)?)(%z)?)?$/.test(format));
