// What the page says, and the counts that it shares with the terminal and the JSON. browser.test.mjs tests how it looks.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { reportText } from '../../src/cli/report-text.ts';
import { hdfs, site } from '../runners/hadoop/site.mjs';
import { AS_IF_LARGE, filesAt, join, lines, tune } from '../support/library.mjs';

const FILES = {
  'l.csv': 'n,id,v\n1,a,5\n2,a,6\n3,b,7\n4,,8\n5,NA,9\n',
  'r.csv': 'id,v\na,5\nc,1\n',
  'twice.csv': 'id,v\na,5\na,5\n',
};

/** Runs a join, and gives its report, the terminal's text and the words of its page. */
async function formsOf(files, tables, options) {
  const at = filesAt(files);
  const report = await join(tables.map(at), { report: at('r.html'), ...options }).run();
  const html = readFileSync(at('r.html'), 'utf8');
  const page = html.slice(html.indexOf('<body>')).replace(/<[^>]*>/g, '');
  return { report, text: reportText(report).replaceAll(`${at()}/`, ''), page };
}

test.each([
  [
    { on: 'id' },
    {
      type: 'inner',
      left: {
        unmatchedKeys: {
          top: [
            { key: 'NA', rows: 1 },
            { key: 'b', rows: 1 },
          ],
          exact: true,
          keys: 2,
        },
      },
    },
    'joined on l.id = r.id (inner join)\n',
    [
      '40% of the rows of l.csv found a match in r.csv',
      '3 rows of l.csv found no match: 2 have a key that is not in r.csv and 1 has an empty key.',
      'If it stands for a missing value, give the option --null NA.',
    ],
  ],
  [
    { on: 'id', leftWhere: 'n > 1' },
    { left: { rows: 4, filtered: 1 } },
    '25% matched; 1 more left out by a condition\n',
    ['A condition left out 1 more row of l.csv before the join.'],
  ],
  [
    { on: 'id', where: 'left.v > right.v' },
    { output: { rows: 1, filtered: 1 } },
    'output: 1 row, after --where left out 1\n',
    ['After the join, a condition left 1 row out of the result.'],
  ],
  [
    { on: 'id', update: true },
    { updated: [{ column: 'v', cells: 1 }] },
    'updated: 1 cell, in v (1)\n',
    ['The rows of r.csv changed 1 cell of l.csv.'],
  ],
  [
    { on: 'id', groupBy: 'id', select: 'id, count(*) as n' },
    { output: { rows: 1, grouped: true } },
    'output: 1 row, one for each group\n',
    ['the result has one row for each group'],
  ],
  [
    { on: 'id', oneToOne: true },
    { oneToOne: { partnersTaken: 1 } },
    '20% matched',
    ['1 has only matches that other rows took'],
  ],
  [
    { type: 'cross' },
    { type: 'cross', multipliers: [] },
    '(cross join)\n',
    ['Every row of l.csv was paired with every row of r.csv'],
  ],
  [
    { on: 'id', minMatch: '50%' },
    { minMatch: { met: true } },
    '--min-match 50% is met: 2 of 4 left rows with a key found a partner (50%)\n',
    ['The check passed.'],
  ],
  [
    { asOf: 'v', within: '2' },
    { distances: [0, 1, 2].map((distance) => ({ least: distance, greatest: distance, matches: 1 })) },
    '60% matched',
    ['each has no row of r.csv within 2', 'The median match was 1 away, and the furthest 2.'],
  ],
])('each form of the report describes %j', async (options, members, line, sentences) => {
  const { report, text, page } = await formsOf(FILES, ['l.csv', 'r.csv'], options);
  expect(report).toMatchObject(members);
  expect(text).toContain(line);
  for (const sentence of sentences) expect(page).toContain(sentence);
});

test('the keys whose best rows tied are counted', async () => {
  const { report, text, page } = await formsOf(FILES, ['l.csv', 'twice.csv'], { on: 'id', rightKeep: 'max:v' });
  expect(report.right).toMatchObject({ dropped: 1, tied: 1 });
  expect(text).toContain('1 left out by --right-keep (the best rows of 1 key tied)');
  expect(page).toContain('For 1 key, several rows of twice.csv were equally good to keep.');
});

test('of many tables, a person is shown the first and those that matched least', async () => {
  const names = Array.from({ length: 40 }, (_, n) => `t${n}.csv`);
  const files = Object.fromEntries(names.map((name, n) => [name, `id,v\na,1\n${n === 30 ? 'z' : 'b'},2\n`]));
  const { report, text, page } = await formsOf(files, names, { on: 'id', type: 'full' });
  expect(report.tables).toHaveLength(40);
  expect(text.match(/^(left|right|table\d+|\d+ other)/gm)).toEqual([
    'left',
    'table31',
    'right',
    'table3',
    'table4',
    '35 other',
  ]);
  expect([page.includes('t30.csv'), page.includes('t20.csv')]).toEqual([true, false]);
});

test('rows are sampled only for a page or a sheet', async () => {
  const at = filesAt(FILES);
  const { left } = await join(at('l.csv'), at('r.csv'), { on: 'id', report: at('r.json') }).run();
  expect(left).not.toHaveProperty('sampleRows');
});

const CELLS = ['a, "b"', 'two\nlines', 'Köln'];

test.each([
  ['l.csv', 'id,x,y,z\n9,"a, ""b""","two\nlines",Köln\n', undefined, ['9', ...CELLS]],
  ['l.csv', 'id,x,y,z\n9,"a, ""b""","two\nlines",Köln\n', 'lost.parquet', ['9', ...CELLS]],
  ['l.tsv', 'id\tx\ty\tz\n9\ta, "b"\t\tKöln\n', undefined, ['9', 'a, "b"', '', 'Köln']],
  [
    'l.jsonl',
    `${JSON.stringify({ id: 9, x: CELLS[1], y: null, z: [1, 'é'] })}\n`,
    undefined,
    ['9', CELLS[1], null, '[1,"é"]'],
  ],
])('a sampled row of %s has all its cells as they are', async (name, content, saved, cells) => {
  const at = filesAt({ ...FILES, [name]: content });
  const options = { on: 'id', select: 'x', report: at('r.html'), unmatchedLeft: saved && at(saved) };
  const { left } = await join(at(name), at('r.csv'), options).run();
  expect(left.sampleRows).toEqual({ columns: ['id', 'x', 'y', 'z'], rows: [cells] });
});

const CHAINED = {
  'l.csv': `id,kind\n${lines(9000, (n) => `${n % 3000},k${n % 50}`)}`,
  'r.csv': `id,size\n${lines(3000, (n) => `${n + 500},${n}`)}`,
  'kinds.csv': `kind,name\n${lines(50, (n) => `k${n + 5},n${n}`)}`,
};

test("a chain's page has unmatched rows of each step, and is the same under every strategy and runner", async () => {
  tune(AS_IF_LARGE);
  const own = site(CHAINED);
  const run = async (launch, path, name, ...options) => {
    const steps = ['--with', path('r.csv'), '--on', 'id', '--with', path('kinds.csv'), '--on', 'kind'];
    const { status, stderr } = await launch('join', path('l.csv'), ...steps, '--report', name, ...options);
    expect(status, stderr).toBe(0);
    return own
      .read(name)
      .replace(/<small>.*?<\/small>/g, '')
      .replace(/<section>\n<h2>Notes.*<\/section>\n/s, '');
  };
  const page = await run(own.mrjoin, String, 'a.html', '--threads', '2');
  expect(await run(own.mrjoin, String, 'b.html', '--strategy', 'partition', '--threads', '1')).toBe(page);
  expect(await run(own.onHadoop, hdfs, 'c.html')).toBe(page);
  const tables = [...page.matchAll(/<table class="rows">.*?<\/table>/gs)];
  const keys = tables.map(([table]) =>
    [...table.matchAll(/<td class="key"><bdi>k?(\d+)/g)].map(([, key]) => Number(key)),
  );
  expect(keys.map((found) => found.length)).toEqual([8, 8, 8, 5]);
  const unmatched = [(id) => id < 500, (id) => id >= 3000, (kind) => kind < 5, (kind) => kind >= 50];
  for (const [at, isUnmatched] of unmatched.entries()) expect(keys[at].every(isUnmatched)).toBe(true);
});
