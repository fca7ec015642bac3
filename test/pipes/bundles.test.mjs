import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bash, DIST, folderWith } from '../support/shell.mjs';
import { FILES, JOINED } from './examples.mjs';

test.each([
  ['mapper', 'reducer'],
  ['map.js', 'reduce.js'],
])('the bundles run alone in an empty folder as %s and %s', async (mapper, reducer) => {
  const [map, reduce] = [join(folderWith(), mapper), join(folderWith(), reducer)];
  copyFileSync(join(DIST, 'mrjoin-map'), map);
  copyFileSync(join(DIST, 'mrjoin-reduce'), reduce);
  // A glob and a zipped file reach the code that is loaded only when it is needed.
  const line = `gzip post.txt && ${map} --left 'u*.txt' --right post.txt.gz | sort | ${reduce} --type full`;
  const result = await bash(line, { cwd: folderWith(FILES), env: { NODE_PATH: '' } });
  expect(result).toMatchObject({ status: 0, stderr: '', stdout: JOINED.full });
});

test.each(['mrjoin-map', 'mrjoin-reduce'])('%s --help has examples', async (program) => {
  const { status, stdout } = await bash(`${program} --help`);
  expect(status).toBe(0);
  expect(stdout).toMatch(new RegExp(`^Usage: ${program} [^]+Examples:\n.+ \\| sort \\| mrjoin-reduce`));
});
