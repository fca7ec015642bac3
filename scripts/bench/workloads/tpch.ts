import { lineitem, orders, partsupp } from '../data/tpch';
import { DUCKDB } from '../peers/duckdb';
import { noMoreMemoryThan } from '../targets';
import { type JoinJob, joinJob } from './join-job';
import { againstEveryPeer, MRJOIN } from './mrjoin';
import type { Workload } from './workload';

const ALL_COLUMNS: JoinJob = { ...joinJob(lineitem, orders), buildSide: 'right' };
const THREE_COLUMNS: JoinJob = {
  ...ALL_COLUMNS,
  leftColumns: ['l_orderkey', 'l_quantity'],
  rightColumns: ['o_orderdate'],
};
const COMPOSITE_KEY: JoinJob = {
  ...joinJob(lineitem, partsupp),
  leftKey: ['l_partkey', 'l_suppkey'],
  rightKey: ['ps_partkey', 'ps_suppkey'],
  buildSide: 'right',
};

/** Wide, quoted CSV from TPC-H's generator. */
export function tpchWorkloads(): Workload[] {
  const allColumns = againstEveryPeer('tpch', 'TPC-H, all columns', ALL_COLUMNS, { must: 1.5, aim: 3 });
  return [
    { ...allColumns, targets: [...allColumns.targets, noMoreMemoryThan(MRJOIN, DUCKDB.name)] },
    againstEveryPeer('tpch-select', 'TPC-H, three columns', THREE_COLUMNS, { must: 1.5, aim: 2 }),
    againstEveryPeer('tpch-composite', 'TPC-H, two-column key', COMPOSITE_KEY),
  ];
}
