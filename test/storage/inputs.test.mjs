import { symlinkSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { AS_IF_LARGE, filesAt, join, rowsOf, STRATEGIES, selfJoin, tune } from '../support/library.mjs';
import { bash, folderWith, sortedLines, start } from '../support/shell.mjs';

const TABLES = { l: '1\ta\n2\tb\n', r: '1\tx\n3\tz\n' };

const EMPTY = {
  'no-bytes': '',
  'no-bytes.gz': '',
  'zipped.gz': gzipSync(''),
  'blank-lines.csv': '\r\n,,\r\n',
  'only-a-mark': '\ufeff',
  'only-a-utf-16-mark': Buffer.from([0xff, 0xfe]),
  'folder/_SUCCESS': '',
  'parts/part-0': '',
};

test.each(Object.keys(EMPTY).map((path) => path.split('/')[0]))('%s is an empty table', async (name) => {
  const at = filesAt({ ...EMPTY, ...TABLES, named: 'id\tn\n1\ta\n' });
  const full = { type: 'full', null: '-' };
  expect(await rowsOf(join(at(name), at('r'), full))).toEqual([
    ['-', '1', 'x'],
    ['-', '3', 'z'],
  ]);
  await expect(join(at('named'), at(name), { on: 'id' }).run()).rejects.toThrow(`${at(name)}: the input is empty`);
  expect(await rowsOf(join(at('named'), at(name), { ...full, on: 'id', rightNames: 'id' }))).toEqual([['1', 'a', '-']]);
  expect(await rowsOf(join(at(name), at(name), { ...full, strategy: 'repartition' }))).toEqual([]);
  expect(await rowsOf(selfJoin(at(name), { closure: true }))).toEqual([]);
});

describe.each(STRATEGIES)('under %s', (strategy) => {
  const mrjoin = `mrjoin join --strategy ${strategy} --threads 2 -q`;
  const inShell = (line, files) => bash(line, { cwd: folderWith(files), env: { MRJOIN_TUNING: AS_IF_LARGE } });

  test('empty tables', async () => {
    tune(AS_IF_LARGE);
    const at = filesAt({ ...TABLES, empty: '' });
    expect(await rowsOf(join(at('l'), at('empty'), { strategy, type: 'anti' }))).toHaveLength(2);
    expect(await rowsOf(join(at('empty'), at('empty'), { strategy, type: 'full' }))).toEqual([]);
  });

  test('more part files than may be open at once', async () => {
    const parts = Array.from({ length: 400 }, (_, n) => {
      const text = `id,n\n${n},a\n`;
      return n % 2 ? [`t/${n % 7}/part-${n}.csv`, text] : [`t/part-${n}.csv.gz`, gzipSync(text)];
    });
    const { stdout, stderr } = await inShell(`ulimit -n 100; ${mrjoin} t t --on id`, Object.fromEntries(parts));
    expect(stderr).toBe('');
    expect(sortedLines(stdout)).toEqual(['id,n,id_right,n_right', ...parts.map((_, n) => `${n},a,${n},a`)].sort());
  });

  test('standard input and a process substitution', async () => {
    expect(await inShell(`cat l | ${mrjoin} - <(cat r)`, TABLES)).toMatchObject({ stdout: '1\ta\t1\tx\n', status: 0 });
  });
});

test.each([
  'cat l | mrjoin join - -',
  'cat l | mrjoin join - /dev/stdin',
  'mrjoin join /dev/stdin - < l',
  'mkfifo p; cat l > p & mrjoin join p ./p',
])('one pipe may be both tables: %s', async (line) => {
  expect((await bash(line, { cwd: folderWith(TABLES) })).stdout).toBe('1\ta\t1\ta\n2\tb\t2\tb\n');
});

test('a named pipe is awaited until its writer comes', async () => {
  const line = 'mkfifo early late; { cat l > early; cat r > late; } & mrjoin join late early';
  expect((await bash(line, { cwd: folderWith(TABLES) })).stdout).toBe('1\tx\t1\ta\n');
});

test.runIf(process.platform === 'linux').each(['silent', '<(exec cat <&3)', '-'])(
  'an error ends the run though the pipe %s has stalled',
  async (pipe) => {
    const line = `mkfifo silent; exec 3<&0; mrjoin join ${pipe} r --right-on name 2>&1; echo "status $?"`;
    const { child, done } = start('bash', ['-c', line], { cwd: folderWith(TABLES), input: null });
    child.on('exit', () => child.stdin.end());
    expect((await done).stdout).toMatch(/no column is named "name".*status 2/s);
  },
);

test('a glob takes files and folders, without their marker files', async () => {
  const at = filesAt({
    'd/a.tsv': '1\ta\n',
    'd/b.tsv/part-0': '3\tb\n',
    'd/b.tsv/_log': '1\tno\n',
    'd/_c.tsv': '1\tno\n',
    'd/e.txt': '1\tno\n',
    r: TABLES.r,
  });
  expect(await rowsOf(join(at('d/*.tsv'), at('r'), { type: 'semi' }))).toEqual([
    ['1', 'a'],
    ['3', 'b'],
  ]);
  await expect(join(at('d/*.csv'), at('r')).run()).rejects.toMatchObject({ code: 'NO_INPUT' });
});

test('part files that differ are refused', async () => {
  const at = filesAt({ 'h/0': 'id\ta\n1\tx\n', 'h/1': 'id\tb\n2\ty\n', 's/0.tsv': '1\ta\n', 's/1.csv': '2,b\n' });
  await expect(join(at('h'), at('h/0'), { on: 'id' }).run()).rejects.toMatchObject({ file: at('h/1'), line: 1 });
  await expect(join(at('s'), at('s/0.tsv')).run()).rejects.toThrow("this file's separator is the comma");
});

test('a folder that links to itself is refused', async () => {
  const at = filesAt({ 'd/a': TABLES.l, r: TABLES.r });
  symlinkSync('.', at('d/again'));
  await expect(join(at('d'), at('r')).run()).rejects.toMatchObject({ code: 'BAD_FILE', file: at('d/again') });
});

test('a folder as standard input is refused', async () => {
  const { status, stderr } = await bash('mrjoin join - r < .', { cwd: folderWith(TABLES) });
  expect([status, stderr]).toEqual([1, expect.stringContaining('standard input: this is a folder')]);
});
