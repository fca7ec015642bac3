import { describe, expect, test } from 'vitest';
import { lines } from '../support/library.mjs';
import { place } from './cluster.mjs';

/** There are too many unmatched keys to count each, and one of them stands out. */
const FILES = {
  'l.csv': `id,n\n${lines(40_000, (n) => `${n % 8 ? `k${n}` : 'unknown'},${n}`)}`,
  'r.csv': `id,name\n${lines(2000, (n) => `k${n},name ${n}`)}`,
};

const SPREAD = ['-D', 'mapreduce.input.fileinputformat.split.maxsize=300000', '--reducers', '2'];

describe.concurrent('the report on YARN', () => {
  test.each(['broadcast', 'repartition'])(
    'under %s, a run that matches too little leaves the local page and no result',
    async (strategy) => {
      const site = await place(FILES);
      const options = ['--on', 'id', '--min-match', '50%', '--report'];
      const ownOptions = ['-o', site.hdfs('out'), '--strategy', strategy, ...SPREAD];
      const hadoop = await site.onHadoop(
        'join',
        site.hdfs('l.csv'),
        site.hdfs('r.csv'),
        ...options,
        'a.html',
        ...ownOptions,
      );
      const local = await site.locally('join', 'l.csv', 'r.csv', ...options, 'b.html');
      expect([hadoop.status, local.status], hadoop.stderr).toEqual([3, 3]);
      expect(hadoop.stderr).toContain('unmatched rows by key: "unknown" (about 5,000), and many more keys');
      expect(await site.list()).toEqual(['l.csv', 'r.csv']);
      // Only the full names of the tables differ.
      const pageIn = async (name) => (await site.sh('cat "$1"', name)).stdout.replace(/<small>.*?<\/small>/g, '');
      expect(await pageIn('a.html')).toBe(await pageIn('b.html'));
    },
  );
});
