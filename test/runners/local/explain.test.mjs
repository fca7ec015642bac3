import { expect, test } from 'vitest';
import { bash, folderWith } from '../../support/shell.mjs';

const FILES = {
  "it's left": '3\tc\n1\ta\n2\tb\n',
  right: '4\tz\n1\tx\n3\ty\n',
  'l.csv': 'id,note\n2,"two\nlines"\n1,"a,b"\n',
  'r.csv': 'id,n\n1,x\n2,y\n',
  edges: 'a b\nb c\n',
};

test.each([
  [`join "it's left" right --type full`, '3\tc\t3\ty\n1\ta\t1\tx\n2\tb\tNULL\nNULL\t4\tz\n'],
  [`join "it's left" right --type semi`, '3\tc\n1\ta\n'],
  ['join l.csv r.csv --on id --sorted', '1,"a,b",1,x\n2,"two\nlines",2,y\n'],
  ['join l.csv r.csv --on id', '2,"two\nlines",2,y\n1,"a,b",1,x\n'],
  ['self-join edges --via', 'a\tc\tb\n'],
])('the pipeline that --explain shows for %s gives its rows', async (job, rows) => {
  const line = `mrjoin ${job} --strategy repartition --explain | bash -o pipefail`;
  expect(await bash(line, { cwd: folderWith(FILES) })).toMatchObject({ status: 0, stderr: '', stdout: rows });
});

test('the report says when --strategy is overruled', async () => {
  const { stderr } = await bash('mrjoin join right right --strategy partition', { cwd: folderWith(FILES) });
  expect(stderr).toContain("ran in place of partition, because partitions would not keep the left table's order.");
});
