import { chmodSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { findFiles } from '../../src/storage/local/find-files.ts';
import { filesAt } from '../support/library.mjs';
import { bash } from '../support/shell.mjs';

const FILES = {
  'd/1/a.tsv': '1\ta\n',
  'd/2/a.tsv': '2\tb\n',
  'd/_work/a.tsv': '3\tc\n',
  'e/a.tsv': '4\td\n',
  r: '1\tx\n2\ty\n',
};
const ROOT = process.getuid() === 0;
const CAN_BE_DENIED = process.platform === 'linux' || !ROOT;

const found = async (at, pattern) => (await findFiles(at(pattern))).map(({ path }) => path.slice(at().length + 1));

async function joinWithLocked(folder, mode, pattern) {
  const at = filesAt(FILES);
  chmodSync(at(folder), mode);
  const prefix = ROOT ? 'setpriv --bounding-set -dac_override,-dac_read_search' : '';
  const line = `${prefix} mrjoin join '${pattern}' r -q`;
  return bash(line, { cwd: at() }).finally(() => chmodSync(at(folder), 0o755));
}

test.runIf(CAN_BE_DENIED).each([
  ['d/2', 0o000, 'd/*/*.tsv', 'd/2'],
  ['d/2', 0o000, 'd/*/a.tsv', 'd/2'],
  ['d/2', 0o000, 'd/**/*.tsv', 'd/2'],
  ['d/2', 0o000, 'd/{1,2}/a.tsv', 'd/2'],
  ['d/2', 0o000, 'd/*', 'd/2'],
  ['d/2', 0o444, 'd/*/*.tsv', 'd/2/a.tsv'],
  ['d', 0o000, 'd/*/*.tsv', 'd'],
])('with %s in mode %i, %s fails', async (folder, mode, pattern, named) => {
  const { status, stdout, stderr } = await joinWithLocked(folder, mode, pattern);
  expect([status, stdout, stderr.split('\n')[0]]).toEqual([1, '', `mrjoin: ${named}: permission denied`]);
});

test.runIf(CAN_BE_DENIED).each([
  ['d/_work', 'd/*/*.tsv'],
  ['d/_work', 'd/**'],
  ['e', '[d]/*/*.tsv'],
])('the locked folder %s is no part of %s', async (folder, pattern) => {
  expect(await joinWithLocked(folder, 0, pattern)).toMatchObject({ status: 0, stdout: '1\ta\t1\tx\n2\tb\t2\ty\n' });
});

test.each([
  ['d/1/b.tsv', 'd/1/*.tsv'],
  ['d/3', 'd/*/a.tsv'],
  ['d/3', 'd/**/*.tsv'],
  ['d/3', 'd/*'],
  ['d/3', 'd'],
])('the dangling link %s fails %s', async (link, pattern) => {
  const at = filesAt(FILES);
  symlinkSync('gone', at(link));
  await expect(found(at, pattern)).rejects.toMatchObject({ code: 'NO_INPUT', file: at(link) });
});

test('links are followed, and a dangling one that does not fit is left alone', async () => {
  const at = filesAt(FILES);
  symlinkSync('../e', at('d/3'));
  symlinkSync('../../r', at('d/1/b.tsv'));
  symlinkSync('gone', at('d/1/notes.txt'));
  expect(await found(at, 'd/*/*.tsv')).toEqual(['d/1/a.tsv', 'd/1/b.tsv', 'd/2/a.tsv', 'd/3/a.tsv']);
});

test('links in circles are refused', async () => {
  const at = filesAt(FILES);
  for (const name of ['d/1/up', 'd/2/up']) symlinkSync('..', at(name));
  await expect(found(at, 'd/**/*.tsv')).rejects.toThrow('form a loop');
});

test('a hidden name is read where it is given in full, and is never an empty table', async () => {
  const at = filesAt({ ...FILES, 'e/_b.tsv': '', 'job/_SUCCESS': '' });
  expect(await found(at, 'd/_work/*')).toEqual(['d/_work/a.tsv']);
  expect(await found(at, '*/_b.tsv')).toEqual(['e/_b.tsv']);
  await expect(found(at, 'e/_*')).rejects.toThrow('must be given in full');
  expect(await found(at, 'job/*')).toEqual([]);
});
