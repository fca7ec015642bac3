// Judges whether a row looks like a header, by how each of its cells differs from the column below it.
//
// Each cell gives a sign, a piece of evidence with a weight. A word above numbers speaks for a header, for example, and
// a value that recurs below speaks for data. No single test works on all tables, so the signs are added up, and the
// verdict is `unclear` if they are weak.
import type { ByteText } from '../../base/text.js';
import { isNumber } from '../../values/numbers.js';
import { nameLikeness } from './column-words.js';
import { filledCells, type HeadRow, isTitleLike, MOST_TITLE_LINES, median, nearlyAll } from './head-rows.js';

export type Verdict = 'header' | 'data' | 'unclear';

/** The weights of evidence, positive for a header and negative for data. One clear sign decides, or two slight ones. */
const CLEAR = 2;
const SLIGHT = 1;
/** With at least this many values, a pattern in a column is taken to be more than chance. */
const MANY = 5;

const JUDGED_ROWS = 100;
const JUDGED_COLUMNS = 100;
const JUDGED_BYTES = 200;

const isNull = (cell: ByteText): boolean => /^(\\N|null|nan?|n\/a|none)$/i.test(cell);
const isYear = (cell: ByteText): boolean => /^(19|20)\d\d$/.test(cell);
const hasLetter = (cell: ByteText): boolean => /[a-z\x80-\xff]/i.test(cell);
/** Says whether a cell is a number, a date, a time or a price. */
export const isFigure = (cell: ByteText): boolean => isNumber(cell) || /^[-+$(]*\d[-\d.,:/ TZ+%)]*$/.test(cell);
/** Says whether a cell has a digit, or is an email address, a URL, `true` or `false`. */
const isPatterned = (cell: ByteText): boolean => /\d|.@.|:\/\/|^(true|false)$/i.test(cell);
const shapeOf = (cell: ByteText): string => cell.replace(/[a-z]/gi, 'a').replace(/\d+/g, '9');
const weightOf = (values: ByteText[]): number => CLEAR + (values.length >= MANY ? SLIGHT : 0);
const judged = (cell = ''): ByteText => cell.slice(0, JUDGED_BYTES).trim();

export function judgeRow(row: HeadRow, below: HeadRow[]): Verdict {
  // A row that is repeated below is probably data. It counts only once, as concatenated files repeat their header too.
  const near = below.slice(0, JUDGED_ROWS);
  const rows = near.filter(({ text }) => text !== row.text);
  let [forHeader, forData] = [0, rows.length < near.length ? CLEAR : 0];
  for (const [column, cell] of row.cells.slice(0, JUDGED_COLUMNS).entries()) {
    const values = rows.map(({ cells }) => judged(cells[column])).filter((value) => value !== '' && !isNull(value));
    const sign = column === 0 && cell === '' ? signOfIndex(row, values) : signOf(judged(cell), values);
    if (sign > 0) forHeader += sign;
    else forData -= sign;
  }
  if (forHeader >= CLEAR && forHeader > forData) return 'header';
  return forData >= CLEAR ? 'data' : 'unclear';
}

/** Weighs an empty first cell as evidence for a header. pandas and R leave their column of row numbers unnamed. */
function signOfIndex({ text }: HeadRow, values: ByteText[]): number {
  const countsFromZero = values.length > 1 && values.every((value, index) => value === String(index));
  return countsFromZero || (text.startsWith('""') && values[0] === '1') ? CLEAR : 0;
}

function signOf(cell: ByteText, values: ByteText[]): number {
  if (cell === '') return 0;
  if (isNull(cell) || values.includes(cell)) return -CLEAR;
  // A year above values that are not years may be the column's name, so it is no evidence either way.
  if (isYear(cell) && values.length > 0 && !values.some(isYear)) return 0;
  if (isNumber(cell)) return -weightOf(values);
  const amongNames = values.length > 0 && nearlyAll(values.slice(0, MANY), (value) => nameLikeness(value) > 0);
  const byWords = amongNames ? 0 : nameLikeness(cell);
  if (!isPatterned(cell)) return byWords + (hasLetter(cell) ? signOfWord(cell, values) : 0);
  const shape = shapeOf(cell);
  if (values.some((value) => shapeOf(value) === shape)) return -CLEAR;
  // A numbered word such as `Tier 1` is probably a column's name if the values below it do not end in digits.
  const isNumbered = /^[a-z]{3,}[ _]?\d$/i.test(cell) && !values.some((value) => /\d$/.test(value));
  return byWords + (isNumbered || (hasLetter(cell) && nearlyAll(values, isFigure)) ? SLIGHT : 0);
}

function signOfWord(word: ByteText, values: ByteText[]): number {
  if (nearlyAll(values, values.length > 1 ? isPatterned : isFigure)) return weightOf(values);
  if (values.length < 2) return 0;
  const differsIn = (pattern: RegExp): boolean => values.every((value) => pattern.test(value) !== pattern.test(word));
  const isLowerAboveCapitals = /^[a-z]/.test(word) && nearlyAll(values, (value) => /^[A-Z\x80-\xff]/.test(value));
  const isIdentifier = /^[a-z]+[_A-Z]/.test(word) && differsIn(/^[a-z]+[_A-Z]/);
  const byStyle = isLowerAboveCapitals || isIdentifier || differsIn(/^[A-Z]{2,}$/) ? SLIGHT : 0;
  if (values.length < MANY) return byStyle;
  const { length } = values[0];
  const distinct = new Set(values).size;
  if (distinct > 1 && values.every((value) => value.length === length)) {
    return word.length === length ? byStyle - SLIGHT : byStyle + SLIGHT;
  }
  // If the column repeats a few values and the cell is none of them, that is slight evidence for a header.
  return byStyle + (distinct > 1 && MANY * distinct <= values.length ? SLIGHT : 0);
}

/** Returns the row that looks most like the header: the first, or a fuller one below lines that could be notes. */
export function likelyHeader(all: HeadRow[]): HeadRow | undefined {
  const first = all.findIndex((row) => !isTitleLike(row));
  const rows = all.slice(Math.max(first, 0));
  const usual = median(rows.slice(0, JUDGED_ROWS).map(filledCells));
  let best: HeadRow | undefined;
  for (const [index, row] of rows.slice(0, MOST_TITLE_LINES).entries()) {
    const verdict = judgeRow(row, rows.slice(index + 1, index + 1 + JUDGED_ROWS));
    if (verdict === 'header' && filledCells(row) > filledCells(best)) best = row;
    const standsApart = filledCells(row) < usual || (rows[index + 1]?.line ?? 0) > row.next.line;
    if (!standsApart && (verdict !== 'unclear' || !row.text.includes(' ') || index > 0)) break;
  }
  return best;
}
