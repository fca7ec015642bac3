// The kernel against the reference scanner, in every dialect and with every kind of key and field.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CELLS } from '../../src/formats/spelling';
import { noFindings } from '../../src/rules/counts';
import { scan, textOf, WHOLE_ROW } from '../formats/scanning.mjs';
import { forAll } from '../oracle/property.mjs';

const oneOf = fc.constantFrom;
const sometimes = (...values) => oneOf(undefined, undefined, undefined, ...values);

const dialects = fc.record({
  delimiter: oneOf('\t', '\t', ',', ',', ',', '|', ' ', '\x01'),
  quoting: sometimes('csv', 'none'),
  backslash: sometimes(true, false, 'in quotes'),
  trimsQuoted: sometimes(true),
  closingDelimiter: sometimes(undefined, true),
  crEndsRows: sometimes(undefined, true),
  comment: sometimes('#', 'a,'),
  usualWidth: oneOf(undefined, 3, 3, 4),
  header: sometimes({ key: [0], names: ['id', 'a', 'b'] }),
});

const spellings = oneOf(
  CELLS,
  ...['\t', '\t', '|', '\x01'].map((delimiter) => ({ style: 'literal', delimiter })),
  ...[',', ',', ';'].map((delimiter) => ({ style: 'csv', delimiter })),
);

const ranges = oneOf(
  WHOLE_ROW,
  WHOLE_ROW,
  [[0, 3]],
  [[1, 2]],
  [
    [2, 3],
    [0, 2],
  ],
);

const scans = fc.record({
  key: oneOf([0], [0], [1], [2], [0, 1], [2, 0], []),
  nullMarker: oneOf('', 'NULL', 'a'),
  width: sometimes(3, 3),
  fields: fc.oneof(
    ...[1, 1, 1, 0, 2].map((length) =>
      fc.array(fc.record({ ranges, spelling: spellings, filler: oneOf('', 'NULL') }), {
        minLength: length,
        maxLength: length,
      }),
    ),
  ),
  mixed: sometimes(undefined, undefined, undefined, { width: 3, widths: [3, 4] }),
  rules: fc.record({
    trim: sometimes(true),
    ignoreCase: sometimes(true),
    ignorePunctuation: sometimes(true),
    ranked: sometimes(true),
    numeric: sometimes(true),
    matchNulls: sometimes(true),
  }),
  maxRowBytes: sometimes(undefined, undefined, 100),
  blockBytes: sometimes(50, 300),
  windowBytes: sometimes(70, 200),
});

const WORDS = [
  'a',
  'b',
  'id',
  'Ab',
  '7',
  '007',
  '7.50',
  '0.0',
  '-3',
  '-0',
  '.5',
  '1e3',
  '',
  'NULL',
  '\\N',
  ' a ',
  'x'.repeat(15),
  'Z'.repeat(70),
  '\xc3\xa9',
];
const SIGNS = [
  ',',
  '\t',
  '|',
  ' ',
  '"',
  '""',
  '\\',
  '\n',
  '\r',
  '\r\n',
  '\x10',
  '\x11',
  '#',
  '\xef\xbb\xbf',
  'a',
  '\0',
];

/** Mostly tables that the dialect's own program might write, and now and then any text at all. */
function texts({ delimiter, crEndsRows }) {
  const quoted = (text) => `"${text.replaceAll('"', '""')}"`;
  const cell = fc.oneof(
    { weight: 40, arbitrary: oneOf(...WORDS) },
    { weight: 12, arbitrary: oneOf(...WORDS).map(quoted) },
    { weight: 4, arbitrary: textOf([...SIGNS, 'word'], 4).map(quoted) },
    { weight: 1, arbitrary: textOf(SIGNS, 3) },
  );
  const cells = fc.oneof({ weight: 30, arbitrary: fc.tuple(cell, cell, cell) }, fc.array(cell, { maxLength: 5 }));
  const ends = oneOf(
    ...(crEndsRows ? ['\r', '\r', '\r', '\r\n', '\n'] : ['\n', '\n', '\n', '\r\n', '\n\n', `${delimiter}\n`]),
  );
  const row = fc.tuple(cells, ends).map(([own, end]) => own.join(delimiter) + end);
  return fc.array(row, { maxLength: 12, size: 'max' }).map((rows) => rows.join(''));
}

test('the kernel gives what the reference gives', async () => {
  const findings = noFindings();
  const outcomes = { faults: 0, rows: 0 };
  const cases = dialects.chain((dialect) => fc.tuple(fc.constant(dialect), scans, texts(dialect)));
  await forAll(cases, 6000, async ([sniffed, options, text]) => {
    // A stream of two tables has no usual width.
    const dialect = options.mixed ? { ...sniffed, usualWidth: undefined } : sniffed;
    const expected = await scan(text, dialect, options);
    expect(await scan(text, dialect, { ...options, kernel: true, findings })).toEqual(expected);
    outcomes.faults += Number(expected.fault !== undefined);
    outcomes.rows += expected.rows?.length ?? 0;
  });
  expect(outcomes.faults).toBeGreaterThan(100);
  expect(findings.kernelRows).toBeGreaterThan(outcomes.rows / 3);
});

const many = (count, row) => Array.from({ length: count }, (_, n) => `${row(n)}\n`).join('');

test.each([
  ['many batches and windows', 20_000, many(20_000, (n) => `${n},"a, b",${'x'.repeat(n % 40)}`)],
  ['one irregular row in ten, row by row', 900, many(1000, (n) => (n % 10 ? `${n},a,b` : `${n},27" screen,b`))],
  [
    'rows longer than a window, or than its copies',
    3,
    many(5, (n) => `${n},"${'x'.repeat([1, 200_000, 1, 4_000_000, 1][n])}",b`),
  ],
])('it takes its share of %s', async (_, share, text) => {
  const findings = noFindings();
  const options = { maxRowBytes: 1 << 23 };
  const expected = await scan(text, { delimiter: ',' }, options);
  const found = await scan(text, { delimiter: ',' }, { ...options, kernel: true, findings });
  expect(JSON.stringify(found) === JSON.stringify(expected)).toBe(true);
  expect(findings.kernelRows).toBe(share);
});

test('it finds any cells of wide rows, however long the cells before them are', () => {
  const cell = fc.oneof(fc.nat(3), fc.nat(12), fc.nat(130)).map((length) => 'x'.repeat(length));
  const cases = fc.record({
    rows: fc.array(fc.array(fc.oneof(cell, cell, cell, fc.constant('"a,\n"')), { minLength: 20, maxLength: 20 }), {
      minLength: 1,
    }),
    key: fc.nat(19),
    columns: fc.array(fc.nat(19), { minLength: 1, maxLength: 3 }),
  });
  return forAll(cases, 300, async ({ rows, key, columns }) => {
    const text = many(rows.length, (n) => rows[n].join());
    const fields = [{ ranges: columns.map((column) => [column, column + 1]), spelling: CELLS, filler: '' }];
    const read = (kernel) => scan(text, { delimiter: ',', usualWidth: 20 }, { key: [key], fields, kernel });
    expect(await read(true)).toEqual(await read(false));
  });
});

test('it puts quotes round the cells that hold the separator of the output', async () => {
  const findings = noFindings();
  const fields = [{ ranges: WHOLE_ROW, spelling: { style: 'csv', delimiter: ',' }, filler: '' }];
  const read = (more) => scan('1;2,5;x\n2;,;a long cell, with a comma\r\n', { delimiter: ';' }, { fields, ...more });
  expect(await read({ kernel: true, findings })).toEqual(await read({}));
  expect(findings.kernelRows).toBe(2);
});
