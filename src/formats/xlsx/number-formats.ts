// A cell's number format is all that tells a date, or a code with leading zeros, from a number.

export type NumberFormat =
  | { shows: 'number' | 'date' | 'time' | 'duration' }
  | { shows: 'timestamp'; utc?: boolean }
  /** Each 0 stands for a digit. */
  | { shows: 'code'; pattern: string };

export const PLAIN: NumberFormat = { shows: 'number' };

/** Those that ECMA-376 gives a number in place of a code, the East Asian and Thai ones included. */
const BUILT_IN: [from: number, to: number, format: NumberFormat][] = [
  [14, 17, { shows: 'date' }],
  [18, 21, { shows: 'time' }],
  [22, 22, { shows: 'timestamp' }],
  [27, 31, { shows: 'date' }],
  [32, 35, { shows: 'time' }],
  [36, 36, { shows: 'date' }],
  [46, 46, { shows: 'duration' }],
  [45, 47, { shows: 'time' }],
  [55, 56, { shows: 'time' }],
  [50, 58, { shows: 'date' }],
  [71, 74, { shows: 'date' }],
  [77, 77, { shows: 'timestamp' }],
  [79, 79, { shows: 'duration' }],
  [75, 80, { shows: 'time' }],
  [81, 81, { shows: 'date' }],
];

export const builtInFormat = (id: number): NumberFormat =>
  BUILT_IN.find(([from, to]) => id >= from && id <= to)?.[2] ?? PLAIN;

export function parseFormat(code: string): NumberFormat {
  const pattern = code.replace(/;@$|["\\]/g, '');
  if (/^0[-0 ]*0$/.test(pattern)) return { shows: 'code', pattern };
  const signs = code.replace(/"[^"]*"|[\\_*].|\[(?!(h+|m+|s+)\])[^\]]*\]|General|AM\/PM|A\/P/gi, '').split(';')[0];
  if (signs.includes('[')) return { shows: 'duration' };
  const hasTime = /[hs]/i.test(signs);
  if (!/[yd]|mmm/i.test(signs) && (hasTime || !/m/i.test(signs))) return hasTime ? { shows: 'time' } : PLAIN;
  return hasTime ? { shows: 'timestamp', utc: pattern.endsWith('Z') } : { shows: 'date' };
}

/** A whole number's digits in a pattern such as 00000-0000. Those that it has no place for go in front. */
export function asCode(digits: string, pattern: string): string {
  const places = pattern.replace(/[^0]/g, '').length;
  const padded = digits.padStart(places, '0');
  let next = padded.length - places;
  return padded.slice(0, next) + pattern.replace(/0/g, () => padded[next++]);
}
