import fc from 'fast-check';
import { expect, test } from 'vitest';
import { toByteText } from '../../src/base/text';
import { parseColumns, resolveColumn } from '../../src/rules/columns';

const FUZZ = { seed: 1, numRuns: 2000 };
const texts = fc.string({ unit: fc.constantFrom(...'10a,"" -é\n'), maxLength: 8 });

test.each([
  ['2', [1]],
  ['id, 3', ['id', 2]],
  ['"Last, First", "2024"', ['Last, First', '2024']],
  ['"say ""hi"""', ['say "hi"']],
  ['27"', ['27"']],
])('the list %s is %j', (text, columns) => expect(parseColumns(text, '--on')).toEqual(columns));

test.each([
  ['', '--on has an empty column'],
  ['1,', '--on has an empty column'],
  ['0', '--on has the column number "0"'],
  ['-1', 'Columns count from 1'],
  ['99999999999999999999', 'Columns count from 1'],
])('the list %j is refused', (text, cause) => expect(() => parseColumns(text, '--on')).toThrow(cause));

test('any names in quotes and any numbers come back from their list', () => {
  fc.assert(
    fc.property(fc.array(fc.oneof(texts, fc.nat(999)), { minLength: 1 }), (columns) => {
      const items = columns.map((column) =>
        typeof column === 'number' ? column + 1 : `"${column.replaceAll('"', '""')}"`,
      );
      const expected = columns.map((column) => (typeof column === 'number' ? column : toByteText(column)));
      expect(parseColumns(items.join(','), '--on')).toEqual(expected);
    }),
    FUZZ,
  );
});

test('any text is a list or a usage error', () => {
  const outcomeOf = (text) => {
    try {
      return parseColumns(text, '--on').every((column) => typeof column === 'string' || column >= 0);
    } catch (error) {
      return error.code;
    }
  };
  expect(new Set(fc.sample(texts, FUZZ).map(outcomeOf))).toEqual(new Set([true, 'USAGE']));
});

test('a name fits exactly, or else whatever its case and outer spaces', () => {
  const header = ['ID', 'id', ' City ', '2024'];
  expect(['id', 'ID', 'city', 3].map((column) => resolveColumn(column, header))).toEqual([1, 0, 2, 3]);
  expect(() => resolveColumn('Id', header)).toThrow('the name "Id" fits columns 1 and 2');
  expect(() => resolveColumn('town', header)).toThrow('The columns are "ID", "id", " City ", "2024".');
  expect(() => resolveColumn(2023, header)).toThrow(`For the name, write '"2024"'.`);
});
