import fc from 'fast-check';
import { expect, test } from 'vitest';
import { viewOf } from '../../src/base/bytes';
import { toByteText as utf8 } from '../../src/base/text';
import { CellReader } from '../../src/formats/delimited/cell-reader';
import { foldCase, KeyPartReader, trimmed } from '../../src/rules/keys';

const TSV = 'NULL';
const CSV = '';

test.each([
  ['"a"', 'a'],
  ['"a""b"', 'a"b'],
  ['""', ''],
  ['"', '"'],
  ['"a"b"', '"a"b"'],
  ['27"', '27"'],
])('the TSV cell %j means %j', (cell, key) => {
  const cells = new CellReader({ delimiter: '\t' });
  cells.read(Buffer.from(`${cell}\n`), 0);
  expect(cells.texts()).toEqual([key]);
});

test.each([
  [' a b ', 'a b'],
  [utf8('\u00a0a\u3000'), 'a'],
  [utf8('\u200b\ufeffa\u00a0b\u00ad\u200e'), 'a b'],
  [utf8('a\u200bb'), utf8('a\u200bb')],
  [utf8('à'), utf8('à')],
  [' \xb0\xa0 ', '\xb0\xa0'],
])('%j trimmed is %j', (cell, key) => expect(trimmed(cell)).toBe(key));

test.each([
  ['Straße', 'STRASSE', true],
  ['ẞ', 'ss', true],
  ['É', 'e\u0301', true],
  ['ΟΔΟΣ', 'οδοσ', true],
  ['\u212a', 'k', true],
  ['é', 'e', false],
  ['ı', 'i', false],
])('%s and %s differ only in case: %s', (a, b, same) => expect(foldCase(utf8(a)) === foldCase(utf8(b))).toBe(same));

test('in bytes that are not UTF-8, a letter that may be half of a character keeps its case', () => {
  expect(foldCase('CAF\xc9 \x81AB')).toBe('caf\xc9 \x81Ab');
});

test.each([
  ['', {}, TSV, null],
  ['\\N', {}, CSV, null],
  ['NULL', {}, TSV, null],
  ['NULL', {}, CSV, 'NULL'],
  ['"a"', {}, CSV, '"a"'],
  ['NA', {}, TSV, 'NA'],
  [' ', {}, TSV, ' '],
  [' ', { trim: true }, TSV, null],
  [' NULL ', { trim: true }, TSV, null],
  ['Null', { ignoreCase: true }, TSV, 'null'],
  ['\\N', { matchNulls: true }, TSV, ''],
  [' 07 ', { numeric: true }, TSV, ' 07 '],
  [' 07 ', { numeric: true, trim: true }, TSV, '7'],
  ['\ta\nb', { trim: true }, CSV, 'a\x102b'],
])('%j under %j and the marker %j is compared as %j', (cell, rules, marker, part) => {
  expect(new KeyPartReader(rules, marker).read(cell)).toBe(part);
});

test('the shortcut is taken only for a cell that is its own key', () => {
  const pieces = fc.constantFrom(...'07.e-aA "\\N\xa0\xc9', 'NULL', '1'.repeat(39), utf8('É'));
  const flags = Object.fromEntries(['trim', 'ignoreCase', 'numeric'].map((name) => [name, fc.boolean()]));
  let taken = 0;
  fc.assert(
    fc.property(fc.string({ unit: pieces, maxLength: 3 }), fc.record(flags), (cell, rules) => {
      const reader = new KeyPartReader(rules, TSV);
      if (!reader.isUnchanged(viewOf(Buffer.from(cell, 'latin1')), 0, cell.length)) return;
      taken++;
      expect(reader.read(cell)).toBe(cell);
    }),
    { seed: 1, numRuns: 10_000 },
  );
  expect(taken).toBeGreaterThan(500);
});
