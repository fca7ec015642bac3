// Reads and spells times. A time's value is its seconds since 1970 as an exact decimal, in UTC if zones are known.
import { type ByteText, shown } from '../base/text.js';
import type { Kernel } from '../kernel/kernel.js';
import { DAY, daysSince1970, exists, type WrittenTime } from './calendar.js';
import { parseIsoTime } from './iso-times.js';
import { type Misfit, misfit } from './misfits.js';
import { allowsIso, timeParser } from './time-format.js';
import { Zone } from './zones.js';

export interface TimeOptions {
  timeFormat?: string;
  timeZone?: string;
}

/** The properties that times must have in common if they are to be compared. */
export interface TimeShape {
  /** True if the times have dates, and false if they are only times of day. */
  dated: boolean;
  /** True if the times name their zone. Under --time-zone, times with and without a zone may be mixed. */
  zoned: boolean;
}

/** Returns the parser for --time-format, or for ISO 8601 if none is given. */
export function timeParserOf({ timeFormat }: TimeOptions): (text: string) => WrittenTime | undefined {
  if (timeFormat === undefined) return parseIsoTime;
  const parse = timeParser(timeFormat);
  // ISO 8601 is accepted as well, because often only one of the two tables is in the given format.
  return allowsIso(timeFormat) ? (text) => parse(text) ?? (/[-:]/.test(text) ? parseIsoTime(text) : undefined) : parse;
}

export function timeShaper(options: TimeOptions): (cell: ByteText) => TimeShape | undefined {
  const parse = timeParserOf(options);
  return (cell) => {
    const time = parse(cell);
    return time && { dated: time.date !== undefined, zoned: time.offset !== undefined };
  };
}

/** A leap second is read as second 59 with this fraction, so it sorts last in its minute and has next to no length. */
const LEAP = '9'.repeat(30);

function decimalOf(seconds: number, fraction: string): string {
  if (fraction === '') return String(seconds);
  if (seconds >= 0) return `${seconds}.${fraction}`;
  return `${BigInt(seconds) * 10n ** BigInt(fraction.length) + BigInt(fraction)}e-${fraction.length}`;
}

const CALENDAR_CYCLE = 146_097 * DAY;

/** Spells seconds since 1970 in ISO 8601. A midnight with no zone is spelled as its date. */
export function spellTime(value: string, { dated, zoned, timeZone }: TimeOptions & Partial<TimeShape>): string {
  const [mantissa, power = '0'] = value.split('e');
  const places = (mantissa.split('.')[1]?.length ?? 0) - Number(power);
  const [scaled, unit] = [BigInt(mantissa.replace('.', '')), 10n ** BigInt(places)];
  const rest = ((scaled % unit) + unit) % unit;
  const seconds = Number((scaled - rest) / unit);
  // JavaScript's dates do not reach as far as Parquet's, but the calendar repeats every 400 years.
  const cycles = Math.floor(seconds / CALENDAR_CYCLE);
  const text = new Date(1000 * (seconds - cycles * CALENDAR_CYCLE)).toISOString();
  const year = Number(text.slice(0, 4)) + 400 * cycles;
  const sign = year < 0 ? '-' : year > 9999 ? '+' : '';
  const date = sign + String(Math.abs(year)).padStart(sign ? 6 : 4, '0') + text.slice(4, 10);
  const zone = zoned || timeZone !== undefined ? 'Z' : '';
  const clock = `${text.slice(11, 19)}.${String(rest).padStart(places, '0')}`
    .replace(`59.${LEAP}`, '60.')
    .replace(/\.0?$/, '');
  if (!dated) return (value === String(DAY) ? '24:00:00' : clock) + zone;
  return clock + zone === '00:00:00' ? date : `${date}T${clock}${zone}`;
}

export class TimeReader {
  readonly zone?: Zone;
  private readonly parse: (text: string) => WrittenTime | undefined;

  constructor(
    private readonly scale: TimeOptions & Partial<TimeShape>,
    kernel?: Kernel,
  ) {
    this.parse = timeParserOf(scale);
    if (scale.timeZone !== undefined) this.zone = new Zone(scale.timeZone, kernel);
  }

  read(cell: ByteText): string | Misfit {
    const time = this.parse(cell);
    if (!time) return misfit(cell, { ...this.scale, kind: 'time' });
    const fault = this.faultOf(cell, time);
    if (fault) return fault;
    const { date, clock, offset } = time;
    const midnight = date ? daysSince1970(date.year, date.month, date.day) * DAY : 0;
    if (!clock) return String(this.startOfDay(midnight, offset));

    const shows = midnight + clock.hour * 3600 + clock.minute * 60 + Math.min(clock.second, 59);
    const instant = offset === undefined && this.zone ? this.zone.instantOf(shows) : shows - (offset ?? 0);
    if (!Number.isNaN(instant))
      return decimalOf(instant, clock.second === 60 ? `${LEAP}${clock.fraction}` : clock.fraction);
    const what = this.zone?.skips(shows) ? 'never came' : 'came twice';
    return {
      reason: `${shown(cell)} ${what} in ${this.zone?.name}, as the clocks were changed`,
      remedy:
        'Write its offset after it, such as -05:00. If the clock was never changed, give its offset as --time-zone.',
      isZoneFault: true,
    };
  }

  /** Returns the start of the day, month or year after a valid date, or undefined if the cell has a time of day. */
  after(cell: ByteText): string | undefined {
    const { date, clock, offset, period } = this.parse(cell) ?? {};
    if (clock || !date) return undefined;
    const { year, month, day } = date;
    const next = period
      ? daysSince1970(year, period === 'year' ? 13 : month + 1, 1)
      : daysSince1970(year, month, day + 1);
    return String(this.startOfDay(next * DAY, offset));
  }

  private startOfDay(midnight: number, offset?: number): number {
    return offset === undefined && this.zone ? this.zone.firstInstantOf(midnight) : midnight - (offset ?? 0);
  }

  private faultOf(cell: ByteText, time: WrittenTime): Misfit | undefined {
    const fault = (reason: string, remedy: string): Misfit => ({ reason: `${shown(cell)} ${reason}`, remedy });
    const zoneFault = (reason: string, remedy: string): Misfit => ({ ...fault(reason, remedy), isZoneFault: true });
    if (!exists(time) || Math.abs(time.offset ?? 0) >= DAY) {
      return fault('is not a valid date or time', 'Mend the value, or give the order of its parts with --time-format.');
    }
    if ((time.date !== undefined) !== this.scale.dated) {
      const reason = time.date
        ? 'has a date, and the other times have none'
        : 'has no date, and the other times have one';
      return fault(reason, 'Compare two columns that both have dates, or both have only times of day.');
    }
    if (this.zone && !time.date && time.offset === undefined) {
      return zoneFault('has no date, so --time-zone cannot place it', 'Leave --time-zone out, or write each offset.');
    }
    if (this.zone || (time.offset !== undefined) === this.scale.zoned) return undefined;
    return zoneFault(
      this.scale.zoned ? 'names no zone, and other times do' : 'names a zone, and other times do not',
      'Say where the times with no zone were taken, as in --time-zone UTC or --time-zone Europe/Paris.',
    );
  }
}
