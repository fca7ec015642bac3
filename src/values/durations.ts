// Reads a duration as an exact number of seconds. A day is 24 hours. Months and years have no fixed length, so a
// duration that counts them is not read.
import { canonicalNumber } from './numbers.js';

const NANOSECONDS = { w: 6048e11, d: 864e11, h: 36e11, m: 6e10, s: 1e9, ms: 1e6, us: 1e3, ns: 1 };

/** Returns a pattern that captures a number in a group that is named after its unit. */
const count = (unit: string): string => `(?<${unit}>\\d+(?:\\.\\d+)?)`;
const iso = (unit: string): string => `(?:${count(unit)}${unit.toUpperCase()})?`;

/**
 * The patterns of durations. A `sign` group negates the whole duration, but the minus in pandas' `-1 days +23:00:00`
 * negates only the days.
 */
const SPELLINGS = [
  `(?<sign>-)?P(?=.)${iso('w')}${iso('d')}(?:T(?=.)${iso('h')}${iso('m')}${iso('s')})?`,
  `(?<d>-?\\d+) days?(?:,? \\+?(?<h>\\d\\d?):(?<m>[0-5]\\d):(?<s>[0-5]\\d(?:\\.\\d+)?))?`,
  '(?<sign>-)?(?<h>\\d+):(?<m>[0-5]\\d)(?::(?<s>[0-5]\\d(?:\\.\\d+)?))?',
  `(?<sign>-)?(?:${Object.keys(NANOSECONDS)
    .map((unit) => `${count(unit)} ?${unit}`)
    .join('|')})`,
];

let patterns: RegExp[] | undefined;

/**
 * Parses a duration into seconds. It may be spelled in ISO 8601 (PT1M30S), as days and a clock (0 days 00:01:30), as a
 * clock alone (26:01:30), or in one unit (90s).
 */
export function parseDuration(text: string): string | undefined {
  patterns ??= SPELLINGS.map((source) => new RegExp(`^${source}$`));
  const parts = patterns.find((pattern) => pattern.test(text))?.exec(text)?.groups;
  if (!parts) return undefined;
  const counts = Object.entries(NANOSECONDS).map(([unit, size]) => {
    const [whole, fraction = ''] = (parts[unit] ?? '0').split('.');
    return { whole, fraction, size };
  });
  const places = Math.max(...counts.map(({ fraction }) => fraction.length));
  let sum = 0n;
  for (const { whole, fraction, size } of counts) sum += BigInt(whole + fraction.padEnd(places, '0')) * BigInt(size);
  return canonicalNumber(`${parts.sign ? -sum : sum}e-${9 + places}`);
}

export const spellDuration = (seconds: string): string => seconds.replace(/^(-?)(.*)$/, '$1PT$2S');
