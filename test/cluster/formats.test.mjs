// Chains, typed formats and ordered joins, each once on real HDFS and YARN.

import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { CHANGED_TABLE } from '../formats/logs/delta-tables.mjs';
import { expectSame as expectSameTable, save } from '../formats/parquet/support.mjs';
import { lines } from '../support/library.mjs';
import { DIST, folderWith, run } from '../support/shell.mjs';
import { counters, countersOf, expectSame, jobsNamed, place } from './cluster.mjs';

const named = (name) => ['-D', `mapreduce.job.name=${name}`];

describe.concurrent('on YARN', () => {
  const STAR = {
    'sales.csv': `sale,shop,item\n${lines(30_000, (n) => `${n},s${n % 7},i${n % 9000}`)}`,
    'shops.csv': `shop,city\n${lines(6, (n) => `s${n},"c,${n}"`)}`,
    'items.csv': `item,title\n${lines(8000, (n) => `i${n + 2000},${'t'.repeat(200)}${n}`)}`,
  };
  const chain = (at) => [
    ...['join', at('sales.csv'), '--type', 'left'],
    ...['--with', at('shops.csv'), '--on', 'shop', '--with', at('items.csv'), '--on', 'item', '--type', 'full'],
  ];

  /** Gives each job's number of reducers. */
  async function expectSameChain(...options) {
    const site = await place(STAR);
    const name = `chain-${site.folder.slice(-8)}`;
    const job = await site.onHadoop(...chain(site.hdfs), '-o', site.hdfs('out'), ...named(name), ...options);
    expectSame({ ...job, bytes: Buffer.from(await site.cat('out')) }, await site.locally(...chain(String)));
    const jobs = await Promise.all((await jobsNamed(name)).map(countersOf));
    return jobs.map((own) => own.reduces);
  }

  test('a chain of lookups is one map-only job', async () => {
    expect(await expectSameChain()).toEqual([0]);
  });

  test('a step of a chain that does not fit is shuffled', async () => {
    expect(await expectSameChain('--memory', '1m', '--reducers', '2')).toEqual([0, 2]);
  });

  /** The quotes have a long gap and repeat their times, and the splits differ in size, so tasks are not in file order. */
  test.each([
    ['map-only', []],
    ['cut by ranges of time', ['--strategy', 'repartition', '--reducers', '2', '--memory', '1k']],
  ])('an as-of join, %s', async (_, plan) => {
    const site = await place({
      'trades.csv': `id,t\n${lines(900, (n) => `${n},${n % 50 ? (n * 7) % 1000 : ''}`)}`,
      'quotes.csv': `name,t\n${lines(700, (n) => `q${n},${50 + (n % 40) + (n % 3 ? 0 : 800)}`)}`,
    });
    const [tables, options] = [
      ['trades.csv', 'quotes.csv'],
      ['--as-of', 't', '--type', 'full'],
    ];
    const splits = ['-D', 'mapreduce.input.fileinputformat.split.maxsize=4500'];
    expectSame(
      await site.onHadoop('join', ...tables.map(site.hdfs), ...options, ...plan, ...splits),
      await site.locally('join', ...tables, ...options),
    );
  });

  test.each([
    ['map-only', []],
    ['cut by ranges', ['--strategy', 'repartition', '--reducers', '2', '--memory', '4k']],
  ])('overlaps of compressed JSON Lines and CSV, %s', async (_, plan) => {
    const local = folderWith({
      'l.jsonl': lines(900, (n) =>
        JSON.stringify({ chrom: `c${n % 3}`, from: 7 * n, to: 7 * n + (n % 100 ? 9 : 2000) }),
      ),
    });
    await run(`${DIST}/mrjoin`, 'join l.jsonl l.jsonl --on from --type semi -o l.jsonl.zst'.split(' '), { cwd: local });
    const site = await place({
      'l.jsonl.zst': readFileSync(join(local, 'l.jsonl.zst')),
      'r.csv': `chrom,from,to\n${lines(700, (n) => `c${n % 4},${11 * n},${11 * n + (n % 150 ? 4 : 3000)}`)}`,
    });
    const tables = ['l.jsonl.zst', 'r.csv'];
    const options = ['--on', 'chrom', '--overlaps', 'from,to', '--type', 'full'];
    expectSame(
      await site.onHadoop('join', ...tables.map(site.hdfs), ...options, ...plan),
      await site.locally('join', ...tables, ...options),
    );
  });

  test('Parquet in dated folders is split by row group, and the result is parts that DuckDB reads', async () => {
    const local = folderWith();
    const rows = `SELECT i % 3 AS id, (i / 8)::DECIMAL(12, 3) AS price, if(i % 5 = 0, NULL, md5(i::VARCHAR)) AS note
      FROM range(40000) t(i)`;
    await save(rows, join(local, 'l.parquet'), ', ROW_GROUP_SIZE 8192');
    const site = await place({
      'l/dt=2024-01-01/0.parquet': readFileSync(join(local, 'l.parquet')),
      'r.jsonl': '{"id":1,"name":"ann"}\n{"id":-1,"name":null}\n',
    });
    const name = `parquet-${site.folder.slice(-8)}`;
    const job = await site.onHadoop(
      ...['join', site.hdfs('l'), site.hdfs('r.jsonl'), '--on', 'id', '--type', 'full', '-o', site.hdfs('out.parquet')],
      ...['-D', 'mapreduce.job.maps=2', ...named(name)],
    );
    expect(job.status, job.stderr).toBe(0);
    expect((await counters(name)).maps).toBe(2);
    const parts = ['part-00000.parquet', 'part-00001.parquet', 'part-z.parquet'];
    expect(await site.list('out.parquet')).toEqual(['_SUCCESS', ...parts]);

    writeFileSync(
      join(local, 'out.tar'),
      (await site.sh('hadoop fs -get "$PWD/out.parquet" && tar -c out.parquet')).bytes,
    );
    await run('tar', ['-xf', 'out.tar'], { cwd: local });
    await expectSameTable(
      `FROM '${local}/out.parquet/*.parquet'`,
      `FROM (SELECT *, '2024-01-01' AS dt FROM (${rows}))
        FULL JOIN (VALUES (1::BIGINT, 'ann'), (-1, NULL)) r(id_right, name) ON id = id_right`,
    );
  });

  test('a damaged row group fails the job at once, though its task is waited on for requests', async () => {
    const path = join(folderWith(), 'l.parquet');
    await save('SELECT i AS id, md5(i::VARCHAR) AS note FROM range(40000) t(i)', path, ', ROW_GROUP_SIZE 8192');
    const bytes = readFileSync(path);
    const site = await place({
      'l.parquet': bytes.fill(0xff, bytes.length >> 1, (3 * bytes.length) >> 2),
      'r.csv': 'id\n1\n',
    });
    const job = await site.onHadoop('join', site.hdfs('l.parquet'), site.hdfs('r.csv'), '--on', 'id');
    expect(job).toMatchObject({
      status: 1,
      stdout: '',
      stderr: expect.stringMatching(/^mrjoin: \S+l\.parquet.*damaged/),
    });
  });
});

test.concurrent.each([
  ['t', 'broadcast'],
  ['t/xy/*.parquet', 'repartition'],
])('the Delta Lake table %s is read by its log, under %s', async (path, strategy) => {
  const site = await place({ ...CHANGED_TABLE, 'r.csv': 'id,w\n1,a\n2,b\n3,c\n4,d\n9,e\n' });
  expectSame(
    await site.onHadoop('join', site.hdfs(path), site.hdfs('r.csv'), '--on', 'id', '--strategy', strategy),
    await site.locally('join', path, 'r.csv', '--on', 'id'),
  );
});
