import { rmSync } from 'node:fs';
import { runSql } from '../check/sql';
import type { Table } from '../data/tables';
import { asParquet, lineitem, orders } from '../data/tpch';
import { duckdb } from '../peers/duckdb';
import { polarsJoin } from '../peers/polars';
import { tenTimes } from './driver';
import { type JoinJob, joinedRows, joinJob } from './join-job';
import { againstEveryPeer, mrjoinJoin } from './mrjoin';
import type { Workload } from './workload';

/** A table that DuckDB makes from another. `copy` is given the other table in SQL, and the new one's path. */
function derived(source: Table, file: string, copy: (rows: string, path: string) => string): Table {
  const write: Table['write'] = (path, scale) => {
    const original = `${path}.parquet`;
    source.write(original, scale);
    runSql(copy(`read_parquet('${original}')`, path));
    rmSync(original);
  };
  return { ...source, file, write };
}

const mostOrders = derived(
  asParquet(orders),
  'most-orders.parquet',
  (rows, path) => `COPY (FROM ${rows} WHERE hash(o_orderkey) % 10 > 0) TO '${path}' (FORMAT parquet)`,
);

const linesByMonth = derived(
  asParquet(lineitem),
  'months-of-lineitem',
  (rows, path) =>
    `COPY (SELECT *, strftime(l_shipdate, '%Y-%m') AS month FROM ${rows}) TO '${path}' (FORMAT parquet, PARTITION_BY month)`,
);

const ALL_COLUMNS: JoinJob = { ...joinJob(asParquet(lineitem), asParquet(orders)), buildSide: 'right' };
const THREE_COLUMNS: JoinJob = {
  ...ALL_COLUMNS,
  leftColumns: ['l_orderkey', 'l_quantity'],
  rightColumns: ['o_orderdate'],
};

function fromFolder(): Workload {
  const job = { ...THREE_COLUMNS, left: linesByMonth };
  const title = 'TPC-H, Parquet to Parquet, three columns of 84 partitions';
  return {
    ...againstEveryPeer('parquet-folder', title, job, { must: 0.7, aim: 1.5 }),
    contenders: [mrjoinJoin(job), duckdb(joinedRows(job), [job.left, job.right], job.memoryMib), polarsJoin(job)],
  };
}

export function parquetWorkloads(): Workload[] {
  const withGaps = { ...ALL_COLUMNS, right: mostOrders };
  const toCsv: JoinJob = { ...ALL_COLUMNS, outputFormat: 'csv' };
  const threeColumns = 'TPC-H, Parquet to Parquet, three columns';
  return [
    againstEveryPeer('parquet', 'TPC-H, Parquet to Parquet', ALL_COLUMNS, { must: 1.5, aim: 3 }),
    againstEveryPeer('parquet-gaps', 'TPC-H, Parquet to Parquet, a tenth unmatched', withGaps),
    againstEveryPeer('parquet-select', threeColumns, THREE_COLUMNS, { must: 0.7, aim: 1.5 }),
    fromFolder(),
    againstEveryPeer('parquet-csv', 'TPC-H, Parquet to CSV', toCsv, { must: 0.7, aim: 1.5 }),
    tenTimes('ten-times-parquet', 'Ten times the rows, Parquet to Parquet', { ...ALL_COLUMNS, memoryMib: 256 }),
  ];
}
