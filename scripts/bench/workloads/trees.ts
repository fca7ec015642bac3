// --tree on an org chart in which each person's manager is chosen at random among those who were hired earlier.
import { Random } from '../data/random';
import { csvTable, MILLION, scaled } from '../data/tables';
import { DUCKDB, duckdb } from '../peers/duckdb';
import { fasterThan } from '../targets';
import { DEFAULT_MEMORY_MIB } from './join-job';
import { MRJOIN, mrjoin } from './mrjoin';
import type { ExpectedRows, Workload } from './workload';

const staff = csvTable('org-chart.csv', ['id', 'manager', 'pay'], function* (scale) {
  const random = new Random(11);
  const count = scaled(4 * MILLION, scale);
  const ids = random.shuffledIds(count);
  for (const place of random.shuffledIds(count)) {
    const manager = place === 1 ? '' : `E${ids[random.below(place - 1)]}`;
    yield `E${ids[place - 1]},${manager},${random.below(1000)}`;
  }
});

// The second recursion sums the names of each level as it climbs, which is far quicker than grouping every ancestor.
const POSITIONS: ExpectedRows = {
  query: [
    `WITH RECURSIVE staff AS MATERIALIZED (FROM read_csv('${staff.file}', header=true, all_varchar=true)),`,
    'down AS (SELECT *, id AS root, 0 AS depth, id AS path FROM staff WHERE manager IS NULL UNION ALL',
    "SELECT s.*, root, depth + 1, path || '/' || s.id FROM down JOIN staff s ON s.manager = down.id),",
    'up(id, below) AS (SELECT manager, count(*) FROM staff GROUP BY manager UNION ALL',
    'SELECT manager, sum(below)::BIGINT FROM up JOIN staff USING (id) GROUP BY manager)',
    'SELECT down.*, coalesce(below, 0) AS descendants',
    'FROM down LEFT JOIN (SELECT id, sum(below) AS below FROM up GROUP BY id) USING (id)',
  ].join(' '),
  format: 'csv',
  hasHeader: true,
};

export const treeWorkloads = (): Workload[] => [
  {
    id: 'tree',
    title: 'Tree with paths and descendants',
    contenders: [
      mrjoin('self-join', [staff], ['--tree', '--child', 'id', '--parent', 'manager'], POSITIONS),
      duckdb(POSITIONS, [staff], 4 * DEFAULT_MEMORY_MIB),
    ],
    targets: [fasterThan(MRJOIN, DUCKDB.name, { must: 1, aim: 2 })],
  },
];
