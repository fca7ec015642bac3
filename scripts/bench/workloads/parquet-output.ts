// Writing Parquet: how fast CSV becomes Parquet, and how large the files are beside DuckDB's.
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { flights, planes } from '../data/flights';
import type { Table } from '../data/tables';
import { lineitem, orders } from '../data/tpch';
import { DUCKDB, duckdb } from '../peers/duckdb';
import { polarsJoin } from '../peers/polars';
import { fasterThanEveryPeer, sizeAgainst } from '../targets';
import { type JoinJob, joinedRows, joinJob } from './join-job';
import { MRJOIN, mrjoinJoin } from './mrjoin';
import type { Workload } from './workload';

const SIZE = sizeAgainst(MRJOIN, DUCKDB.name, { must: 1.1 });

/** Every tool reads the columns as text, and writes them as strings with snappy. */
function toParquet(id: string, title: string, csvJob: JoinJob, targets: Workload['targets']): Workload {
  const job: JoinJob = { ...csvJob, buildSide: 'right', outputFormat: 'parquet' };
  const peers = [duckdb(joinedRows(job), [job.left, job.right], job.memoryMib), polarsJoin(job)];
  return { id, title, contenders: [mrjoinJoin(job), ...peers], targets };
}

/** Joins the real flights and planes of nycflights13, which have the same size at every scale. */
function realFlights(data: string): Workload {
  const source = (name: string): string => join(data, 'nycflights13', name);
  const left: Table = {
    ...flights,
    file: 'real-flights.csv',
    write: (path) => writeFileSync(path, gunzipSync(readFileSync(source('flights.csv.gz')))),
  };
  const right: Table = {
    ...planes,
    file: 'real-planes.csv',
    write: (path) => copyFileSync(source('planes.csv'), path),
  };
  const rightColumns = planes.columns.filter((name) => !flights.columns.includes(name));
  const leftColumns = flights.columns.filter((name) => !planes.columns.includes(name));
  const job = { ...joinJob(left, right), leftKey: ['tailnum'], leftColumns, rightColumns };
  return toParquet('real-parquet', "New York's flights of 2013 and their planes, CSV to Parquet", job, [SIZE]);
}

export function parquetOutputWorkloads(): Workload[] {
  const speed = fasterThanEveryPeer(MRJOIN, { must: 1.5, aim: 2 });
  const tpch = toParquet('csv-parquet', 'TPC-H, CSV to Parquet', joinJob(lineitem, orders), [speed, SIZE]);
  const data = process.env.MRJOIN_DATA;
  return data ? [tpch, realFlights(data)] : [tpch];
}
