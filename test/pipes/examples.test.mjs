import { expect, test } from 'vitest';
import { bash, folderWith } from '../support/shell.mjs';
import { FILES, GRANDPARENTS, JOINED } from './examples.mjs';

const outputOf = (line) => bash(`set -o pipefail; ${line}`, { cwd: folderWith(FILES) });

test.each([
  'mrjoin-map --left user.txt --right post.txt | sort | mrjoin-reduce',
  'cat user.txt post.txt | mrjoin-map --left-width 2 --right-width 3 | sort | mrjoin-reduce',
  '{ mrjoin-map --side left < user.txt; mrjoin-map --side right < post.txt; } | sort | mrjoin-reduce',
  'mrjoin join user.txt post.txt --quiet',
])('%s gives the worked examples', async (line) => {
  const flags = { inner: '', left: '--type left', right: '--type right', full: '--type full' };
  const results = await Promise.all(Object.values(flags).map((flag) => outputOf(`${line} ${flag}`)));
  expect(results).toMatchObject(Object.keys(flags).map((type) => ({ status: 0, stderr: '', stdout: JOINED[type] })));
});

test.each([
  ['innerJoin', 'inner'],
  ['leftOuter', 'left'],
  ['rightOuter', 'right'],
  ['allOuter', 'full'],
])('--type %s is a %s join', async (spelling, type) => {
  const { stdout } = await outputOf(`mrjoin join user.txt post.txt --strategy repartition --type ${spelling}`);
  expect(stdout).toBe(JOINED[type]);
});

test.each([
  'cat family.txt | mrjoin-map --self-join | sort | mrjoin-reduce',
  'mrjoin self-join family.txt --quiet',
  'mrjoin self-join family.txt --quiet --strategy repartition',
])('%s gives the grandparents', async (line) => {
  expect(await outputOf(line)).toMatchObject({ status: 0, stderr: '', stdout: GRANDPARENTS });
});
