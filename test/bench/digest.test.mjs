import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { differenceOf, digestFile } from '../../scripts/bench/check/digest';

const folder = mkdtempSync(join(tmpdir(), 'mrjoin-digest-'));
afterAll(() => rmSync(folder, { recursive: true }));

function digest(text, format, options) {
  const path = join(folder, 'rows');
  writeFileSync(path, text);
  return digestFile(path, format, options);
}

const lines = (rows) => rows.map((row) => `${row}\n`).join('');

describe.each([
  ['tsv', ['1\tAda\tLondon', '2\tJosé\tBogotá', '3\tMei\tOsaka', '3\tMei\tOsaka']],
  ['csv', ['1,"Lovelace, Ada",London', '2,"José ""Pepe""",Bogotá', '3,"Mei\nChen",Osaka', '3,"Mei\nChen",Osaka']],
])("the benchmark's check of %s output", (format, rows) => {
  const text = lines(rows);
  const differenceFrom = (other, options) => differenceOf(digest(other, format, options), digest(text, format));

  test('accepts the same rows in another order', () => {
    expect(differenceFrom(lines(rows.toReversed()))).toBeUndefined();
  });

  test('gives the same answer wherever a chunk ends', () => {
    for (let chunkBytes = 1; chunkBytes < 100; chunkBytes++)
      expect(differenceFrom(text, { chunkBytes })).toBeUndefined();
  });

  test('catches a lost row', () => {
    expect(differenceFrom(lines(rows.slice(1)))).toBe('3 rows where 4 were expected');
  });

  test('catches a doubled row', () => {
    expect(differenceFrom(lines([...rows, rows[0]]))).toBe('5 rows where 4 were expected');
  });

  test('catches a pair of equal rows replaced by another pair', () => {
    expect(differenceFrom(lines([rows[0], rows[1], rows[0], rows[0]]))).toMatch(/some differ/);
  });

  test('catches a change to any character', () => {
    for (let at = 0; at < text.length; at++) {
      expect(differenceFrom(`${text.slice(0, at)}#${text.slice(at + 1)}`)).toBeDefined();
    }
  });

  test('catches cells given to the wrong rows', () => {
    const swapped = text.replace(/London|Bogotá/g, (city) => (city === 'London' ? 'Bogotá' : 'London'));
    expect(differenceFrom(swapped)).toMatch(/some differ/);
  });

  test('catches a cut-off row at the end', () => {
    expect(differenceFrom(`${text}4`)).toBeDefined();
  });
});

test('needless quotes in CSV make no difference', () => {
  expect(digest('"1","Ada",""\n', 'csv')).toEqual(digest('1,Ada,\n', 'csv'));
});

test('quotes make no difference wherever they fall in a word of four bytes', () => {
  const cell = (length) => 'abcéd'.slice(0, length);
  for (let first = 0; first < 6; first++) {
    for (let second = 0; second < 6; second++) {
      const [a, b] = [cell(first), cell(second)];
      expect(digest(`"${a}","${b},${a}","${b}"\n`, 'csv')).toEqual(digest(`${a},"${b},${a}",${b}\n`, 'csv'));
    }
  }
});

test('a CSV row differs by which of its commas is inside a cell', () => {
  for (let length = 0; length < 8; length++) {
    const a = 'a'.repeat(length);
    expect(digest(`"${a},b",c\n`, 'csv')).not.toEqual(digest(`${a},"b,c"\n`, 'csv'));
    expect(digest(`"${a},",,"c,"\n`, 'csv')).not.toEqual(digest(`${a},",","c,"\n`, 'csv'));
  }
});

test('a CSV cell that lost its quotes is two cells', () => {
  expect(digest('1,Lovelace, Ada\n', 'csv')).not.toEqual(digest('1,"Lovelace, Ada"\n', 'csv'));
});

test("a mapper's key and tag can be left out", () => {
  expect(digest('0049x\tR\t1\tAda\n', 'tsv', { ignoredLeadingCells: 2 })).toEqual(digest('1\tAda\n', 'tsv'));
});
