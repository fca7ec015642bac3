// One day out of a year of partition folders, picked by a condition, against naming that day's folder.
import { mkdirSync, rmSync } from 'node:fs';
import { runSql } from '../check/sql';
import type { Table } from '../data/tables';
import { asParquet, lineitem, tpchTable } from '../data/tpch';
import { timeAgainst } from '../targets';
import { scanOf } from './join-job';
import { mrjoin } from './mrjoin';
import type { ExpectedRows, Workload } from './workload';

const DAY = '2025-07-01';
const COLUMNS = 'l_orderkey,l_quantity,l_shipmode,s_name';

const supplier = tpchTable('supplier', 's_suppkey s_name s_address s_nationkey s_phone s_acctbal s_comment');

/** The table has TPC-H's line items, spread evenly over the days of a year. */
function byDay(format: 'csv' | 'parquet'): Table {
  const write: Table['write'] = (path, scale) => {
    const source = `${path}.parquet`;
    asParquet(lineitem).write(source, scale);
    mkdirSync(path);
    const rows = `SELECT *, DATE '2025-01-01' + (l_orderkey % 365)::INT AS day FROM read_parquet('${source}') ORDER BY day`;
    runSql(`SET threads = 1; COPY (${rows}) TO '${path}' (FORMAT ${format}, PARTITION_BY day)`);
    rmSync(source);
  };
  return { ...lineitem, file: `days-of-${format}`, format, write };
}

function oneDay(format: 'csv' | 'parquet', title: string): Workload {
  const year = byDay(format);
  const folder = `${year.file}/day=${DAY}`;
  const lines = scanOf({ ...year, file: `${folder}/*` }).replace(/\)$/, ', hive_partitioning=false)');
  const query = `SELECT ${COLUMNS} FROM ${lines} JOIN ${scanOf(supplier)} ON l_suppkey::VARCHAR = s_suppkey`;
  const rows: ExpectedRows = { query, format: 'csv', hasHeader: true };
  const options = ['--on', 'l_suppkey=s_suppkey', '--select', COLUMNS];
  const filtered = mrjoin('join', [year, supplier], [...options, '--left-where', `day = '${DAY}'`], rows);
  const named = mrjoin('join', [{ ...year, file: folder }, supplier], options, rows);
  const contenders = [
    { ...filtered, name: '--left-where' },
    { ...named, name: "the day's folder", inputs: filtered.inputs },
  ];
  return {
    id: `one-day-${format}`,
    title: `One day out of 365 partitions, ${title}`,
    contenders,
    targets: [timeAgainst(contenders[0].name, contenders[1].name, { must: 1.5 })],
    runsFactor: 3,
  };
}

export const skippingWorkloads = (): Workload[] => [oneDay('csv', 'CSV'), oneDay('parquet', 'Parquet')];
