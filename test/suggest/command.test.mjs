// The command, the line that it prints to be pasted, and the advice in a join's messages.
import { expect, test } from 'vitest';
import { hdfs, site } from '../runners/hadoop/site.mjs';
import { filesAt, library } from '../support/library.mjs';
import { bash, folderWith } from '../support/shell.mjs';
import { csv, range } from './tables.mjs';

const FLIGHTS = {
  'l.csv': 'year,craft\n2013,N14\n2013,N24\n2013,N61\n2013,N14\n',
  'r.csv': 'tail,year\nN14,2013\nN24,2013\nN61,1999\nN80,2004\n',
};
const HEADER = 'left,right,options,left_matched,right_matched,shape\n';
const RESULT = `${HEADER}craft,tail,,100%,75%,m:1\n`;

const inFolder = (files, line) => bash(line, { cwd: folderWith(files) });

test.each([
  'mrjoin suggest l.csv r.csv',
  'cat l.csv | mrjoin suggest - r.csv --left-format csv',
  'mrjoin join l.csv r.csv --on craft=tail --type semi -o l.parquet -q && mrjoin suggest l.parquet r.csv',
  'mrjoin join l.csv r.csv --on craft=tail --type semi -o l.xlsx -q && mrjoin suggest l.xlsx r.csv',
])('the key goes by values, and not by a shared name: %s', async (line) => {
  expect(await inFolder(FLIGHTS, line)).toMatchObject({ status: 0, stdout: RESULT });
});

test('the result may have any format', async () => {
  const line = 'mrjoin suggest l.csv r.csv -o k.parquet && mrjoin join k.parquet k.parquet --on left --select shape';
  expect((await inFolder(FLIGHTS, line)).stdout).toBe('shape\nm:1\n');
});

test('a control character in a path is printed as an escape that the shell reads back', async () => {
  const line = `mv l.csv $'l\\e.csv'; eval "$(mrjoin suggest l?.csv r.csv 2>&1 | tail -1 | tee said)"; cat said >&2`;
  const { status, stderr } = await inFolder(FLIGHTS, line);
  expect([status, stderr.includes('\x1b')]).toEqual([0, false]);
  expect(stderr).toContain('output: 4 rows');
});

test('tables on Hadoop are read without a job', async () => {
  const own = site({ 'l/part-0.csv': FLIGHTS['l.csv'], 'r.csv': FLIGHTS['r.csv'] });
  const { stdout, stderr } = await own.mrjoin('suggest', hdfs('l'), hdfs('r.csv'));
  expect([stdout, own.requests('jar'), own.leftovers()]).toEqual([RESULT, [], []]);
  expect(stderr).toContain('  mrjoin join hdfs:///l hdfs:///r.csv --on craft=tail\n');
});

const CODES = range(9, (n) => `key${n}x`);
const withKey = (name) =>
  csv(
    `n,"${name.replaceAll('"', '""')}"`,
    CODES.map((code, row) => [row % 2, code]),
  );

test.each([
  ...[
    '$(touch hacked)',
    "it's",
    'a,b',
    'a=b',
    '2016',
    '--trim',
    'left.n',
    'say "hi"',
    'N',
    ' id ',
    '#1',
    'a-b',
    'f(x)',
    '\x1b[2J',
  ].map((name) => [
    `the name ${JSON.stringify(name)}`,
    { 'l.csv': withKey(name), 'r.csv': withKey('code') },
    'l.csv r.csv --header',
  ]),
  ['odd paths', { "it's $HOME.csv": withKey('id'), '-r.csv': withKey('code') }, `-- "it's \\$HOME.csv" -r.csv`],
  [
    'one header',
    {
      'l.csv': withKey('id'),
      'r.csv': csv(
        '',
        CODES.map((code) => [7, code]),
      ),
    },
    'l.csv r.csv',
  ],
  [
    'given names',
    {
      'l.csv': withKey('id'),
      'r.txt': csv(
        '',
        CODES.map((code) => `7|${code}`),
      ),
    },
    "l.csv r.txt --right-names n,k --right-delimiter '|'",
  ],
  [
    'an unclear separator',
    {
      'l.dat': csv(
        '',
        CODES.map((code) => [7, code]),
      ),
      'r.tsv': csv('', CODES),
    },
    'l.dat r.tsv',
  ],
  ['lines of notes', { 'l.csv': `# saved\n# today\n${withKey('id')}`, 'r.csv': withKey('code') }, 'l.csv r.csv'],
])('the printed command works with %s', async (_, files, args) => {
  const { stdout, stderr } = await inFolder(
    files,
    `eval "$(mrjoin suggest ${args} 2>&1 >/dev/null | tail -1)" >/dev/null; ls`,
  );
  expect(stderr).toContain('output: 9 rows');
  expect(stdout).not.toContain('hacked');
});

test.each([
  ['mrjoin suggest l.csv', 2, 'suggest takes two tables, and got 1'],
  ['mrjoin suggest l.csv r.csv --on year', 2, 'It is an option of mrjoin join'],
  ['mrjoin suggest l.csv r.csv -o r.csv --overwrite', 2, 'r.csv'],
  ['mrjoin suggest l.csv gone.csv', 1, 'gone.csv: no such file'],
  [`echo '2013,"N1' >> l.csv; mrjoin suggest l.csv r.csv`, 1, 'l.csv:6: '],
])('%s is refused', async (line, status, message) => {
  expect(await inFolder(FLIGHTS, line)).toMatchObject({ status, stdout: '', stderr: expect.stringContaining(message) });
});

test.each([
  ['mrjoin join l.csv r.csv', 'The first rows suggest --on craft=tail\n'],
  [
    'mrjoin join l.csv r.csv --on craft=tail --type semi -o l.jsonl -q; mrjoin join l.jsonl r.csv',
    'suggest --on craft=tail\n',
  ],
  ['cat l.csv | mrjoin join - r.csv --format csv --on year=tail', '; the first rows suggest --on craft=tail\n'],
  ['mrjoin join l.csv --with r.csv --on year=tail', '; the first rows suggest --on craft=tail\n'],
])('%s names the key', async (line, advice) => {
  expect((await inFolder(FLIGHTS, line)).stderr).toContain(advice);
});

test('the options that the library suggests make the join', async () => {
  const at = filesAt({ 'r.csv': FLIGHTS['r.csv'] });
  const flights = ['n14', 'n24', 'n61'].map((craft) => ({ year: 2013, craft }));
  const { keys } = await library.suggest(flights, at('r.csv'));
  expect(keys[0].options).toEqual({ on: 'craft=tail', ignoreCase: true });
  expect(await library.join(flights, at('r.csv'), keys[0].options).toArray()).toHaveLength(3);
  await expect(library.suggest(flights, flights, { on: 'year' })).rejects.toThrow('suggest() has no option "on"');
});
