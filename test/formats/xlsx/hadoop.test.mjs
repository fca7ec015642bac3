import { expect, test } from 'vitest';
import { expectSameJob, hdfs, site } from '../../runners/hadoop/site.mjs';
import { workbook } from './workbooks.mjs';

const files = () => ({
  'l.xlsx': workbook({ A: [['Title'], ['id', 'v'], [1, 1.5], [2, null]] }),
  'r.csv': 'id,w\n1,x\n3,y\n',
});

test('a workbook on Hadoop gives the rows that it gives here', async () => {
  const options = ['--on', 'id', '--type', 'full', '--output-format', 'jsonl'];
  const { stdout } = await expectSameJob(site(files()), ['join', 'l.xlsx', 'r.csv'], options, [
    '--strategy',
    'repartition',
  ]);
  expect(stdout).toContain('{"id":1,"v":1.5,"id_right":"1","w":"x"}\n');
});

test.each([['out.xlsx'], ['out', '--output-format', 'XLSX']])(
  "a job's folder of parts can't be a workbook: %s",
  async (name, ...options) => {
    const { status, stderr } = await site(files()).mrjoin('join', 'l.xlsx', 'r.csv', '-o', hdfs(name), ...options);
    expect([status, stderr]).toEqual([2, expect.stringContaining('a workbook is one file')]);
  },
);
