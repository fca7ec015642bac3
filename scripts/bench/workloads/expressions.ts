// TPC-H's lineitem and orders, joined with conditions, with computed keys, and with computed columns.
import type { Table } from '../data/tables';
import { lineitem, orders } from '../data/tpch';
import { clickhouse, scan as clickhouseScan } from '../peers/clickhouse';
import { duckdb } from '../peers/duckdb';
import { polars, scan as polarsScan } from '../peers/polars';
import { fasterThanEveryPeer } from '../targets';
import { DEFAULT_MEMORY_MIB, scanOf } from './join-job';
import { MRJOIN, mrjoin } from './mrjoin';
import type { ExpectedRows, Workload } from './workload';

const inputs = [lineitem, orders];

interface Job {
  id: string;
  title: string;
  options: string[];
  /** The peers read these columns of lineitem as decimals. They compare dates as text, which is their quickest way. */
  decimals: string[];
  /** Takes the two tables, and the name of the function that splits a text. */
  sql: (lines: string, orders: string, splitPart: (column: string, sign: string, part: number) => string) => string;
  frame: (lines: string, orders: string) => string;
}

function workloadOf({ id, title, options, decimals, sql, frame }: Job): Workload {
  const retyped = (scan: (table: Table) => string, from: string, to: string): [string, string] => [
    decimals.reduce((text, name) => text.replace(name + from, name + to), scan(lineitem)),
    scan(orders),
  ];
  const query = sql(
    ...retyped(scanOf, ": 'VARCHAR'", ": 'DECIMAL(12, 2)'"),
    (column, sign, part) => `split_part(${column}, '${sign}', ${part})`,
  );
  const rows: ExpectedRows = { query, format: 'csv', hasHeader: true };
  const inClickhouse = sql(
    ...retyped(clickhouseScan, ' String', ' Decimal(18, 2)'),
    (column, sign, part) => `splitByChar('${sign}', ${column})[${part}]`,
  );
  const types = decimals.map((name) => `'${name}': pl.Decimal(18, 2)`).join(', ');
  const lines = polarsScan(lineitem).replace('pl.String)', `pl.String) | {${types}}`);
  return {
    id,
    title,
    contenders: [
      mrjoin('join', inputs, options, rows),
      duckdb(rows, inputs, DEFAULT_MEMORY_MIB),
      polars([`result = ${frame(lines, polarsScan(orders))}`], rows, inputs, DEFAULT_MEMORY_MIB),
      clickhouse(['SET output_format_decimal_trailing_zeros=1'], inClickhouse, rows, inputs, DEFAULT_MEMORY_MIB),
    ],
    targets: [fasterThanEveryPeer(MRJOIN, { must: 1.2, aim: 2 })],
  };
}

const ON_ORDER = ['--on', 'l_orderkey=o_orderkey'];
const joinedOn = (left: string, right: string): string =>
  `left_on=${left}, right_on=${right}, build_side='force_right'`;
const ON_ORDER_IN_POLARS = joinedOn("'l_orderkey'", "'o_orderkey'");

const OF_LINES = "l_shipdate >= '1994-01-01' and l_shipmode in ('MAIL', 'SHIP', 'AIR') and l_discount >= 0.03";
const OF_ORDERS = "o_orderdate < '1997-01-01' and o_orderpriority in ('1-URGENT', '2-HIGH')";
const FILTERED_COLUMNS = ['l_orderkey', 'l_extendedprice', 'l_shipmode', 'o_orderdate', 'o_orderpriority'];

const CONDITIONS: Job = {
  id: 'where',
  title: 'TPC-H, a condition on each table',
  options: [...ON_ORDER, '--left-where', OF_LINES, '--right-where', OF_ORDERS, '--select', FILTERED_COLUMNS.join()],
  decimals: ['l_discount'],
  sql: (lines, orders) =>
    `SELECT ${FILTERED_COLUMNS.join(', ')} FROM (SELECT * FROM ${lines} WHERE ${OF_LINES}) l ` +
    `JOIN (SELECT * FROM ${orders} WHERE ${OF_ORDERS}) o ON l_orderkey = o_orderkey`,
  frame: (lines, orders) =>
    `${lines}.filter(pl.sql_expr("${OF_LINES}")).join(${orders}.filter(pl.sql_expr("${OF_ORDERS}")), ${ON_ORDER_IN_POLARS})` +
    `.select(${JSON.stringify(FILTERED_COLUMNS)})`,
};

/** A line meets its order if it was shipped in the year of the order. */
const COMPUTED_KEYS: Job = {
  id: 'computed-key',
  title: 'TPC-H, a key computed on both sides',
  options: [
    '--on',
    "l_orderkey || '/' || substr(l_shipdate, 1, 4)=lower(trim(o_orderkey)) || '/' || split_part(o_orderdate, '-', 1)",
    '--select',
    'l_orderkey,l_quantity,o_custkey',
  ],
  decimals: [],
  sql: (lines, orders, splitPart) =>
    `SELECT l_orderkey, l_quantity, o_custkey FROM ${lines} l JOIN ${orders} o ON ` +
    `l_orderkey || '/' || substr(l_shipdate, 1, 4) = lower(trim(o_orderkey)) || '/' || ${splitPart('o_orderdate', '-', 1)}`,
  frame(lines, orders) {
    const left = "pl.col('l_orderkey') + '/' + pl.col('l_shipdate').str.slice(0, 4)";
    const year = "pl.col('o_orderdate').str.split_exact('-', 0).struct[0]";
    const right = `pl.col('o_orderkey').str.strip_chars(' ').str.to_lowercase() + '/' + ${year}`;
    return `${lines}.join(${orders}, ${joinedOn(left, right)}).select('l_orderkey', 'l_quantity', 'o_custkey')`;
  },
};

const REVENUE = 'l_orderkey, o_orderdate, l_extendedprice * (1 - l_discount) as revenue';

const COMPUTED_COLUMN: Job = {
  id: 'computed-column',
  title: 'TPC-H, a computed column',
  options: [...ON_ORDER, '--select', REVENUE],
  decimals: ['l_extendedprice', 'l_discount'],
  sql: (lines, orders) => `SELECT ${REVENUE} FROM ${lines} l JOIN ${orders} o ON l_orderkey = o_orderkey`,
  // A product in Polars has the larger of the two scales, and not their sum.
  frame: (lines, orders) =>
    `${lines}.join(${orders}, ${ON_ORDER_IN_POLARS}).select('l_orderkey', 'o_orderdate', ` +
    "revenue=pl.col('l_extendedprice').cast(pl.Decimal(18, 4)) * (1 - pl.col('l_discount')))",
};

export const expressionWorkloads = (): Workload[] => [CONDITIONS, COMPUTED_KEYS, COMPUTED_COLUMN].map(workloadOf);
