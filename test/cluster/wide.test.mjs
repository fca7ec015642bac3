// Many tables, several columns of --right-keep and inferred types, on real HDFS and YARN.
import { describe, expect, test } from 'vitest';
import { lines } from '../support/library.mjs';
import { expectSame, place } from './cluster.mjs';

describe.concurrent('on YARN', () => {
  test('thirty tables are shuffled into one matrix, and their ties are counted', async () => {
    const rowsOf = (sample) => lines(200, (n) => `g${(n * sample) % 97},${n % 3},${n % 2}`);
    const names = Array.from({ length: 30 }, (_, sample) => `s${sample}.csv`);
    const site = await place(
      Object.fromEntries(names.map((name, sample) => [name, `gene,at,seq\n${rowsOf(sample + 1)}`])),
    );
    const options = ['--type', 'full', '--coalesce', '--prefix-tables', '--fill', '0', '--right-keep', 'max:at,seq'];
    expectSame(
      await site.onHadoop('join', ...names.map(site.hdfs), ...options, '--strategy', 'repartition', '--reducers', '2'),
      await site.locally('join', ...names, ...options),
    );
  });

  test("every part of a result has the types that all tasks' cells call for", async () => {
    const site = await place({
      'l.csv': `id,code,price\n${lines(4000, (n) => `${n},${n === 3990 ? '007' : n},${n}.50`)}`,
      'r.csv': 'id,day\n1,2024-01-31\n',
    });
    const job = await site.onHadoop(
      ...['join', site.hdfs('l.csv'), site.hdfs('r.csv'), '--on', 'id', '--type', 'left', '--coalesce'],
      ...['--infer-types', '-o', site.hdfs('out.jsonl'), '-D', 'mapreduce.input.fileinputformat.split.maxsize=45000'],
    );
    expect(job.status, job.stderr).toBe(0);
    const rows = (await site.cat('out.jsonl')).trimEnd().split('\n');
    expect(rows).toHaveLength(4000);
    expect(rows).toContain('{"id":1,"code":"1","price":1.50,"day":"2024-01-31"}');
    expect(rows).toContain('{"id":3990,"code":"007","price":3990.50,"day":null}');
  });
});
