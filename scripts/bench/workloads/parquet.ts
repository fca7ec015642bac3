import { asParquet, lineitem, orders } from '../data/tpch';
import { tenTimes } from './driver';
import { type JoinJob, joinJob } from './join-job';
import { againstEveryPeer } from './mrjoin';
import type { Workload } from './workload';

const ALL_COLUMNS: JoinJob = { ...joinJob(asParquet(lineitem), asParquet(orders)), buildSide: 'right' };
const TO_CSV: JoinJob = { ...ALL_COLUMNS, outputFormat: 'csv' };
const THREE_COLUMNS: JoinJob = {
  ...ALL_COLUMNS,
  leftColumns: ['l_orderkey', 'l_quantity'],
  rightColumns: ['o_orderdate'],
};

export function parquetWorkloads(): Workload[] {
  return [
    againstEveryPeer('parquet-csv', 'TPC-H, Parquet to CSV', TO_CSV, { must: 0.7, aim: 1.5 }),
    againstEveryPeer('parquet-select', 'TPC-H, Parquet to Parquet, three columns', THREE_COLUMNS, {
      must: 0.33,
      aim: 1,
    }),
    tenTimes('ten-times-parquet', 'Ten times the rows, Parquet to Parquet', { ...ALL_COLUMNS, memoryMib: 256 }),
  ];
}
