// This module implements the Gregorian calendar: which dates and times exist, and how far they lie from 1970.

export const DAY = 86_400;

/** The parts of a time, as a cell spells them. */
export interface WrittenTime {
  /** The calendar date, which is absent for a time of day. */
  date?: { year: number; month: number; day: number };
  /** The time of day, which is absent for a plain date. `fraction` holds the digits after the second's point. */
  clock?: { hour: number; minute: number; second: number; fraction: string };
  /** The offset in seconds east of Greenwich, if the cell names a zone. */
  offset?: number;
  /** The period that the date stands for, if its format has no day: a whole month or a whole year. */
  period?: 'month' | 'year';
}

const MONTH_LENGTHS = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];

const isLeapYear = (year: number): boolean => year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);

export const daysInMonth = (year: number, month: number): number =>
  month === 2 && isLeapYear(year) ? 29 : MONTH_LENGTHS[month - 1];

export const isDate = (year: number, month: number, day: number): boolean =>
  month >= 1 && month <= 12 && day >= 1 && day <= daysInMonth(year, month);

/**
 * Returns the days from 1970 to a date, in which month 13 is the next January. The calculation counts years from March,
 * so that a leap day ends its year.
 */
export function daysSince1970(year: number, month: number, day: number): number {
  // The calendar repeats every 400 years.
  if (year < 0) return daysSince1970((year % 400) + 400, month, day) + (Math.ceil(year / 400) - 1) * 146_097;
  const years = year + (month > 2 ? 400 : 399);
  const months = month > 2 ? month - 3 : month + 9;
  const leapDays = (years >> 2) - ((years / 100) | 0) + ((years / 400) | 0);
  return years * 365 + leapDays + (((153 * months + 2) / 5) | 0) + day - 865_566;
}

export function exists({ date, clock }: WrittenTime): boolean {
  if (date && !isDate(date.year, date.month, date.day)) return false;
  if (!clock) return true;
  const { hour, minute, second, fraction } = clock;
  return hour === 24 ? minute + second === 0 && !/[1-9]/.test(fraction) : hour < 24 && minute < 60 && second <= 60;
}

export const OFFSET = 'Z|UTC|GMT|(?:UTC|GMT)?[+-]\\d\\d(?::?[0-5]\\d(?::[0-5]\\d)?)?';

/** Returns the seconds east of Greenwich for text that fits `OFFSET`. */
export function offsetSeconds(text: string): number {
  const [hours = 0, minutes = 0, seconds = 0] = (text.match(/\d\d/g) ?? []).map(Number);
  const size = hours * 3600 + minutes * 60 + seconds;
  return text.includes('-') ? -size : size;
}
