import { expect, test } from 'vitest';
import { expectSame, place } from './cluster.mjs';

const rows = (count, row) => Array.from({ length: count }, (_, index) => `${row(index)}\n`).join('');

test('a diff of CSV and JSON Lines, with a tolerance, null keys and a key too large to hold', async () => {
  const keyOf = (n) => (n < 40_000 ? 'large' : n % 5000 === 0 ? '' : `k${n}`);
  const site = await place({
    'old.csv': `id,price,note\n${rows(80_000, (n) => `${keyOf(n)},${n}.00,"é\n${n % 97}"`)}`,
    'new.jsonl': rows(80_000, (at) => {
      const n = 80_100 - at;
      return JSON.stringify({ note: `é\n${n % 97}`, id: keyOf(n), price: n + (n % 101 === 0 ? 0.02 : (n % 2) / 100) });
    }),
  });
  const options = ['--on', 'id', '--tolerance', 'price=0.01'];
  const hadoop = await site.onHadoop(
    ...['diff', site.hdfs('old.csv'), site.hdfs('new.jsonl'), ...options],
    ...['--memory', '1m', '--reducers', '2', '-D', 'mapreduce.job.maps=3'],
  );
  expectSame(hadoop, await site.locally('diff', 'old.csv', 'new.jsonl', ...options));
  expect(hadoop.stderr).toContain('changes by column: price (396)');
  expect(hadoop.stderr).toContain('the key repeats: 2 keys');
});
