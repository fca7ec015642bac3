// One small table, saved in each way that people save them.
import iconv from 'iconv-lite';
import { describe, expect, test } from 'vitest';
import { filesAt, join, lines, rowsOf, selfJoin } from '../support/library.mjs';

const HEADER = ['id', 'name', 'amount'];
const ROWS = [
  ['c1', 'Zoë Lee', '12.5'],
  ['c2', 'Obi, Amara', '3'],
  ['c3', 'Jo Weiß', '1200'],
];
const OTHER = { header: 'id\tcity\n', rows: 'c1\tKöln\nc2\tLagos\nc9\tOslo\n' };
const PARTNERS = [
  ['c1', 'Köln'],
  ['c2', 'Lagos'],
];

const inQuotes = (cell) => `"${cell}"`;
const save = (rows, sign) =>
  rows
    .map((row) => `${row.map((cell) => (sign !== '\t' && cell.includes(sign) ? inQuotes(cell) : cell)).join(sign)}\n`)
    .join('');
const asText = (change) => (rows, sign) => change(save(rows, sign), sign);

const HARMLESS = {
  'as it is': save,
  'Windows line ends': asText((text) => text.replaceAll('\n', '\r\n')),
  'old Mac line ends': asText((text) => text.replaceAll('\n', '\r')),
  'mixed line ends': asText((text) => text.replace('\n', '\r\n').replace(/\n$/, '\r')),
  'no last line end': asText((text) => text.slice(0, -1)),
  'a byte-order mark': asText((text) => `\ufeff${text}`),
  'UTF-16, little-endian': asText((text) => iconv.encode(text, 'utf-16le', { addBOM: true })),
  'UTF-16, big-endian': asText((text) => iconv.encode(text, 'utf-16be', { addBOM: true })),
  'blank lines': asText((text) => `\n${text.replaceAll('\n', '\n\n')}`),
  'more blank lines on top than a first look takes in': asText((text) => '\r\n'.repeat(40_000) + text),
  'a line of spaces': asText((text) => text.replace('\n', '\n   \n')),
  'rows of separators': asText((text, sign) => text.replaceAll('\n', `\n${sign}${sign}\n`)),
  'a code fence': asText((text) => `\`\`\`csv\n${text}\`\`\`\n`),
  'a sep= line': (rows) => `sep=;\n${save(rows, ';')}`,
};
const CSV_ONLY = {
  semicolons: (rows) => save(rows, ';'),
  tabs: (rows) => save(rows, '\t'),
  'every cell in quotes': (rows, sign) => rows.map((row) => `${row.map(inQuotes).join(sign)}\r\n`).join(''),
};
const WITH_HEADER = {
  'a title': asText((text) => `Sales report\n\n${text}`),
  'a title padded with separators': asText((text, sign) => `Sales report${sign}${sign}\n${sign}${sign}\n${text}`),
  'a title with a stray quote': asText((text) => `"Sales report\n${text}`),
  'names in capitals': ([names, ...rows], sign) => save([names.map((name) => name.toUpperCase()), ...rows], sign),
  'spaces round the names': ([names, ...rows], sign) => save([names.map((name) => ` ${name} `), ...rows], sign),
  'a separator after each row': ([names, ...rows], sign) => save([names, ...rows.map((row) => [...row, ''])], sign),
};
const WITH_NAMED_KEY = {
  'semicolons under any name': (rows) => save(rows, ';'),
  'bars under any name': (rows) => save(rows, '|'),
  'export details': asText((text, sign) => `Exported by${sign}Bo\nDate${sign}2024-01-02\n${text}`),
  'a row of group names': asText((text, sign) => `Details${sign}${sign}Values\n${text}`),
};

const MODES = {
  'a named key': [{ on: 'id' }, { ...WITH_HEADER, ...WITH_NAMED_KEY }],
  'a header and a numbered key': [{ header: true }, WITH_HEADER],
  'no header': [{ pad: true }, {}],
};

describe.each([
  ['t.tsv', '\t'],
  ['t.csv', ','],
])('%s', (name, sign) => {
  describe.each(Object.keys(MODES))('with %s', (mode) => {
    const [options, ownForms] = MODES[mode];
    const forms = { ...HARMLESS, ...(sign === ',' && CSV_ONLY), ...ownForms };
    test.each(Object.keys(forms))('%s', async (form) => {
      const hasHeader = mode !== 'no header';
      const at = filesAt({
        [name]: forms[form](hasHeader ? [HEADER, ...ROWS] : ROWS, sign),
        other: (hasHeader ? OTHER.header : '') + OTHER.rows,
      });
      expect(await rowsOf(join(at(name), at('other'), { ...options, type: 'full', null: '-' }))).toEqual([
        ...PARTNERS.map((partner, row) => [...ROWS[row], ...partner]),
        [...ROWS[2], '-', '-'],
        ['-', '-', '-', 'c9', 'Oslo'],
      ]);
      expect(await rowsOf(join(at('other'), at(name), options))).toEqual(
        PARTNERS.map((partner, row) => [...partner, ...ROWS[row]]),
      );
    });
  });

  test.each(Object.keys(HARMLESS))('edges: %s', async (form) => {
    const at = filesAt({
      [name]: HARMLESS[form](
        [
          ['Child', 'Parent'],
          ['Tom', 'Lucy'],
          ['Lucy', 'Zoë'],
        ],
        sign,
      ),
    });
    const job = selfJoin(at(name));
    expect(await rowsOf(job)).toEqual([['Tom', 'Zoë']]);
    expect((await job.report).left.rows).toBe(2);
  });
});

test.each([
  ['commas under a .tsv name', 't.tsv', 'c1,a\nc2,b\n', {}, /same number of commas\n {2}Give -d ','/],
  ['semicolons under a .txt name', 't.txt', 'c1;a\nc2;b\n', {}, /same number of semicolons/],
  ['semicolons and decimal commas', 't.csv', 'c1;3,50\nc2;4,25\n', {}, /the separator is unclear/],
  [
    'a line break in a TSV cell',
    't.tsv',
    'c1\ta\t1\nc2\t"b\nc"\t2\n',
    { on: 1 },
    /t\.tsv:2: a quoted cell holds a line break/,
  ],
  ['a tab in a TSV cell', 't.tsv', 'id\tname\nc1\t"a\tb"\n', { on: 'id' }, /t\.tsv:2: a quoted cell holds a tab/],
  ['UTF-16 with no mark', 't.tsv', Buffer.from('c1\ta\r\n', 'utf16le'), {}, /--encoding utf-16le/],
  ['a cut workbook', 't.xlsx', 'PK\x03\x04', {}, /not a whole \.xlsx workbook/],
  ['bytes of another encoding', 't.tsv', Buffer.from('c1\t\xe9\n', 'latin1'), { encoding: 'utf-8' }, /are not utf-8/],
  ['an encoding that is none', 't.tsv', 'c1\ta\n', { encoding: 'base64' }, /unknown encoding/],
])('refused with the cause: %s', async (_, name, content, options, message) => {
  const at = filesAt({ [name]: content, other: OTHER.header + OTHER.rows });
  await expect(join(at(name), at('other'), options).run()).rejects.toThrow(message);
});

test.each([
  ['a header', 'id,n\nc1,1\nc2,2\n', { on: 1 }, /:1 looks like a header.*--left-header/],
  ['a title', 'Sales\n\nc1,a\nc2,b\n', {}, /:1 looks like a title.*skip 2/],
  ['a title with a comma', 'Sales, March\nc1,a,x\nc2,b,y\n', { on: 1 }, /:1 looks like a title.*skip 1/],
  ['a code fence', '```\nc1,a\n```\n', {}, /skipped the lines of a code fence/],
])('joined, with a note: %s', async (_, content, options, note) => {
  const at = filesAt({ 't.csv': content, other: OTHER.rows });
  expect((await join(at('t.csv'), at('other'), options).run()).notes).toEqual([expect.stringMatching(note)]);
});

test.each([
  ['no header', 'c1,a\nc2,b\n', {}],
  ['a header with an unnamed column', ',name,n\n0,a,1\n1,b,2\n2,c,3\n', { on: 1, header: true }],
  ['ragged rows', 'c1,a\nc2,b,x\nc3,c\nc4,d,y\n', {}],
])('no note on a clean table: %s', async (_, content, options) => {
  const at = filesAt({ 't.csv': content });
  expect((await join(at('t.csv'), at('t.csv'), options).run()).notes).toEqual([]);
});

test.each([
  ['id', 'id\tn\n'],
  [1, ''],
])('any number of comments may come first (key %s)', async (on, header) => {
  const at = filesAt({ t: `${lines(5000, (n) => `## note ${n} of a long preamble`)}${header}c1\t7\n` });
  expect(await rowsOf(join(at('t'), at('t'), { on, comment: '##' }))).toEqual([['c1', '7', 'c1', '7']]);
});

test("a file's byte-order mark outranks --encoding", async () => {
  const at = filesAt({
    latin: Buffer.from('é\t1\n', 'latin1'),
    utf8: '\ufeffé\t2\n',
    utf16: iconv.encode('é\t3\n', 'utf-16be', { addBOM: true }),
  });
  const job = join(
    ['latin', 'utf8', 'utf16'].map((name) => at(name)),
    { encoding: 'windows-1252', coalesce: true },
  );
  expect(await rowsOf(job)).toEqual([['é', '1', '2', '3']]);
});

test('a very wide header is found below its titles', async () => {
  const names = Array.from({ length: 20_000 }, (_, n) => `column${n}`);
  const at = filesAt({ t: `Title\nSubtitle\n\n${names.join('\t')}\nc1\t7\n` });
  expect(await rowsOf(join(at('t'), at('t'), { on: 'column0', select: 'left.column1' }))).toEqual([['7']]);
});

test('semicolons are seen though the first look ends inside a cell that spans lines', async () => {
  const at = filesAt({ 't.csv': lines(100, (n) => `c${n};"${'a line\n'.repeat(200)}"`), other: OTHER.rows });
  expect((await join(at('t.csv'), at('other')).run()).output.rows).toBe(3);
});
