// A workbook holds a date or a time as a number of days.

export const DAY_MS = 86_400_000;

/** Excel's day 0, which is right for dates from March 1900 on. Excel wrongly counts a 29 February in that year. */
export const EPOCH_1900 = Date.UTC(1899, 11, 30);
export const EPOCH_1904 = Date.UTC(1904, 0, 1);
const FIRST_TRUE_DAY = 61;
const END_OF_DATES = Date.UTC(10_000, 0, 1);

/** Spells milliseconds since 1970 as an ISO 8601 timestamp, without a zone and without zeros at the end of its fraction. */
export const spellTime = (time: number): string => new Date(time).toISOString().replace(/\.?0*Z$/, '');

/** Spells a number of days as in 2024-01-31T12:00:00.5. Returns undefined outside the years 1000 to 9999. */
export function timestampOf(days: number, epoch: number): string | undefined {
  const isEarly = epoch === EPOCH_1900 && days >= 1 && days < FIRST_TRUE_DAY - 1;
  const time = epoch + Math.round((days + Number(isEarly)) * DAY_MS);
  const isDate = time >= Date.UTC(1000, 0, 1) && time < END_OF_DATES;
  return isDate ? spellTime(time) : undefined;
}

/** Spells a number of days as hours, minutes and seconds, such as 36:00:00. */
export function durationOf(days: number): string {
  const time = Math.round(Math.abs(days) * DAY_MS);
  const rest = spellTime(time % 3_600_000).slice(13);
  return `${days < 0 ? '-' : ''}${String(Math.floor(time / 3_600_000)).padStart(2, '0')}${rest}`;
}

/** Converts an ISO 8601 date, time or timestamp to days. Returns undefined if a workbook cannot hold it unchanged. */
export function daysOf(text: string): number | undefined {
  const [whole, date, time] = /^(\d{4}-\d\d-\d\d)?[T ]?(?:(\d\d:\d\d:\d\d(?:\.\d{1,3})?)0*Z?)?$/.exec(text) ?? [];
  if (!whole) return undefined;
  const days = (Date.parse(`${date ?? '1899-12-30'}T${time ?? '00:00:00'}Z`) - EPOCH_1900) / DAY_MS;
  return (date ? days >= FIRST_TRUE_DAY : days < 1) ? days : undefined;
}
