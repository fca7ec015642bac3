// The two plainest jobs on large CSV tables of short rows: a lookup, and an anti join. The peers are told that the keys
// are integers, which is their fastest way to read and to hash them.
import { MILLION } from '../data/tables';
import { city, email, title } from '../data/text';
import { type TypedTable, typedTable } from '../data/typed-table';
import { duckdb } from '../peers/duckdb';
import { polars } from '../peers/polars';
import { fasterThanEveryPeer } from '../targets';
import { DEFAULT_MEMORY_MIB } from './join-job';
import { MRJOIN, mrjoin } from './mrjoin';
import type { ExpectedRows, Workload } from './workload';

const TEXT = 'VARCHAR';
const SALES_PER_PRODUCT = 1000;

const products = typedTable(
  'products.csv',
  { id: 'BIGINT', name: TEXT, origin: TEXT },
  (10 * MILLION) / SALES_PER_PRODUCT,
  (random, id) => `${id},${title(random).split(' ', 2).join(' ')},${city(random)}`,
);

const sales = typedTable(
  'sales.csv',
  { sale: TEXT, product: 'BIGINT', quantity: TEXT, price: TEXT },
  10 * MILLION,
  (random, id, count) =>
    [id, random.below(count / SALES_PER_PRODUCT), 1 + random.below(20), (random.below(50_000) / 100).toFixed(2)].join(),
);

const subscribers = typedTable(
  'subscribers.csv',
  { id: 'BIGINT', email: TEXT },
  10 * MILLION,
  (random, id) => `${id},${email(random)}`,
);

/**
 * Nine subscribers in ten have one renewal, and the other renewals are those of unknown subscribers. The prime factor
 * shuffles the numbers again, so that the two tables are in different orders.
 */
const renewals = typedTable(
  'renewals.csv',
  { subscriber: 'BIGINT', months: TEXT },
  10 * MILLION,
  (random, id, count) => `${((id * 7919) % count) + Math.floor(count / 10)},${1 + random.below(24)}`,
);

interface Job {
  id: string;
  title: string;
  tables: [TypedTable, TypedTable];
  options: string[];
  /** The query and the frame call the tables `l` and `r`. */
  sql: string;
  frame: string;
}

const JOBS: Job[] = [
  {
    id: 'lookup',
    title: 'Short rows and a small lookup table',
    tables: [sales, products],
    options: ['--on', 'product=id'],
    sql: 'FROM l JOIN r ON product = id',
    frame: "l.join(r, left_on='product', right_on='id', coalesce=False, build_side='force_right')",
  },
  {
    id: 'anti',
    title: 'Anti join of two large tables',
    tables: [subscribers, renewals],
    options: ['--on', 'id=subscriber', '--type', 'anti'],
    sql: 'FROM l ANTI JOIN r ON id = subscriber',
    frame: "l.join(r, left_on='id', right_on='subscriber', how='anti')",
  },
];

export const plainWorkloads = (): Workload[] => JOBS.map(workloadOf);

function workloadOf({ id, title, tables, options, sql, frame }: Job): Workload {
  const [left, right] = tables;
  const query = `WITH l AS (FROM ${left.scan}), r AS (FROM ${right.scan}) ${sql}`;
  const rows: ExpectedRows = { query, format: 'csv', hasHeader: true };
  const work = [`l = ${left.frame}`, `r = ${right.frame}`, `result = ${frame}`];
  return {
    id,
    title,
    contenders: [
      mrjoin('join', tables, options, rows),
      duckdb(rows, tables, DEFAULT_MEMORY_MIB),
      polars(work, rows, tables, DEFAULT_MEMORY_MIB),
    ],
    targets: [fasterThanEveryPeer(MRJOIN, { must: 2, aim: 3 })],
  };
}
