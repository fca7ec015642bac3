// Beyond their first megabytes, the mapper sorts its lines in runs, and both programs read their input as bytes.
import { expect, test } from 'vitest';
import { lines } from '../support/library.mjs';
import { bash, folderWith } from '../support/shell.mjs';

const keyOf = (n) => [`${(n * 7919) % 100_003}`, `a shared start é ${(n * 31) % 997}`, ''][n % 5 > 0 ? n % 2 : 2];

test('a large input gives few sorted runs, and the rows that the command gives', async () => {
  const cwd = folderWith({
    left: lines(3000, (n) => `${keyOf(n)}\tleft`.replace('a shared', `${n}`)),
    right: lines(70_000, (n) => `${keyOf(n)}\t${'x'.repeat(n === 60_000 ? 4_500_000 : 100)}${n}`),
  });
  const run = async (line) => (await bash(`set -o pipefail; export LC_ALL=C; ${line}`, { cwd })).stdout;
  await run('mrjoin-map --side right < right > mapped');
  const keys = (await run('tail -n 35000 mapped | cut -f 1')).trimEnd().split('\n');
  expect(keys.filter((key, line) => key < keys[line - 1]).length).toBeLessThan(1000);
  const piped = await run('mrjoin-map --side left < left | sort - mapped | mrjoin-reduce --type right | sort | cksum');
  expect(piped).toBe(await run('mrjoin join left right --no-header --type right -q | sort | cksum'));
});
