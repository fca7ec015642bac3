import { expect, test } from 'vitest';
import { orderedLines } from '../../src/cli/ordered-text.ts';

const NO_NULLS = { left: 0, right: 0 };

test.each([
  ['time', { median: 0, medianIsExact: true, greatest: 7530 }, '0s away, and the furthest 2h 5m'],
  ['time', { median: 0.0000015, medianIsExact: false, greatest: 86401 }, 'about 1us 500ns away, and the furthest 1d'],
  [
    'number',
    { median: 67201234, medianIsExact: false, greatest: 67201234 },
    'about 67201200 away, and the furthest 67201234',
  ],
  ['number', { median: 0.1 + 0.2, medianIsExact: true, greatest: 12 }, '0.3 away, and the furthest 12'],
])('distances between %ss', (values, distance, text) => {
  const asOf = { direction: 'forward', noCandidate: 1200, beyondWithin: 0, distance };
  expect(orderedLines({ ordered: { values, nullValues: NO_NULLS, asOf } })).toEqual([
    `compared as ${values}s`,
    `as of: 1,200 left rows had nothing after them; the median match is ${text}`,
  ]);
});

test('rows with no value, and ranges that overlap', () => {
  const ordered = { values: 'address', nullValues: { left: 3, right: 1 }, ranges: { overlap: true, extraRows: 14 } };
  expect(orderedLines({ ordered })).toEqual([
    'compared as addresses; 3 left rows and 1 right row had no value',
    'right ranges of one key overlap, which gave 14 extra rows; --validate m:1 refuses that',
  ]);
});
