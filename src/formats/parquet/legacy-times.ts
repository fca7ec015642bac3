// Spark and Hive have stored dates and times by the rules of old Java, and say so in the footer. Old Java has the Julian
// calendar before October 1582, so the same date is another count of days. It also gives each zone its present standard
// offset before 1900, where today's rules have the local mean time. And Hive, whose timestamps have no zone, stores them
// as if they were times of the writer's zone. This module rewrites such stored values, so that they are spelled as the
// program that wrote them shows them.
import { DAY, daysSince1970 } from '../../values/calendar.js';
import { Zone } from '../../values/zones.js';
import type { ColumnType } from '../typed/types.js';
import { Unreadable } from './faults.js';

/**
 * Says which program's old rules a leaf's dates and times were stored by. This is plain data, so threads can get it.
 */
export interface Legacy {
  writer: 'spark' | 'hive';
  zone: string;
  hasOldOffsets: boolean;
}

/**
 * Returns the old rules that a leaf's values follow, judging by the footer's `properties`, or undefined if the values
 * mean what Parquet says.
 */
export function legacyOf(type: ColumnType, properties: Map<string, string>): Legacy | undefined {
  const isInstant = type.kind === 'timestamp' && type.utc;
  const isInt96 = isInstant && type.int96;
  const spark = properties.get('org.apache.spark.version');
  if (spark !== undefined && (type.kind === 'date' || (isInstant && (isInt96 || type.unit !== 'ns')))) {
    const [major, minor] = spark.split('.').map(Number);
    const isOld = major < 3 || (isInt96 && major === 3 && minor === 0);
    if (!isOld && !properties.has(`org.apache.spark.legacy${isInt96 ? 'INT96' : 'DateTime'}`)) return undefined;
    return { writer: 'spark', zone: properties.get('org.apache.spark.timeZone') ?? 'UTC', hasOldOffsets: true };
  }
  const zone = properties.get('writer.time.zone');
  const isHive = isInt96
    ? zone !== undefined
    : type.kind === 'date' && properties.get('writer.date.proleptic') === 'false';
  const hasOldOffsets = properties.get('writer.zone.conversion.legacy') === 'true';
  return isHive ? { writer: 'hive', zone: zone ?? 'UTC', hasOldOffsets } : undefined;
}

const FIRST_GREGORIAN_DAY = daysSince1970(1582, 10, 15);
const START_OF_1900 = daysSince1970(1900, 1, 1) * DAY;
/** The first of March of the year 0 in the Julian calendar, in days since 1970. */
const JULIAN_MARCH = -719_470;
/** The Julian day number of 1970-01-01. An INT96 timestamp counts its days in Julian day numbers. */
const INT96_EPOCH = 2_440_588;

/** Returns the count of days for the Gregorian date that has this day's Julian year, month and day. */
function gregorianDay(day: number): number {
  if (day >= FIRST_GREGORIAN_DAY) return day;
  // Years are counted from March, so that a leap day is the last of its year.
  const year = Math.floor((4 * (day - JULIAN_MARCH) + 3) / 1461);
  return daysSince1970(year, 3, 1) + day - JULIAN_MARCH - Math.floor((1461 * year) / 4);
}

function gregorianSecond(second: number): number {
  const day = Math.floor(second / DAY);
  return second + (gregorianDay(day) - day) * DAY;
}

const zones = new Map<string, { zone: Zone; standardOffset: number }>();

function zoneNamed(name: string): { zone: Zone; standardOffset: number } {
  let found = zones.get(name);
  if (found) return found;
  try {
    const zone = new Zone(name);
    const seasons = [1, 7].map((month) => daysSince1970(2025, month, 1) * DAY);
    found = { zone, standardOffset: Math.min(...seasons.map((instant) => zone.clockOf(instant) - instant)) };
  } catch {
    throw new Unreadable(`the writer's time zone ${JSON.stringify(name)} is unknown`, 'Write the file again in UTC.');
  }
  zones.set(name, found);
  return found;
}

/** Returns by how many seconds a stored time has to be moved. */
function shiftOf(second: number, { writer, zone: name, hasOldOffsets }: Legacy): number {
  if (writer === 'spark' && second >= START_OF_1900) return 0;
  const { zone, standardOffset } = zoneNamed(name);
  if (writer === 'spark') return zone.firstInstantOf(gregorianSecond(second + standardOffset)) - second;
  const instant = gregorianSecond(second);
  return (hasOldOffsets && instant < START_OF_1900 ? instant + standardOffset : zone.clockOf(instant)) - second;
}

/**
 * Rewrites one stored date or time in place, from the old rules to today's. A width of 4 means a date, 8 a timestamp
 * with `scale` digits after the second, and 12 an INT96.
 */
export function rebase(view: DataView, at: number, width: number, scale: number, legacy: Legacy): void {
  if (width === 4) {
    view.setInt32(at, gregorianDay(view.getInt32(at, true)), true);
    return;
  }
  const stored = view.getBigInt64(at, true);
  const perSecond = BigInt(10 ** scale);
  const seconds = Number(stored / perSecond) - Number(stored % perSecond < 0n);
  const midnight = width === 12 ? (view.getInt32(at + 8, true) - INT96_EPOCH) * DAY : 0;
  const shift = shiftOf(midnight + seconds, legacy);
  if (shift === 0) return;
  // An INT96 is a day and a count of nanoseconds, and the count is allowed to lie outside the day.
  const days = width === 12 ? Math.trunc(shift / DAY) : 0;
  if (days !== 0) view.setInt32(at + 8, view.getInt32(at + 8, true) + days, true);
  view.setBigInt64(at, stored + BigInt(shift - days * DAY) * perSecond, true);
}
