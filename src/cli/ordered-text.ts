// Writes the terminal report's lines about an as-of or a range join, and about --one-to-one.
import { counted, figure } from '../base/text.js';
import type { Report } from '../library/index.js';
import type { OrderedReport } from '../rules/ordered/ordered-tally.js';
import { readableDistance } from '../rules/readable-distance.js';

const KINDS = { number: 'numbers', time: 'times', duration: 'durations', address: 'addresses', text: 'text' };
const LACKED = { backward: 'before', forward: 'after', nearest: 'near' };

export function orderedLines({ ordered, oneToOne }: Report): string[] {
  const lines = ordered ? [valuesLine(ordered), asOfLine(ordered), rangesLine(ordered), reuseLine(ordered)] : [];
  return [...lines, oneToOneLine(oneToOne)].filter(Boolean);
}

const COORDINATES = { 'from 0': 'from 0, without the high end', 'from 1': 'from 1, with the high end' };

const SIDES = ['left', 'right'] as const;

function valuesLine({ values, nullValues, emptyRanges, coordinates = {} }: OrderedReport): string {
  const rowsThatHad = (what: string, rowsOf: (side: 'left' | 'right') => number): string => {
    const sides = SIDES.flatMap((side) => (rowsOf(side) > 0 ? counted(rowsOf(side), `${side} row`) : []));
    return sides.length > 0 ? `${sides.join(' and ')} had ${what}` : '';
  };
  const parts = [
    values && `compared as ${KINDS[values]}`,
    ...(coordinates.left && coordinates.left === coordinates.right
      ? [`both tables count ${COORDINATES[coordinates.left]}`]
      : SIDES.map((side) => coordinates[side] && `the ${side} table counts ${COORDINATES[coordinates[side]]}`)),
    rowsThatHad('no value', (side) => nullValues[side] - emptyRanges[side]),
    rowsThatHad('a range of no length', (side) => emptyRanges[side]),
  ];
  return parts.filter(Boolean).join('; ');
}

function asOfLine({ asOf, values }: OrderedReport): string {
  if (!asOf) return '';
  const { direction, noCandidate, missingKey, beyondWithin, within, distance } = asOf;
  const alone = noCandidate - missingKey;
  const reasons: [rows: number, lacked: string][] = [];
  if (missingKey > 0) reasons.push([missingKey, 'a key that no right row with a value has']);
  if (alone > 0 || missingKey === 0)
    reasons.push([alone, `nothing ${LACKED[direction]} ${alone === 1 ? 'it' : 'them'}`]);
  if (within !== undefined) reasons.push([beyondWithin, `nothing within ${within}`]);
  const clauses = reasons.map(([rows, lacked], at) => `${at ? figure(rows) : counted(rows, 'left row')} had ${lacked}`);
  const lacking = `as of: ${clauses.join(', ').replace(/(.*), /, '$1, and ')}`;
  if (!distance) return lacking;
  const amount = (value: number): string => readableDistance(value, values);
  const median = distance.medianIsExact
    ? amount(distance.median)
    : `about ${amount(Number(distance.median.toPrecision(6)))}`;
  return `${lacking}; the median match is ${median} away, and the furthest ${amount(distance.greatest)}`;
}

function rangesLine({ ranges }: OrderedReport): string {
  if (!ranges?.overlap) return '';
  if (ranges.keepsOne) return 'right ranges of one key overlap, and --right-keep picked among them';
  const extra = ranges.extraRows > 0 ? `, which gave ${counted(ranges.extraRows, 'extra row')}` : '';
  return `right ranges of one key overlap${extra}; --validate m:1 refuses that`;
}

function reuseLine({ reusedRightRows: rows, asOf }: OrderedReport): string {
  if (!rows) return '';
  const remedy = asOf ? '; --one-to-one uses each at most once' : '';
  return `${counted(rows, 'right row')} ${rows === 1 ? 'was' : 'were'} used more than once${remedy}`;
}

function oneToOneLine(oneToOne: Report['oneToOne']): string {
  if (!oneToOne) return '';
  const rows = oneToOne.partnersTaken;
  if (rows === 0) return 'one to one: no left row found all its partners taken';
  return `one to one: ${counted(rows, 'left row')} found all ${rows === 1 ? 'its' : 'their'} partners taken`;
}
