import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { bash, folderWith } from '../support/shell.mjs';

const FILES = {
  l: '1\ta\n\n2\n',
  r: '1\tx\n2\ty\n',
  'cut.gz': gzipSync('1\ta\n'.repeat(1000)).subarray(0, -9),
  utf16: Buffer.from('\ufeff1\ta\n', 'utf16le'),
  'a.csv': 'id,name\n1,"Lee, Ann"\n2,Bo\n',
  semicolons: '1;a\r\n2;b\r\n',
  names: 'Ann Bo\nAnn Lee Bo\n',
  long: `1\ta\n2\t${'b'.repeat(2000)}\n`,
  'quoted-tab': '2\ta\tb\n1\t"a\tb"\tz\n3\ta\tb\n',
  'quoted-break': '2\ta\tb\n1\t"two\nlines"\tz\n',
  'escaped-break': '2\ta\tb\n1\ta\\\nb\tz\n3\ta\tb\n',
  'late-break': `${'2\ta\tb\n'.repeat(20_000)}1\t"two\nlines"\tz\n`,
  'late-escape': `${'2\ta\tb\n'.repeat(20_000)}1\ta\\\tb\tz\n`,
  sorted: '2100\tL\t1\ta\n2100\tR2\tx\t1\n',
  routes: '6900\tC\tb\t1\tb\ta\n',
  unsorted: '2200\tL\t2\n2300\tL\t3\n2100\tL\t1\n',
  foreign: '2100\tL\t1\nhello\n',
  'odd-key': '2100\tL\t1\n221\tL\t2\n',
  'third-table': '2100\tL\t1\n2100\tS\t1\n',
  mixed: '2100\tL\t1\n2100\tL2\ta\t1\n',
  'bad-route': '6900\tP\tnothing\n',
};

test.each([
  ['mrjoin-map < r', 2, "a row's side can't be told\n  Give one of: --left FILE"],
  ['mrjoin-map --side left --self-join', 2, 'more than one way to tell the sides'],
  ['mrjoin-map --left l r', 2, `the side of "r" can't be told`],
  ['mrjoin-map --side middle', 2, 'unknown side "middle"'],
  ['mrjoin-map --left - --right -', 2, 'standard input is given twice'],
  ['mrjoin-map --left-width 2', 2, '--right-width needs a number'],
  ['mrjoin-map --left-width 2 --right-width 2', 2, 'are equal'],
  ['mrjoin-map --left-width 2 --right-width 3 < l', 1, 'standard input:3: the row has 1 cell, neither'],
  [
    'mrjoin-map --left a.csv --right r',
    1,
    'a.csv: the rows have commas, and no tabs, between their cells\n  Use the mrjoin command',
  ],
  ['mrjoin-map --side left < semicolons', 1, 'the rows have semicolons'],
  ['mrjoin-map --side left --on 2 < l', 1, 'Use the mrjoin command. Check the key columns'],
  ['mrjoin-map --left l --right missing', 1, 'missing: no such file'],
  ['mrjoin-map --left l --right r --on 2', 1, 'l:3: the row has 1 cell, so it has no key column 2'],
  ['mrjoin-map --left l --right r --left-on 1,2', 2, 'the keys have 2 and 1 columns'],
  ['mrjoin-map --side left --on id', 2, '--on names the column "id", but no header'],
  ['mrjoin-map --side left cut.gz', 1, 'cut.gz: the gzip file is truncated'],
  ['mrjoin-map --side left utf16', 1, 'utf16: this is UTF-16'],
  ['mrjoin-map --side left --max-row-size 1k long', 1, 'long:2: the row that starts here is longer than 1024 bytes'],
  [
    'mrjoin-map --side left quoted-tab',
    1,
    'quoted-tab:2: a quoted cell holds a tab\n  Use the mrjoin command. Give --csv-quotes',
  ],
  ['mrjoin-map --side left quoted-break', 1, 'quoted-break:2: a quoted cell holds a line break'],
  ['mrjoin-map --side left escaped-break', 1, 'escaped-break:2: a backslash in this row'],
  ['mrjoin-map --side left late-break', 1, 'late-break:20001: a quoted cell holds a line break'],
  ['mrjoin-map --side left late-escape', 1, 'late-escape:20001: a backslash in this row'],
  ['mrjoin-map --left-width 3 --right-width 4 quoted-break', 1, 'quoted-break:2: a quoted cell holds a line break'],
  ['mrjoin-map --side left --type full', 2, 'Give it to mrjoin-reduce.'],
  ['mrjoin-map --side left --header', 2, 'Use the mrjoin command.'],
  ['mrjoin-map --side left --child 2', 2, 'Add --self-join.'],
  ['mrjoin-map --self-join --on 2', 2, 'takes --child and --parent'],
  ['mrjoin-map --self-join --child 2', 2, 'two different columns'],
  ['mrjoin-map --self-join --match-nulls', 2, 'marks a root'],
  ['mrjoin-map --self-join names', 1, 'names:2: the row has 3 cells'],
  ['mrjoin-map --job nonsense', 2, '--job is not a job that mrjoin wrote'],
  ['mrjoin-map --job e30', 2, '--job is not a job that mrjoin wrote'],
  ['mrjoin-map --side left r > /dev/full', 1, 'no space is left'],
  [
    'mrjoin-reduce --type outer',
    2,
    'unknown join type "outer"\n  Did you mean full? The types are inner, left, right, full, semi, anti.',
  ],
  ['mrjoin-reduce --trim', 2, 'Give it to mrjoin-map.'],
  ['mrjoin-reduce --closure', 2, 'Use mrjoin self-join.'],
  ['mrjoin-reduce --via --distinct', 2, 'Choose one of them.'],
  ['mrjoin-reduce --via < sorted', 2, 'the mapper ran without --self-join'],
  ['mrjoin-reduce --type full < routes', 2, 'the mapper ran with --self-join'],
  ['mrjoin-reduce --select name < sorted', 2, '--select names a column'],
  ['mrjoin-reduce --select name', 2, '--select names a column'],
  ['mrjoin-reduce --select left.3 < sorted', 2, 'the left table has no column 3'],
  ['mrjoin-reduce --type semi --select right.1 < sorted', 2, 'which is not in this result'],
  [
    'mrjoin-reduce --pad --left-width 1 --right-width 2 < sorted',
    1,
    ':1: a left row has 2 cells, more than --left-width 1',
  ],
  ['mrjoin-reduce --coalesce --left-width 2 --right-width 2 < sorted', 1, 'Give --right-on 2 here too.'],
  ['mrjoin-reduce < r', 1, 'standard input:1: this line is not output of mrjoin-map: "1\\tx"'],
  ['mrjoin-reduce < foreign', 1, 'standard input:2: this line is not output of mrjoin-map: "hello"'],
  ['mrjoin-reduce < odd-key', 1, ':2: this line is not output'],
  ['mrjoin-reduce < third-table', 1, ':2: this line is not output'],
  ['mrjoin-reduce < unsorted', 1, 'standard input:3: the input is not sorted'],
  ['mrjoin-reduce < mixed', 1, ':2: this line and an earlier one come from mappers that do not fit together'],
  ['mrjoin-reduce < bad-route', 1, 'this is not an edge from mrjoin-map'],
  ['mrjoin-reduce < sorted > /dev/full', 1, 'no space is left'],
])('%s is refused with a cause and a remedy', async (line, status, cause) => {
  const result = await bash(line, { cwd: folderWith(FILES) });
  expect(result).toMatchObject({ status, stderr: expect.stringContaining(cause) });
  expect(result.stderr).toMatch(/^mrjoin-(map|reduce): .+\n {2}.+\n$/);
});

test.each([
  ['--left r --right l --on 2', '--type full'],
  ['--left r --right l --on 2', '--pad'],
  ['--self-join r names', '--via'],
  ['--left escaped-break --right r', '--type full'],
])('when mrjoin-map %s fails, mrjoin-reduce %s does too, before any row', async (mapping, reducing) => {
  const result = await bash(`mrjoin-map ${mapping} | sort | mrjoin-reduce ${reducing}`, { cwd: folderWith(FILES) });
  expect(result).toMatchObject({ status: 1, stdout: '', stderr: expect.stringContaining('mrjoin-map failed') });
});

test('empty input is not bad', async () => {
  const result = await bash('set -o pipefail; mrjoin-map --side left | sort | mrjoin-reduce --type full --pad');
  expect(result).toMatchObject({ status: 0, stdout: '', stderr: '' });
});

test('a closed pipe ends both quietly', async () => {
  const cwd = folderWith({ rows: '1\ta\n'.repeat(100_000) });
  const line =
    'set -o pipefail; mrjoin-map --left rows --right rows | head -1 && mrjoin-map --left rows --right rows | mrjoin-reduce | head -1';
  expect(await bash(line, { cwd })).toMatchObject({ status: 0, stdout: '2100\tL\t1\ta\n1\ta\t1\ta\n', stderr: '' });
});
