// The scanner's wrapper and the projector give the rows of a plain model, with the kernel and without it.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { textAt, viewOf } from '../../src/base/bytes.ts';
import { NULL_CELL } from '../../src/base/escapes.ts';
import { NULL_KEY, Rows } from '../../src/base/rows.ts';
import { checkCondition } from '../../src/expressions/check.ts';
import { CELLS, spellCell } from '../../src/formats/spelling.ts';
import { INPUT } from '../../src/kernel/area.ts';
import { NO_ROW } from '../../src/operators/computing/computing.ts';
import { Projector } from '../../src/operators/computing/projector.ts';
import { withComputing } from '../../src/operators/computing/scanner.ts';
import { partOfText } from '../../src/rules/keys.ts';
import { bytesOf, cellOf, checked, kernel, linesOf } from '../expressions/evaluating.mjs';
import { forAll } from '../oracle/property.mjs';
import { bash, folderWith } from '../support/shell.mjs';

const CSV = { style: 'csv', delimiter: ',' };
const TEXTS = [
  'a',
  'Bc',
  'a,b',
  '"q"',
  'x\ty',
  '\x10',
  'é',
  '',
  'NULL',
  null,
  'more than sixteen bytes long',
  'more than sixteen bytes lone',
];
const NUMBERS = ['1', '-2.50', '0.000001', '123456789.123', '99999999999999999999', '', '7e1', '-0'];

const tables = fc
  .array(fc.tuple(fc.constantFrom(...TEXTS), fc.constantFrom(...NUMBERS), fc.constantFrom(...TEXTS)), {
    maxLength: 60,
    size: 'max',
  })
  .map((rows) => ({ a: rows.map(([a]) => a), n: rows.map(([, n]) => n), b: rows.map(([, , b]) => b) }));

const conditions = fc.constantFrom(
  undefined,
  'n > 0',
  "a != 'a'",
  "a in ('Bc', 'NULL', 'more than sixteen bytes long', 'a,b')",
  'false',
);
const values = fc.constantFrom(
  'a',
  'n * 3',
  '-n',
  'lower(a)',
  "a || '-' || n",
  'substr(a, 2)',
  'n / 4',
  'n > 1',
  "'k'",
  'null',
);
const someValues = fc.array(values, { maxLength: 3 });

const keptRows = async (where, table) => {
  const truths = where === undefined ? table.a.map(() => 'true') : await bytesOf(where, table);
  return [...table.a.keys()].filter((row) => truths[row] === 'true');
};
const conditionOf = (where, table) => where && checked(where, table, {}, checkCondition);
const each = (texts, apply, table) => Promise.all(texts.map((text) => apply(text, table)));

/** A scanner of one batch, whose rows are a table's lines and whose keys are its last cells. */
function scannerOf(table, isInKernel) {
  const lines = linesOf(table);
  const base = isInKernel ? kernel.address + INPUT : 0;
  return {
    linesOfRows: () => table.a.map((_, row) => 10 + row),
    *scan() {
      const rows = isInKernel ? kernel.rows.clear() : new Rows(viewOf(lines));
      if (isInKernel) lines.copy(kernel.bytes, base);
      for (let start = 0, end = 0; start < lines.length; start = end + 1) {
        end = lines.indexOf('\n', start);
        const keyStart = table.b[rows.count] === null ? NULL_KEY : base + lines.lastIndexOf(0x11, end) + 1;
        rows.add(base + start, base + end, keyStart, base + end);
      }
      yield rows;
    },
  };
}

function scanned(scanner) {
  const all = [];
  for (const { view, starts, ends, keyStarts, keyEnds, count, nullKeys } of scanner.scan()) {
    const keys = Array.from({ length: count }, (_, row) =>
      keyStarts[row] === NULL_KEY ? null : textAt(view, keyStarts[row], keyEnds[row]),
    );
    expect(nullKeys).toBe(keys.filter((key) => key === null).length);
    all.push(...keys.map((key, row) => [key, textAt(view, starts[row], ends[row])]));
  }
  return all;
}

const SCAN = { inputs: 2, scanKey: [2], scanFields: [{}, {}, {}] };

test('scanned rows are filtered, and get their keys and cells', () =>
  forAll(
    fc.tuple(tables, conditions, someValues, someValues, fc.boolean()),
    150,
    async ([table, where, key, cells, matchNulls]) => {
      const kept = await keptRows(where, table);
      const [keyValues, cellValues] = [await each(key, bytesOf, table), await each(cells, bytesOf, table)];
      const expected = kept.map((row) => {
        const parts = keyValues.map((list) => (list[row] === null ? (matchNulls ? '' : null) : partOfText(list[row])));
        const [oldKey, newKey] = [
          table.b[row] === null ? null : cellOf(table.b[row]),
          parts.includes(null) ? null : parts.join('\t'),
        ];
        const fields = cellValues.map((list) => (list[row] === null ? NULL_CELL : spellCell(list[row], CELLS)));
        return [key.length > 0 ? newKey : oldKey, [...fields, cellOf(table.b[row])].join('\x11')];
      });
      const computing = {
        ...SCAN,
        where: await conditionOf(where, table),
        key: key.length > 0 ? await each(key, checked, table) : undefined,
        cells: await each(cells, checked, table),
      };
      for (const [used, isInKernel] of [
        [undefined, false],
        [kernel, false],
        [kernel, true],
      ]) {
        const findings = { filtered: 0 };
        const scanner = withComputing(scannerOf(table, isInKernel), computing, {
          rules: { matchNulls },
          findings,
          kernel: used,
        });
        expect(scanned(scanner)).toEqual(expected);
        expect(findings.filtered).toBe(table.a.length - kept.length);
        expect(scanner.linesOfRows()).toEqual(kept.map((row) => 10 + row));
      }
    },
  ));

test("keys that outgrow the kernel's room are copied with their rows", async () => {
  const table = { a: Array(20).fill('a'), n: Array(20).fill('1'), b: Array(20).fill('b') };
  const computing = { ...SCAN, key: [await checked("lpad(a, 100000, 'x')", table)] };
  const scanner = withComputing(scannerOf(table, true), computing, { rules: {}, findings: {}, kernel });
  expect(scanned(scanner)).toEqual(Array(20).fill(['a'.padStart(100_000, 'x'), 'b']));
});

test('a cell that does not fit has its line, and in a chain its field', async () => {
  const table = { a: ['a', 'b'], n: ['1', 'x'], b: ['', ''] };
  const computing = { ...SCAN, where: await conditionOf('n > 0', table) };
  const scan = (isCarried) => () =>
    scanned(withComputing(scannerOf(table, true), computing, { rules: {}, findings: {}, kernel, isCarried }));
  expect(scan(false)).toThrow(expect.objectContaining({ line: 11 }));
  expect(scan(true)).toThrow(expect.objectContaining({ line: undefined, badCell: { input: 1, text: 'x' } }));
});

const noCounts = () => ({ written: 0, filtered: 0, updated: [] });

test('result rows are filtered, and get their computed cells', () =>
  forAll(fc.tuple(tables, conditions, someValues, fc.boolean()), 150, async ([table, where, texts, isSorted]) => {
    const kept = await keptRows(where, table);
    const lists = await each(texts, bytesOf, table);
    const spelled = (value) => (value === null ? 'NA' : spellCell(value, CSV) || '""');
    const expected = kept.map(
      (row) =>
        `${isSorted ? 'key\x11' : ''}${[cellOf(table.b[row]), 'text', ...lists.map((list) => spelled(list[row]))]}\n`,
    );
    const computed = (await each(texts, checked, table)).map((expression) => ({
      expression,
      spelling: CSV,
      nullCell: 'NA',
    }));
    const finish = {
      fields: 3,
      where: await conditionOf(where, table),
      pieces: [{ field: 2 }, { text: 'text' }, ...computed],
      delimiter: ',',
    };
    const lines = linesOf(isSorted ? { key: table.a.map(() => 'key'), ...table } : table);
    for (const used of [undefined, kernel]) {
      const counts = noCounts();
      expect(new Projector(finish, counts, used).take(lines).toString('latin1')).toBe(expected.join(''));
      expect([counts.filtered, counts.written]).toEqual([table.a.length - kept.length, kept.length - table.a.length]);
    }
  }));

test.each([undefined, kernel])('an update keeps the left cell unless the right one has a value', (used) => {
  // Each case has the left and the right cell, and the side that is written.
  const cases = [
    ['a', 'b', 'R'],
    ['a', 'a', 'L'],
    ['a', '', 'L'],
    ['NA', 'NULL', 'L'],
    ['', NULL_CELL, 'L'],
    [NO_ROW, 'x', 'R'],
    [NO_ROW, '', 'L'],
    ['', '1\x101', 'R'],
    ['1.0', '1', 'R'],
  ];
  const update = { left: 0, right: 1, spelled: [2, 3], nullMarker: 'NULL', counter: 1 };
  const counts = noCounts();
  const projector = new Projector({ fields: 4, pieces: [{ update }], delimiter: ',' }, counts, used);
  const rows = projector.take(Buffer.from(cases.map(([left, right]) => `${left}\x11${right}\x11L\x11R\n`).join('')));
  expect(String(rows)).toBe(cases.map(([, , side]) => `${side}\n`).join(''));
  expect(counts.updated).toEqual([0, 3]);
});

test.each([
  ['csv', 'id,a,b\n1,"",x\n', 'id,a,b\n1,,y\n', 'id,a,b\n1,"",y\n'],
  ['tsv', 'id\ta\tb\n1\t"q"\tx\n', 'id\ta\tb\n1\tq\ty\n', 'id\ta\tb\n1\t"q"\ty\n'],
  [
    'jsonl',
    '{"id":1,"a":5}\n{"id":2,"a":"x"}\n',
    '{"id":1,"a":null}\n{"id":2,"a":7}\n{"id":3,"a":"y"}\n',
    '{"id":1,"a":5}\n{"id":2,"a":7}\n',
  ],
])('an update of %s keeps the spelling of each cell', async (ending, left, right, result) => {
  const cwd = folderWith({ [`l.${ending}`]: left, [`r.${ending}`]: right });
  expect((await bash(`mrjoin join l.${ending} r.${ending} --on id --update`, { cwd })).stdout).toBe(result);
});

test("one projector may read what another wrote, in more rows than the kernel's room holds", async () => {
  const finishOf = async (text) => ({
    fields: 1,
    delimiter: ',',
    pieces: [{ expression: await checked(text, { a: [] }), spelling: CELLS, nullCell: '' }],
  });
  const projectors = [await finishOf("a || '.'"), await finishOf("'<' || a || a")].map(
    (finish) => new Projector(finish, noCounts(), kernel),
  );
  for (const count of [3000, 200_000, 3000]) {
    const a = Array.from({ length: count }, (_, row) => String(row));
    const rows = projectors.reduce((lines, projector) => projector.take(lines), linesOf({ a }));
    expect(String(rows) === a.map((cell) => `<${cell}.${cell}.\n`).join('')).toBe(true);
  }
});
