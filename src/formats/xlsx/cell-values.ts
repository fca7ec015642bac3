// Says what the text that a cell stores means, given the cell's number format.
import { parseDuration } from '../../values/durations.js';
import { DAY_MS, durationOf, spellTime, timestampOf } from './dates.js';
import { SHOWN_DIGITS } from './limits.js';
import { asCode, type NumberFormat } from './number-formats.js';

export interface Value {
  /** An instant is a timestamp in UTC. */
  kind: 'string' | 'number' | 'boolean' | 'date' | 'time' | 'timestamp' | 'instant';
  text: string;
}

export const jsonOf = ({ kind, text }: Value): string =>
  kind === 'number' || kind === 'boolean' ? text : JSON.stringify(text);

/** Spells a number with the digits that Excel shows. Excel stores the sum of 0.1 and 0.2 as 0.30000000000000004, and shows and compares it as 0.3. */
function digitsOf(number: number, value: string, { exact }: NumberFormat): string {
  // Only programs other than Excel write an integer of over 15 digits. That is an id, and rounding could make two ids equal.
  if (/^-?[1-9]\d*$/.test(value) || (exact && value === '-0')) return value;
  // A small decimal keeps its plain spelling, as a column with both exponents and long decimals would be typed as text.
  const [, small] = /^(-?0\.0{6,}[1-9](?:\d{0,13}[1-9])?)0*$/.exec(value) ?? [];
  if (small) return small;
  const shown = value.length <= SHOWN_DIGITS || exact ? number : Number(number.toPrecision(SHOWN_DIGITS));
  return String(Number.isFinite(shown) ? shown : number);
}

/** Reads a cell of text. mrjoin writes a number as text if Excel would change it, and marks it with the exact format. */
export const textAs = ({ exact }: NumberFormat, text: string): Value => ({
  kind: exact && /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:e[-+]?\d+)?$/i.test(text) ? 'number' : 'string',
  text,
});

export function numberAs(format: NumberFormat, value: string, epoch: number): Value {
  const number = Number(value);
  if (!Number.isFinite(number)) return { kind: 'string', text: value };
  const text = digitsOf(number, value, format);
  const { shows } = format;
  if (shows === 'number') return { kind: 'number', text };
  if (shows === 'code')
    return /^\d+$/.test(text) ? { kind: 'string', text: asCode(text, format.sections) } : { kind: 'number', text };
  const timestamp = timestampOf(number, epoch);
  if (timestamp === undefined) return { kind: 'number', text };
  const isClock = shows === 'time' || shows === 'date or time';
  if (shows === 'duration' || (isClock && number < 0)) return { kind: 'string', text: durationOf(number) };
  return isClock && number < 1 ? { kind: 'time', text: timestamp.slice(11) } : timestampAs(format, timestamp);
}

/** Reads a date or a time that a Strict workbook stores as ISO 8601 text. It gives what the same number of days would. */
export function isoAs(format: NumberFormat, iso: string, epoch: number): Value {
  const seconds = /^-?P|^\d+:/.test(iso) ? parseDuration(iso) : undefined;
  if (seconds !== undefined) {
    const isLong = format.shows === 'duration' || (iso.includes('P') && format.shows !== 'time');
    return numberAs({ shows: isLong ? 'duration' : 'time' }, String(Number(seconds) / 86_400), epoch);
  }
  if (!/^\d{4}-/.test(iso)) return numberAs(format, iso, epoch);
  const [, date, clock = '00:00', zone] = /^(\d{4}-\d\d-\d\d)(?:T([\d:.]+))?(Z|[-+][\d:]+)?$/.exec(iso) ?? [];
  const time = Date.parse(`${date}T00:00${zone ?? 'Z'}`) + Math.round(1000 * Number(parseDuration(clock)));
  if (Number.isNaN(time)) return { kind: 'string', text: iso };
  if (format.shows === 'duration') return { kind: 'string', text: durationOf((time - epoch) / DAY_MS) };
  const shown = format.shows === 'number' && !iso.includes('T') ? { shows: 'date' as const } : format;
  return timestampAs(shown, `${spellTime(time)}${zone ? 'Z' : ''}`);
}

/**
 * Returns the value of a cell that holds a timestamp. Its number format may hide the date or the time, but both are
 * kept, except that midnight in a date format gives a plain date.
 */
function timestampAs({ shows, utc }: NumberFormat, text: string): Value {
  if ((shows === 'date' || shows === 'date or time') && /T00:00:00Z?$/.test(text))
    return { kind: 'date', text: text.slice(0, 10) };
  if (text.endsWith('Z')) return { kind: 'instant', text };
  return utc ? { kind: 'instant', text: `${text}Z` } : { kind: 'timestamp', text };
}
