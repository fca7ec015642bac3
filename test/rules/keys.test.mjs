import fc from 'fast-check';
import { expect, test } from 'vitest';
import { viewOf } from '../../src/base/bytes';
import { toByteText as utf8 } from '../../src/base/text';
import { foldCase, KeyPartReader, trimmed, unquote } from '../../src/rules/keys';

const TSV = { nullMarker: 'NULL', keepsQuotes: true };
const CSV = { nullMarker: '', keepsQuotes: false };

test.each([
  ['"a"', 'a'],
  ['"a""b"', 'a"b'],
  ['""', ''],
  ['"', '"'],
  ['"a"b"', '"a"b"'],
  ['27"', '27"'],
])('%j unquoted is %j', (cell, key) => expect(unquote(cell)).toBe(key));

test.each([
  [' a b ', 'a b'],
  [utf8('\u00a0a\u3000'), 'a'],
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
  ['"NULL"', {}, TSV, null],
  ['NULL', {}, CSV, 'NULL'],
  ['"a"', {}, CSV, '"a"'],
  ['NA', {}, TSV, 'NA'],
  [' ', {}, TSV, ' '],
  [' ', { trim: true }, TSV, null],
  [' NULL ', { trim: true }, TSV, null],
  ['Null', { ignoreCase: true }, TSV, 'null'],
  ['\\N', { matchNulls: true }, TSV, ''],
  [' 07 ', { numeric: true }, TSV, ' 07 '],
  ['" 07 "', { numeric: true, trim: true }, TSV, '7'],
  ['\x101a\x102b', { trim: true, escaped: true }, CSV, 'a\x102b'],
])('%j under %j in %j is compared as %j', (cell, rules, format, part) => {
  expect(new KeyPartReader(rules, format).read(cell)).toBe(part);
});

test('the shortcut is taken only for a cell that is its own key', () => {
  const pieces = fc.constantFrom(...'07.e-aA "\\N\v\xa0\xc9', 'NULL', '\x101', '1'.repeat(39), utf8('É'));
  const flags = Object.fromEntries(['trim', 'ignoreCase', 'numeric'].map((name) => [name, fc.boolean()]));
  let taken = 0;
  fc.assert(
    fc.property(fc.string({ unit: pieces, maxLength: 3 }), fc.record(flags), (cell, rules) => {
      const reader = new KeyPartReader({ ...rules, escaped: true }, TSV);
      if (!reader.isPlain(viewOf(Buffer.from(cell, 'latin1')), 0, cell.length)) return;
      taken++;
      expect(reader.read(cell)).toBe(cell);
    }),
    { seed: 1, numRuns: 5000 },
  );
  expect(taken).toBeGreaterThan(500);
});
