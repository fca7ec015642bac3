import { expect, test } from 'vitest';
import { lines } from '../../support/library.mjs';
import { expectSameJob, site } from './site.mjs';

/** Each part is large enough to be split, and the last is `id,n` and `1,z` as the zstd command wrote them. */
const FILES = {
  't/dt=12%3A30/part-0.csv': `id,n\n${lines(400, (n) => `${n},a${n}`)}`,
  't/dt=__HIVE_DEFAULT_PARTITION__/part-0.csv': `m,id\n${lines(400, (n) => `b${n},${n}`)}`,
  't/dt=a b/part-0.csv.zst': Buffer.from('28b52ffd045849000069642c6e0a312c7a0a6b6b0299', 'hex'),
  'r.csv': 'id,w\n1,x\n399,y\n',
};

test.each(['broadcast', 'repartition'])(
  'partitions, other columns and .zst in split files, under %s',
  async (strategy) => {
    const hadoopOptions = ['--strategy', strategy, '-D', 'mapreduce.input.fileinputformat.split.maxsize=2000'];
    const { stdout } = await expectSameJob(
      site(FILES),
      ['join', 't', 'r.csv'],
      ['--on', 'id', '--union-by-name'],
      hadoopOptions,
    );
    expect(stdout.split('\n')).toEqual(
      expect.arrayContaining(['id,n,m,dt,id_right,w', '399,a399,,12:30,399,y', '399,,b399,,399,y', '1,z,,a b,1,x']),
    );
  },
);
