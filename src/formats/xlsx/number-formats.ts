// A cell's number format is all that tells a date, or a code with leading zeros, from a number.

/** One section, such as `[<=99999]00000`, of a format that shows a number as a code with leading zeros. */
interface Section {
  appliesTo(number: number): boolean;
  /** Each piece is `0` or `#` for a digit, or an apostrophe and literal text. The list is empty if the section pads nothing. */
  pieces: string[];
}

export type NumberFormat = { utc?: boolean; exact?: boolean } & (
  | { shows: 'number' | 'date' | 'time' | 'date or time' | 'timestamp' | 'duration' }
  | { shows: 'code'; sections: Section[] }
);

/**
 * This format looks the same as General. mrjoin gives it to -0 and to numbers of more than 15 digits, and does not round a
 * number that has it.
 */
export const EXACT_CODE = 'General;\\-General';

export const PLAIN: NumberFormat = { shows: 'number' };

/** Some built-in formats are dates in Japanese and Korean and times in Chinese, and a workbook does not say its language. */
const DATE_OR_TIME: NumberFormat = { shows: 'date or time' };

/** The date and time formats that ECMA-376 knows by number, including the East Asian and Thai ones. The first match counts. */
const BUILT_IN: [from: number, to: number, format: NumberFormat][] = [
  [14, 17, { shows: 'date' }],
  [18, 21, { shows: 'time' }],
  [22, 22, { shows: 'timestamp' }],
  [27, 31, { shows: 'date' }],
  [32, 33, { shows: 'time' }],
  [34, 35, DATE_OR_TIME],
  [36, 36, { shows: 'date' }],
  [46, 46, { shows: 'duration' }],
  [45, 47, { shows: 'time' }],
  [52, 53, DATE_OR_TIME],
  [55, 56, DATE_OR_TIME],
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
  if (code === EXACT_CODE) return { shows: 'number', exact: true };
  const sections = sectionsOf(code);
  if (sections.some(({ pieces }) => pieces.length > 0)) return { shows: 'code', sections };
  const signs = code.replace(/"[^"]*"|[\\_*].|\[(?!(h+|m+|s+)\])[^\]]*\]|General|AM\/PM|A\/P/gi, '').split(';')[0];
  if (signs.includes('[')) return { shows: 'duration' };
  const hasTime = /[hs]/i.test(signs);
  if (!/[yd]|mmm/i.test(signs) && (hasTime || !/m/i.test(signs))) return hasTime ? { shows: 'time' } : PLAIN;
  return hasTime ? { shows: 'timestamp', utc: /Z"?(;@)?$/.test(code) } : { shows: 'date' };
}

const COMPARISONS: Record<string, (a: number, b: number) => boolean> = {
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
  '>': (a, b) => a > b,
  '>=': (a, b) => a >= b,
  '=': (a, b) => a === b,
  '<>': (a, b) => a !== b,
};

/** Returns the sections that can apply to a number that is not negative: those with a condition, and the first without one. */
function sectionsOf(code: string): Section[] {
  const groups: string[][] = [[]];
  for (const [token] of code.matchAll(/"[^"]*"|\[[^\]]*\]|[\\_*]?./gsu)) {
    if (token === ';') groups.push([]);
    else groups[groups.length - 1].push(token);
  }
  const sections: Section[] = [];
  for (const tokens of groups) {
    const [, sign, bound] = tokens.map((token) => /^\[(<>|[<>]=?|=) *(.+)\]$/.exec(token)).find(Boolean) ?? [];
    sections.push({
      appliesTo: (number) => !sign || COMPARISONS[sign](number, Number(bound)),
      pieces: piecesOf(tokens),
    });
    if (!sign) break;
  }
  return sections;
}

/**
 * Returns a section's pieces if it shows a code, which means that it pads a number with leading zeros. A section with a
 * decimal point, a currency or a unit shows an amount, and gets no pieces.
 */
function piecesOf(tokens: string[]): string[] {
  // Colours, locales and conditions are in brackets, and `_` and `*` only add spacing, so none of them is shown.
  const shown = tokens.filter((token) => !/^[_*]|^\[(?!\$[^-]|[hms]+\])/i.test(token));
  if (shown.some((token) => /^[[.,%/?@a-z]|\p{Sc}/iu.test(token))) return [];
  const pieces = shown.map((token) => (/^[0#]$/.test(token) ? token : `'${token.replace(/^\\|^"|"$/g, '')}`));
  const places = pieces.filter((piece) => piece[0] !== "'");
  const ending = pieces.slice(pieces.findLastIndex((piece) => piece[0] !== "'") + 1);
  return /^#*0[0#]/.test(places.join('')) && ending.every((piece) => /^'[\s)]*$/.test(piece)) ? pieces : [];
}

/** Puts a whole number's digits into a pattern such as 00000-0000. Any extra digits go into the first place. */
export function asCode(digits: string, sections: Section[]): string {
  const pieces = sections.find(({ appliesTo }) => appliesTo(Number(digits)))?.pieces ?? [];
  const first = pieces.findIndex((piece) => piece[0] !== "'");
  const left = [...digits];
  const texts = pieces.toReversed().map((piece, fromEnd) => {
    if (piece[0] === "'") return piece.slice(1);
    const own = fromEnd === pieces.length - 1 - first ? left.join('') : left.pop();
    return own || (piece === '0' ? '0' : '');
  });
  return texts.reverse().join('').trim() || digits;
}
