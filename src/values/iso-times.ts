// Parses ISO 8601, with the liberties that databases take: a space for the T, a space before the zone, and UTC for Z.
import { OFFSET, offsetSeconds, type WrittenTime } from './calendar.js';

/** The pattern of an ISO date. A year beyond 9999 has a sign, and DuckDB and Postgres store such dates for infinity. */
const DATE = '(?<year>\\d{4}|[+-]\\d{6,7}(?=-))(?<dash>-?)(?<month>\\d\\d)\\k<dash>(?<day>\\d\\d)';
const SECONDS = '(?<second>\\d\\d)(?:[.,](?<fraction>\\d+))?';
const CLOCK = `(?<hour>\\d\\d)(?:(?<colon>:?)(?<minute>\\d\\d)(?:\\k<colon>${SECONDS})?)?`;
/** The pattern of a time zone. Java writes the zone's name in square brackets after the offset, and it is ignored. */
const ZONE = `(?: ?(?<zone>${OFFSET})(?:\\[[\\w/+-]+\\])?)?`;

const DATE_AND_TIME = new RegExp(`^${DATE}(?:[T ]${CLOCK}${ZONE})?$`, 'i');
const TIME_OF_DAY = new RegExp(`^T?(?=\\d\\d:)${CLOCK}${ZONE}$`, 'i');

export function parseIsoTime(text: string): WrittenTime | undefined {
  const parts = (DATE_AND_TIME.exec(text) ?? TIME_OF_DAY.exec(text))?.groups;
  if (!parts) return undefined;
  const { year, month, day, hour, minute = '0', second = '0', fraction = '', zone } = parts;
  return {
    date: year ? { year: Number(year), month: Number(month), day: Number(day) } : undefined,
    clock: hour ? { hour: Number(hour), minute: Number(minute), second: Number(second), fraction } : undefined,
    offset: zone ? offsetSeconds(zone) : undefined,
  };
}
