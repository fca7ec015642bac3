// pandas stores a period, such as a month or a quarter, as an integer. This module spells it as a date or a name.
import { type ColumnType, STRING } from '../typed/types.js';

const WEEKDAYS = ['SUN', 'MON', 'TUE', 'WED', 'THU', 'FRI', 'SAT'];

const isoText = (milliseconds: number): string => new Date(milliseconds).toISOString().replace('.000Z', '');
const dateText = (days: number): string => isoText(days * 86_400_000).replace(/T.*/, '');
const yearText = (years: number): string => String(1970 + Math.floor(years)).padStart(4, '0');
const remainder = (count: number, by: number): number => ((count % by) + by) % by;

const DATE: ColumnType = { kind: 'date' };
const timestamp = (unit: 'ms' | 'us' | 'ns'): ColumnType => ({ kind: 'timestamp', unit, utc: false });

/**
 * A unit of pandas periods, which are stored as counts of it since 1970. Without `spell`, the count is already a valid
 * stored value of `type`.
 */
type PeriodUnit = { names: RegExp; type: ColumnType; spell?: (count: number, anchor: string) => string };

const UNITS: PeriodUnit[] = [
  { names: /^[YA]$/, type: STRING, spell: yearText },
  { names: /^Q$/, type: STRING, spell: (count) => `${yearText(count / 4)}Q${remainder(count, 4) + 1}` },
  {
    names: /^M$/,
    type: STRING,
    spell: (count) => `${yearText(count / 12)}-${String(remainder(count, 12) + 1).padStart(2, '0')}`,
  },
  {
    names: /^W$/,
    type: STRING,
    spell(count, lastDay = 'SUN') {
      const end = 7 * count - 4 + WEEKDAYS.indexOf(lastDay);
      return `${dateText(end - 6)}/${dateText(end)}`;
    },
  },
  // Business days leave out the weekends, and the first of January 1970 was a Thursday.
  {
    names: /^B$/,
    type: DATE,
    spell: (count) => dateText(7 * Math.floor((count + 3) / 5) + remainder(count + 3, 5) - 3),
  },
  { names: /^D$/, type: DATE },
  { names: /^[hH]$/, type: timestamp('ms'), spell: (count) => isoText(count * 3_600_000) },
  { names: /^(min|T)$/, type: timestamp('ms'), spell: (count) => isoText(count * 60_000) },
  { names: /^[sS]$/, type: timestamp('ms'), spell: (count) => isoText(count * 1000) },
  { names: /^(ms|L)$/, type: timestamp('ms') },
  { names: /^(us|U)$/, type: timestamp('us') },
  { names: /^(ns|N)$/, type: timestamp('ns') },
];

/**
 * Parses a pandas frequency such as `2W-FRI` into its unit and anchor. The multiple does not affect the stored count.
 */
function parseFrequency(frequency: string): { unit?: PeriodUnit; anchor: string } {
  const [name, anchor] = frequency.replace(/^\d+/, '').split('-');
  return { unit: UNITS.find(({ names }) => names.test(name)), anchor };
}

export const typeOfPeriod = (frequency: string): ColumnType | undefined => parseFrequency(frequency).unit?.type;

/** Returns the function that spells periods of a frequency, or undefined if they are stored as plain dates or times. */
export function periodSpeller(frequency: string): ((count: number) => string) | undefined {
  const { unit, anchor } = parseFrequency(frequency);
  const spell = unit?.spell;
  return spell && ((count) => spell(count, anchor));
}
