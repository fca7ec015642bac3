import { expect, test } from 'vitest';
import { library } from '../../support/library.mjs';
import { hdfs, site } from './site.mjs';

const FILES = { 'e.csv': 'child,parent,qty\nb,a,1.5\nc,b,2\nd,x,3\n', 'loop.csv': 'child,parent\na,b\nb,a\n' };

test('a closure is filtered by the job that writes it, and gets the types of its computed cells', async () => {
  const own = site(FILES);
  const shape = ['--where', 'steps > 1', '--select', "child, try_cast('1.25' as decimal) * steps as x"];
  const output = ['-o', hdfs('out'), '--output-format', 'parquet'];
  const { status, stderr } = await own.onHadoop('self-join', hdfs('e.csv'), '--closure', ...shape, ...output);
  expect(status, stderr).toBe(0);
  expect(stderr).toContain('output: 1 row, after --where left out 3');
  expect(await library.join(`${own.cwd}/out`, [{ child: 'c' }], { on: 'child', type: 'semi' }).toArray()).toEqual([
    { child: 'c', x: 2.5 },
  ]);
  expect(own.leftovers()).toEqual([]);
});

test('a tree is written where its last job runs, with types that follow from its sums', async () => {
  const own = site(FILES);
  const options = ['--tree', '--agg', 'sum(qty) as n', '--select', 'child,n', '--output-format', 'parquet'];
  const { status, stderr } = await own.onHadoop('self-join', hdfs('e.csv'), ...options, '-o', hdfs('out'));
  expect(status, stderr).toBe(0);
  expect(await library.join(`${own.cwd}/out`, [{ child: 'b' }], { on: 'child', type: 'semi' }).toArray()).toEqual([
    { child: 'b', n: 3.5 },
  ]);
});

test("a tree's cycle is refused with its lines, and leaves nothing behind", async () => {
  const own = site(FILES);
  const { status, stderr } = await own.onHadoop('self-join', hdfs('loop.csv'), '--tree', '-o', hdfs('out'));
  expect(status).toBe(1);
  expect(stderr).toContain('The cycle is "a" (line 2) → "b" (line 3) → "a".');
  expect([own.leftovers(), own.list()]).toEqual([[], ['e.csv', 'loop.csv', 'tmp']]);
});
