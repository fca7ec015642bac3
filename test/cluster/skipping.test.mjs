// Skipped folders and row groups, and the bare mapper's expressions, on real HDFS and YARN.
import { describe, expect, test } from 'vitest';
import { written } from '../formats/parquet/support.mjs';
import { lines } from '../support/library.mjs';
import { byHand, expectSame, place } from './cluster.mjs';

describe.concurrent('on YARN', () => {
  test('folders and row groups that a condition rules out get no task', async () => {
    const part = written({ id: Array.from({ length: 9000 }, (_, id) => id) }, { rowGroupSize: 1000 });
    const site = await place({
      'facts/day=1/a.parquet': part,
      'facts/day=2/a.parquet': part,
      'facts/day=3/a.parquet': 'not Parquet',
      'names.csv': `id,name\n${lines(50, (n) => `${n * 100},n${n}`)}`,
    });
    const job = (at) => [
      'join',
      at('facts'),
      at('names.csv'),
      '--on',
      'id',
      '--output-format',
      'csv',
      '--where',
      'day = 2 and left.id between 4000 and 4999',
    ];
    const tasks = ['--strategy', 'repartition', '--reducers', '1'];
    const hadoop = await site.onHadoop(...job(site.hdfs), ...tasks);
    expectSame(hadoop, await site.locally(...job(String)));
    expect(hadoop.stderr).toContain('ruled out 2 of 3 files and 8 of 9 row groups');
    expect(hadoop.stdout.split('\n')).toHaveLength(12);
  });

  test('the bare mapper takes expressions between double quotes', async () => {
    const site = await place({ l: 'US.MS\t5\nUS.TX\t1\nDE.BY\t7\n', r: 'US\tUnited States\nDE\tGermany\n' });
    const expressions = `--left-on "split_part(#1, '.', 1)" --left-where "#2 > 2" --right-where "#2 like '% %'"`;
    const job = await byHand(site, {
      inputs: ['l', 'r'],
      mapper: `mrjoin-map --left l --right r ${expressions}`,
      reducer: 'mrjoin-reduce',
      settings: ['mapreduce.job.maps=1'],
    });
    expect(job.rows, job.stderr).toBe('US.MS\t5\tUS\tUnited States\n');
  });
});
