// Random jobs. Text here has one character for each byte.
import fc from 'fast-check';
import { allColumns, named, tablesInResult } from './columns.mjs';
import { utf8 } from './key-rules.mjs';

export const TYPES = ['inner', 'left', 'right', 'full', 'semi', 'anti'];

/** Keys that some option, or some mistake, would make equal. */
const FAMILIES = [
  ...[
    ['a', 'A', ' a', 'a ', '"a"', 'a\u00a0'],
    ['a', 'ab', 'b', 'bc', 'c', 'ch', 'a b'],
    ['', '\\N', 'NULL', 'NA', ' ', '""', 'null', ' NULL'],
    ['7', '007', '7.0', '+7', '0.7e1', ' 7', '70', '-7', '7.', '7E0'],
    ['0', '-0', '0.00', '.5', '0.50', '-0.5', '-0.55', '10', '9', '1e', '.'],
    [
      '9007199254740993',
      '9007199254740992',
      '9007199254740993.0',
      '1e41',
      `1${'0'.repeat(41)}`,
      '1e39',
      `1${'0'.repeat(39)}`,
    ],
    ['é', 'É', 'e\u0301', 'e', 'Straße', 'STRASSE', 'ΟΔΟΣ', 'οδος', 'οδοσ'],
    ['张三', '李四', '张', '😀', '__proto__', 'constructor', '~', '{'],
    ['a,b', 'a;b', 'a"b', '"a""b"', 'a\\tb', 'a\tb', 'a\nb', 'a\r\nb', 'a\t', 'a\x101b', 'a\x01'],
    [
      'a long key that differs at its end: 1',
      'a long key that differs at its end: 2',
      'A LONG KEY THAT DIFFERS AT ITS END: 1',
    ],
  ].map((family) => family.map(utf8)),
  [
    '\xd5\xc5\xc8\xfd',
    '\xc0\xee\xcb\xc4',
    'caf\xe9',
    'CAF\xe9',
    'caf\xe8',
    ' caf\xe9',
    '\x81A',
    '\x81a',
    '\xd5\xa0',
    '\xd5',
  ],
];
const VALUES = [
  'x',
  'y',
  '',
  'NULL',
  '1,5',
  'say "hi"',
  'two\nlines',
  'a\tb',
  '\r',
  '\x10',
  '\xff\xe9',
  utf8('Köln'),
  'z'.repeat(70),
];
const NAMES = ['id', 'name', 'city', 'note', 'year'];

const oneOf = fc.constantFrom;
const oneIn = (times, arbitrary = fc.constant(true)) =>
  fc.oneof({ weight: times - 1, arbitrary: fc.constant(undefined) }, { weight: 1, arbitrary });
const record = (model) => fc.record(model, { noNullPrototype: true });
const listOf = (arbitrary, length) => fc.array(arbitrary, { minLength: length, maxLength: length });

const palettes = (most) =>
  fc
    .array(
      oneOf(...FAMILIES).chain((family) =>
        fc.shuffledSubarray(family, { minLength: 2, maxLength: Math.min(most, family.length) }),
      ),
      { minLength: 1, maxLength: 3 },
    )
    .map((families) => families.flat());

const rawTables = (mostRows) =>
  record({
    width: fc.integer({ min: 1, max: 4 }),
    places: fc.shuffledSubarray([0, 1, 2, 3], { minLength: 4 }),
    rows: fc.array(record({ key: listOf(fc.nat(99), 2), cells: listOf(oneOf(...VALUES), 4), cut: oneIn(5) }), {
      maxLength: mostRows,
      size: 'max',
    }),
    firstName: fc.nat(2),
    lineEnd: oneOf('\n', '\n', '\r\n', '\r'),
    byteOrderMark: oneIn(5),
    lastLineOpen: oneIn(4),
    quotesAll: oneIn(4),
    kept: oneOf('file', 'file', 'gz', 'folder', 'stream'),
  });

const formats = record({ delimiter: oneOf('\t', '\t', ',', ';'), header: oneIn(3) });

const commonOptions = {
  trim: oneIn(3),
  ignoreCase: oneIn(3),
  numeric: oneIn(3),
  null: oneIn(4, oneOf('NA', '', 'a', 'n,a')),
  outputFormat: oneIn(3, oneOf('csv', 'tsv')),
};

const tunings = record({
  blockBytes: oneOf(1 << 20, 8, 40, 200),
  chunkBytes: oneOf(1 << 19, 1, 60),
  spillBytes: oneOf(1 << 24, 1, 100, 400),
  kernelBytes: oneOf(0, 0, 1 << 22),
  hashMask: oneOf(-1, 0, 3),
});

const isBlank = (row) => row.every((cell) => cell === '') || (row.length === 1 && /^ +$/.test(row[0]));

function tableFrom({ width: asked, places, rows, firstName, ...style }, { delimiter, header }, palette, parts, even) {
  const width = Math.max(asked, parts);
  const key = places.filter((column) => column < width).slice(0, parts);
  const fit = (cell) => (delimiter === '\t' ? cell.replace(/[\t\r\n]/g, '_') : cell);
  const lines = rows.map((row) => {
    const cells = row.cells.slice(0, row.cut && !even ? Math.max(...key) + 1 : width);
    for (const [part, column] of key.entries()) cells[column] = palette[row.key[part] % palette.length];
    return cells.map(fit);
  });
  const names = header ? NAMES.slice(firstName % 2, (firstName % 2) + width) : undefined;
  return { ...style, delimiter, names, width, key, lines, rows: lines.filter((row) => !isBlank(row)) };
}

/** More rows than one batch of lookups, and more keys than an index starts with. */
function bulkRows({ width, key }, table) {
  return Array.from({ length: 300 + 100 * table }, (_, n) =>
    Array.from({ length: width }, (_, column) => (key.includes(column) ? `k${(n * (table + 2)) % 379}` : `v${n}`)),
  );
}

/** Control bytes travel escaped, and rows are sorted as whole lines, so such keys have no promised place. */
const sortable = (palette, { sorted }) => palette.map((key) => (sorted ? key.replace(/[\x01\x10]/, '') : key));

const defined = (options) => Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));

/**
 * `bare` keeps to what the mapper and the reducer take by hand, and `even` to rows that are all as wide as their table.
 * `fixed` options replace the random ones.
 */
export function joinCases({ bare, even, most = bare ? 2 : 4, fixed = {} } = {}) {
  const driverOptions = {
    validate: oneIn(8, oneOf('1:1', '1:m', 'm:1')),
    unmatchedLeft: oneIn(3, fc.constant('unmatched-left')),
    unmatchedRight: oneIn(3, fc.constant('unmatched-right')),
  };
  return record({
    count: oneOf(...[2, 2, 2, 2, 3, 4].filter((count) => count <= most)),
    raw: listOf(rawTables(most > 2 ? 9 : 14), most),
    sides: listOf(bare ? fc.constant({ delimiter: '\t' }) : formats, 2),
    parts: oneOf(1, 1, 2),
    palette: palettes(4),
    sameFile: oneIn(8),
    bulk: oneIn(15),
    byName: fc.boolean(),
    picks: oneIn(
      3,
      record({ style: oneOf('qualified', 'number', 'name'), at: fc.array(fc.nat(99), { minLength: 1, maxLength: 4 }) }),
    ),
    options: record({
      type: oneOf(...TYPES),
      ...commonOptions,
      matchNulls: oneIn(4),
      pad: oneIn(4),
      coalesce: oneIn(4),
      ...(bare ? { outputFormat: fc.constant(undefined) } : driverOptions),
    }),
    tuning: tunings,
  }).map(({ count, raw, sides, parts, palette, sameFile, bulk, byName, picks, options: random, tuning }) => {
    const options = defined({ ...random, ...(count > 2 && forManyTables(random.type)), ...fixed });
    const keys = sortable(parts === 2 ? palette.slice(0, 4) : palette, options);
    const tables = raw.slice(0, count).map((own, table) => {
      const made = tableFrom(own, sides[Math.min(table, 1)], keys, parts, even);
      const more = bulk ? bulkRows(made, table) : [];
      return { ...made, lines: [...made.lines, ...more], rows: [...made.rows, ...more] };
    });
    if (sameFile && count === 2 && !even) tables[1] = tables[0];
    const job = { tables, options, byName: byName && tables.every(({ names }) => names) };
    if (bulk)
      return {
        ...withSelection(job, picks),
        tuning: { ...tuning, blockBytes: 64 * Math.min(tuning.blockBytes, 200), spillBytes: 400 },
      };
    return { ...withSelection(job, picks), tuning };
  });
}

const forManyTables = (type) => ({
  type: TYPES.indexOf(type) < 2 ? type : 'full',
  validate: undefined,
  unmatchedLeft: undefined,
  unmatchedRight: undefined,
});

function withSelection(job, picks) {
  if (!picks) return job;
  const all = allColumns(job);
  const places = [...new Set(picks.at.map((at) => at % all.length))];
  const columns = places.map((place) => all[place]);
  const byName = picks.style === 'name' && tablesInResult(job).every(({ names }) => names);
  const qualified = ({ table, column }) => `${['left', 'right'][table] ?? table + 1}.${column + 1}`;
  const items = byName
    ? columns.map(({ name }) => name)
    : picks.style === 'number'
      ? places.map((place) => place + 1)
      : columns.map(qualified);
  const options = { ...job.options, select: items.join(',') };
  return { ...job, options, selected: byName ? columns : named(columns, job.tables) };
}

export function selfJoinCases({ bare, goals }) {
  return record({
    raw: rawTables(20),
    format: bare ? fc.constant({ delimiter: '\t' }) : formats,
    palette: palettes(6),
    goal: oneOf(...goals),
    options: record({ ...commonOptions, ...(bare ? { outputFormat: fc.constant(undefined) } : { sorted: oneIn(12) }) }),
    tuning: tunings,
  }).map(({ raw, format, palette, goal, options, tuning }) => ({
    table: tableFrom(raw, format, sortable(palette, options), 2),
    options: defined({ ...options, ...goal }),
    tuning,
  }));
}
