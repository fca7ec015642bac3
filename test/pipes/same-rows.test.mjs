// Where the pipe could part from the command: tables with no rows, and rows that are no edge.
import { expect, test } from 'vitest';
import { bash, folderWith, sortedLines } from '../support/shell.mjs';

const FILES = { empty: '', wide: 'a\t1\tb\n', edges: 'a\tb\nb\tc\nc\t\nd\tc\ne\tNULL\nf\te\n\tb\n' };

test.each([
  ['empty', 'wide', '--on 2', 'NULL\t1\ta\tb\n'],
  ['wide', 'empty', '--on 2', 'a\t1\tb\tNULL\n'],
  ['empty', 'wide', '--left-on 1 --right-on 2', '1\ta\tb\n'],
  ['empty', 'wide', '--left-on 3,1 --right-on 1,2', '1\tNULL\ta\tb\n'],
  ['empty', 'empty', '--on 2', ''],
])('%s and %s, %s --type full --coalesce', async (left, right, on, rows) => {
  const cwd = folderWith(FILES);
  const reduce = 'sort | mrjoin-reduce --type full --coalesce';
  for (const line of [
    `mrjoin join ${left} ${right} ${on} --type full --coalesce -q`,
    `mrjoin-map --left ${left} --right ${right} ${on} | ${reduce}`,
    `{ mrjoin-map --side left ${on} < ${left}; mrjoin-map --side right ${on} < ${right}; } | ${reduce}`,
  ]) {
    expect(await bash(line, { cwd }), line).toMatchObject({ status: 0, stderr: '', stdout: rows });
  }
});

test("an empty table's line is no row to a reducer that does not need it", async () => {
  const line =
    'mrjoin-map --left empty --right wide --on 2 | sort | tee lines | mrjoin-reduce --type full && cat lines';
  expect((await bash(line, { cwd: folderWith(FILES) })).stdout).toBe(
    'NULL\ta\t1\tb\n00\tEMPTY\tL2\n2100\tR2\ta\t1\tb\n',
  );
});

test.each([
  ['', ['a\tc']],
  ['--via', ['a\tc\tb']],
  ['--distinct', ['a\tc']],
])("a root's row makes no grandparent under mrjoin-reduce %s", async (option, rows) => {
  const line = `mrjoin-map --self-join < edges | sort | mrjoin-reduce ${option}`;
  const { status, stdout } = await bash(line, { cwd: folderWith(FILES) });
  expect([status, sortedLines(stdout)]).toEqual([0, rows]);
});

test('edges that are all roots give no row and no error', async () => {
  const result = await bash('set -o pipefail; mrjoin-map --self-join | sort | mrjoin-reduce --via', { input: 'a\t\n' });
  expect(result).toMatchObject({ status: 0, stdout: '', stderr: '' });
});
