// Converts between days since 1970 and Gregorian dates. It counts in eras of 400 years that start on the first of
// March, so that a leap day ends its year.
const DAYS_IN_ERA = 146097;
/** The number of days from 0000-03-01 to 1970-01-01. */
const EPOCH = 719468;

export const SECONDS_IN_DAY: i64 = 86400;
export const MICROS_IN_DAY: i64 = 86400000000;
/** The Julian day number of 1970-01-01. An INT96 timestamp counts its days in Julian day numbers. */
export const JULIAN_EPOCH: i64 = 2440588;

export function floorDivide(value: i64, by: i64): i64 {
  const quotient = value / by;
  return quotient - i64(quotient * by > value);
}

/** Converts days since 1970 into a date that is packed as `year << 16 | month << 8 | day`. */
export function dateOf(days: i64): i64 {
  const era = inline.always(floorDivide(days + EPOCH, DAYS_IN_ERA));
  const inEra = u32(days + EPOCH - era * DAYS_IN_ERA);
  const years = (inEra - inEra / 1460 + inEra / 36524 - inEra / 146096) / 365;
  const inYear = inEra - (365 * years + years / 4 - years / 100);
  const fromMarch = (5 * inYear + 2) / 153;
  const day = inYear - (153 * fromMarch + 2) / 5 + 1;
  const month = fromMarch < 10 ? fromMarch + 3 : fromMarch - 9;
  return ((era * 400 + years + i64(month <= 2)) << 16) | (month << 8) | day;
}

export function daysOf(year: i64, month: u32, day: u32): i64 {
  const fromMarch = year - i64(month <= 2);
  const era = inline.always(floorDivide(fromMarch, 400));
  const years = u32(fromMarch - era * 400);
  const inYear = (153 * (month > 2 ? month - 3 : month + 9) + 2) / 5 + day - 1;
  return era * DAYS_IN_ERA + i64(365 * years + years / 4 - years / 100 + inYear) - EPOCH;
}

export function powerOfTen(exponent: i32): i64 {
  let power: i64 = 1;
  for (let i = 0; i < exponent; i++) power *= 10;
  return power;
}
