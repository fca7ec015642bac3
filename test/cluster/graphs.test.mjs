import { expect, test } from 'vitest';
import { lines } from '../support/library.mjs';
import { expectSame, place } from './cluster.mjs';

test('the components of a shuffled path and a star, which no one task can hold', async () => {
  const count = 30_000;
  const path = lines(count, (at) => `p${(at * 7919) % count},P${((at * 7919) % count) + 1}`);
  const site = await place({ 'e.csv': `a,b\n${path}${lines(count, (n) => `"é,${n}",hub`)}alone,\n` });
  const options = ['--child', 'a', '--parent', 'b', '--components', '--ignore-case'];
  const hadoop = await site.onHadoop(
    ...['self-join', site.hdfs('e.csv'), ...options],
    ...['--memory', '1m', '--reducers', '2', '-D', 'mapreduce.job.maps=2'],
  );
  expectSame(hadoop, await site.locally('self-join', 'e.csv', ...options));
  expect(hadoop.stderr).toContain('60,003 names in 3 components');
});

test('the totals of a parts list with shared parts and repeated edges', async () => {
  const rows = lines(4000, (n) => `l${n % 2}-${n % 301},l${(n % 2) + 1}-${n % 43},${n % 7}.${n % 4 ? '5' : '25'}`);
  const site = await place({ 'parts.csv': `part,assembly,qty\n${rows}` });
  const options = ['--child', 'part', '--parent', 'assembly', '--closure', '--multiply', 'qty'];
  expectSame(
    await site.onHadoop('self-join', site.hdfs('parts.csv'), ...options, '--reducers', '2'),
    await site.locally('self-join', 'parts.csv', ...options),
  );
});
