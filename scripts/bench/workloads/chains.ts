// One large table and its lookups, each on a key of its own.
import { airlines, airports, flights, planes } from '../data/flights';
import type { Table } from '../data/tables';
import { lineitem, orders, tpchTable } from '../data/tpch';
import { clickhouse, scan as clickhouseScan } from '../peers/clickhouse';
import { duckdb } from '../peers/duckdb';
import { polars, scan as polarsScan } from '../peers/polars';
import { literal } from '../peers/python';
import { type Bounds, fasterThanEveryPeer, MEMORY_ALLOWANCE_MIB, memoryWithin } from '../targets';
import { DEFAULT_MEMORY_MIB, scanOf } from './join-job';
import { MRJOIN, mrjoin } from './mrjoin';
import type { Contender, ExpectedRows, Workload } from './workload';

interface Lookup {
  table: Table;
  /** Its name in every tool, which a column whose name is taken gets after its own. */
  alias: string;
  /** A column of the result so far, and one of this table. */
  on: [string, string];
}

interface Chain {
  first: Table;
  type: 'inner' | 'left';
  lookups: Lookup[];
  /** Without it, every column. */
  select?: string[];
}

const customer = tpchTable(
  'customer',
  'c_custkey c_name c_address c_nationkey c_phone c_acctbal c_mktsegment c_comment',
);
const nation = tpchTable('nation', 'n_nationkey n_name n_regionkey n_comment');

const TPCH: Chain = {
  first: lineitem,
  type: 'inner',
  lookups: [
    { table: orders, alias: 'orders', on: ['l_orderkey', 'o_orderkey'] },
    { table: customer, alias: 'customer', on: ['o_custkey', 'c_custkey'] },
    { table: nation, alias: 'nation', on: ['c_nationkey', 'n_nationkey'] },
  ],
  select: ['l_orderkey', 'l_quantity', 'l_extendedprice', 'o_orderdate', 'c_name', 'n_name'],
};

const FLIGHTS: Chain = {
  first: flights,
  type: 'left',
  lookups: [
    { table: airlines, alias: 'airline', on: ['carrier', 'carrier'] },
    { table: planes, alias: 'plane', on: ['tailnum', 'tailnum'] },
    { table: airports, alias: 'start', on: ['origin', 'faa'] },
    { table: airports, alias: 'goal', on: ['dest', 'faa'] },
  ],
};

export const chainWorkloads = (): Workload[] => [
  workloadOf('chain-tpch', 'TPC-H, a chain of four tables', TPCH, { must: 1.5, aim: 2 }),
  workloadOf('chain-flights', 'Flights with four lookups', FLIGHTS, { must: 1.5, aim: 3 }),
  longChain(),
];

/** No two of these lookups fit in the memory together, so the peak shows whether each is freed before the next. */
function longChain(): Workload {
  const memoryMib = 128;
  const on: Lookup['on'] = ['l_orderkey', 'o_orderkey'];
  const lookups = Array.from({ length: 8 }, (_, step) => ({ table: orders, alias: `orders${step}`, on }));
  const chain: Chain = { first: lineitem, type: 'left', lookups, select: ['l_orderkey', 'l_quantity'] };
  return {
    id: 'chain-long',
    title: 'Eight lookups, in 128 MB',
    contenders: [mrjoinChain(chain, ['--memory', `${memoryMib}m`])],
    targets: [memoryWithin([MRJOIN], memoryMib + MEMORY_ALLOWANCE_MIB)],
  };
}

const inputsOf = ({ first, lookups }: Chain): Table[] => [first, ...new Set(lookups.map(({ table }) => table))];

const rowsOf = (chain: Chain): ExpectedRows => ({ query: inSql(chain, scanOf), format: 'csv', hasHeader: true });

function mrjoinChain(chain: Chain, more: string[] = []): Contender {
  const { first, type, lookups, select } = chain;
  const options = [
    ...(type === 'inner' ? [] : ['--type', type]),
    ...lookups.flatMap(({ table, alias, on }) => ['--with', table.file, '--as', alias, '--on', on.join('=')]),
    ...(select ? ['--select', select.join()] : []),
    ...more,
  ];
  return { ...mrjoin('join', [first], options, rowsOf(chain)), inputs: inputsOf(chain) };
}

function workloadOf(id: string, title: string, chain: Chain, bounds: Bounds): Workload {
  const { first, type, lookups, select } = chain;
  const inputs = inputsOf(chain);
  const rows = rowsOf(chain);
  const joins = lookups.map(({ table, alias, on: [left, right] }) => {
    const keys = `left_on='${left}', right_on='${right}', how='${type}', suffix='_${alias}'`;
    return `.join(${polarsScan(table)}, ${keys}, coalesce=False, build_side='force_right')`;
  });
  const frame = `result = ${polarsScan(first)}${joins.join('')}${select ? `.select(${literal(select)})` : ''}`;
  const contenders = [
    mrjoinChain(chain),
    duckdb(rows, inputs, DEFAULT_MEMORY_MIB),
    polars([frame], rows, inputs, DEFAULT_MEMORY_MIB),
    clickhouse([], inSql(chain, clickhouseScan), rows, inputs, DEFAULT_MEMORY_MIB),
  ];
  return { id, title, contenders, targets: [fasterThanEveryPeer(MRJOIN, bounds)] };
}

function inSql({ first, type, lookups, select }: Chain, scan: (table: Table) => string): string {
  const sources = new Map(first.columns.map((name) => [name, `facts.${name}`]));
  const joins = lookups.map(({ table, alias, on: [left, right] }) => {
    for (const name of table.columns) sources.set(sources.has(name) ? `${name}_${alias}` : name, `${alias}.${name}`);
    return `${type.toUpperCase()} JOIN ${scan(table)} AS ${alias} ON ${sources.get(left)} = ${alias}.${right}`;
  });
  const columns = (select ?? [...sources.keys()]).map((name) => `${sources.get(name)} AS ${name}`);
  return `SELECT ${columns.join(', ')} FROM ${scan(first)} AS facts ${joins.join(' ')}`;
}
