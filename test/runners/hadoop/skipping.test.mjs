import { expect, test } from 'vitest';
import { planSplits } from '../../../src/runners/hadoop/splits.ts';
import { CHANGED_TABLE } from '../../formats/logs/delta-tables.mjs';
import { written } from '../../formats/parquet/support.mjs';
import { expectSameJob, linesOf, site } from './site.mjs';

const FILES = {
  ...CHANGED_TABLE,
  'days/n=1/a.csv': 'id\n1\n',
  'days/n=2/a.csv': 'id\n2\n',
  'days/n=3/a.csv': 'other\n"',
  'groups.parquet': written({ id: [1, 2, 3, 4, 5, 6] }, { rowGroupSize: 2 }),
  'r.csv': 'id,w\n1,a\n2,b\n3,c\n4,d\n',
};

test.each([
  ['days', 'n = 2', 'repartition', ['2,b']],
  ['days', 'n = 9', 'broadcast', []],
  ['days', 'n = 9', 'repartition', []],
  ['groups.parquet', 'id between 3 and 4', 'repartition', ['3,c', '4,d']],
  ['t', "day > '2024-01-01'", 'broadcast', ['3,c']],
])('%s where %s is skipped as it is locally, under %s', async (path, condition, strategy, rows) => {
  const options = ['--on', 'id', '--left-where', condition, '--select', 'left.id,w'];
  const { stdout, stderr } = await expectSameJob(site(FILES), ['join', path, 'r.csv'], options, [
    '--strategy',
    strategy,
  ]);
  expect(linesOf(stdout)).toEqual(['', 'id,w', ...rows].sort());
  expect(stderr).toContain('the condition ruled out');
});

test('splits share the row groups that are read, and skipped ones make none', () => {
  const keptGroups = [100, 700, 800, 900].map((start) => ({ start, end: start + 100 }));
  const input = { label: { name: 'f', keptGroups }, file: { path: 'f', size: 10_000 }, format: { name: 'parquet' } };
  const splits = planSplits([input], 400);
  expect(splits.map((ranges) => ranges.map(({ start, end }) => [start, end]))).toEqual([[[0, 800]], [[800, 10_000]]]);
});
