// Joins with aggregates. Every peer is told the types of the keys and the prices, which is its fastest way to read them,
// and adds exact decimals as mrjoin does.
import type { Table } from '../data/tables';
import { lineitem, orders } from '../data/tpch';
import { clickhouse } from '../peers/clickhouse';
import { duckdb } from '../peers/duckdb';
import { polars } from '../peers/polars';
import { type Bounds, fasterThan, fasterThanEveryPeer } from '../targets';
import { type Cluster, contendersOn, SPARK } from './hadoop-contenders';
import { DEFAULT_MEMORY_MIB, type JoinJob } from './join-job';
import { MRJOIN, mrjoin } from './mrjoin';
import type { ExpectedRows, Workload } from './workload';

/** What a tool calls a key, a price and any other cell. */
type TypeNames = [key: string, price: string, text: string];

const typesOf = ({ columns }: Table, [key, price, text]: TypeNames): [column: string, type: string][] =>
  columns.map((name) => [name, /orderkey/.test(name) ? key : /extendedprice|discount/.test(name) ? price : text]);

function inDuckdb(table: Table): string {
  const columns = typesOf(table, ['BIGINT', 'DECIMAL(12, 2)', 'VARCHAR']).map(([name, type]) => `${name}: '${type}'`);
  return `read_csv('${table.file}', header=true, delim=',', quote='"', escape='"', columns={${columns.join(', ')}})`;
}

function inClickhouse(table: Table): string {
  const columns = typesOf(table, ['Int64', 'Decimal(12, 2)', 'String']).map((column) => column.join(' '));
  return `file('${table.file}', CSVWithNames, '${columns.join(', ')}')`;
}

function inPolars(table: Table): string {
  const columns = typesOf(table, ['Int64', 'Decimal(12, 2)', 'String']).map(([name, type]) => `'${name}': pl.${type}`);
  return `pl.scan_csv('${table.file}', schema={${columns.join(', ')}})`;
}

interface AggregateJob {
  inputs: [Table, Table];
  options: string[];
  /** Makes the query, from a function that gives a table as the tool reads it. */
  sql(read: (table: Table) => string): string;
  polars: string;
}

const LINES_OF_EACH_ORDER: AggregateJob = {
  inputs: [orders, lineitem],
  options: ['--on', 'o_orderkey=l_orderkey', '--agg', 'count(*) as lines, sum(l_extendedprice) as total'],
  sql(read) {
    const sums = `SELECT l_orderkey, count(*) AS lines, sum(l_extendedprice) AS total FROM ${read(lineitem)} GROUP BY l_orderkey`;
    return `SELECT ${orders.columns.join(', ')}, lines, total FROM ${read(orders)} o JOIN (${sums}) l ON o_orderkey = l_orderkey`;
  },
  polars: [
    `${inPolars(orders)}.join(`,
    `${inPolars(lineitem)}.group_by('l_orderkey').agg(lines=pl.len(), total=pl.col('l_extendedprice').sum()),`,
    "left_on='o_orderkey', right_on='l_orderkey', build_side='force_right')",
  ].join(' '),
};

const REVENUE = 'o_orderpriority, sum(l_extendedprice * (1 - l_discount)) as revenue';

const BY_PRIORITY = ['--group-by', 'o_orderpriority', '--select', REVENUE];

const REVENUE_BY_PRIORITY: AggregateJob = {
  inputs: [lineitem, orders],
  options: ['--on', 'l_orderkey=o_orderkey', ...BY_PRIORITY],
  sql: (read) =>
    `SELECT ${REVENUE} FROM ${read(lineitem)} l JOIN ${read(orders)} r ON l_orderkey = o_orderkey GROUP BY o_orderpriority`,
  // Polars rounds a product to the larger scale of its factors, so one of them is widened first.
  polars: [
    `${inPolars(lineitem)}.join(${inPolars(orders)}, left_on='l_orderkey', right_on='o_orderkey', build_side='force_right')`,
    ".group_by('o_orderpriority')",
    ".agg(revenue=(pl.col('l_extendedprice').cast(pl.Decimal(38, 4)) * (1 - pl.col('l_discount'))).sum())",
  ].join(''),
};

function workloadOf(id: string, title: string, job: AggregateJob, bounds: Bounds): Workload {
  const { inputs, options } = job;
  const rows: ExpectedRows = { query: job.sql(inDuckdb), format: 'csv', hasHeader: true };
  const withScales = ['SET output_format_decimal_trailing_zeros=1'];
  return {
    id,
    title,
    contenders: [
      mrjoin('join', inputs, options, rows),
      duckdb(rows, inputs, DEFAULT_MEMORY_MIB),
      polars([`result = ${job.polars}`], rows, inputs, DEFAULT_MEMORY_MIB),
      clickhouse(withScales, job.sql(inClickhouse), rows, inputs, DEFAULT_MEMORY_MIB),
    ],
    targets: [fasterThanEveryPeer(MRJOIN, bounds)],
  };
}

export const aggregateWorkloads = (): Workload[] => [
  workloadOf('agg', 'TPC-H, each order with the count and sum of its lines', LINES_OF_EACH_ORDER, {
    must: 1.2,
    aim: 2,
  }),
  workloadOf('group-by', "TPC-H, revenue by the orders' priority", REVENUE_BY_PRIORITY, { must: 1, aim: 2 }),
];

/** `job` joins lineitem and orders. Spark reads every column as text, so its query has casts. */
export function revenueOnHadoop(cluster: Cluster, job: JoinJob): Workload {
  const { sql } = REVENUE_BY_PRIORITY;
  const { mrjoin: ours, spark } = contendersOn(cluster, job, {
    options: BY_PRIORITY,
    sparkQuery: sql(() => '').replace(/l_extendedprice|l_discount/g, 'CAST($& AS DECIMAL(12, 2))'),
    checkedQuery: sql((table) => inDuckdb(table === lineitem ? job.left : job.right)),
  });
  const targets = [fasterThan(MRJOIN, SPARK.name, { must: 2, aim: 3 })];
  return { id: 'group-by', title: "TPC-H, revenue by the orders' priority", contenders: [ours, spark], targets };
}
