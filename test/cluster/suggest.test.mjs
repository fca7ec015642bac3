import { expect, test } from 'vitest';
import { place } from './cluster.mjs';

test('suggest reads a folder of text and a Parquet file in HDFS', async () => {
  const own = await place({
    'flights/part-0.csv': 'year,craft\n2013,N14\n2013,N24\n',
    'flights/part-1.csv': 'year,craft\n2013,N61\n2013,N14\n',
    'planes.csv': 'tail,year\nN14,2013\nN24,2013\nN61,1999\nN80,2004\n',
  });
  const toParquet = 'mrjoin join planes.csv planes.csv --on tail --type semi -o planes.parquet -q';
  const line = `${toParquet} && hadoop fs -put planes.parquet "$2" && mrjoin suggest "$1" "$2"`;
  const { stdout, stderr } = await own.sh(line, own.hdfs('flights'), own.hdfs('planes.parquet'));
  expect(stdout.split('\n')[1], stderr).toBe('craft,tail,,100%,75%,m:1');
});
