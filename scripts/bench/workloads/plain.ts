// The two plainest jobs on large CSV tables of short rows: a lookup, and an anti join. The peers compare the keys as
// text, as mrjoin does. The anti join is timed a second time with peers that are told to read them as integers.
import { MILLION } from '../data/tables';
import { city, email, title } from '../data/text';
import { typedTable } from '../data/typed-table';
import { type Job, workloadOf } from './values';
import type { Workload } from './workload';

const TEXT = 'VARCHAR';
type KeyType = typeof TEXT | 'BIGINT';

const SALES_PER_PRODUCT = 1000;

const products = typedTable(
  'products.csv',
  { id: TEXT, name: TEXT, origin: TEXT },
  (10 * MILLION) / SALES_PER_PRODUCT,
  (random, id) => `${id},${title(random).split(' ', 2).join(' ')},${city(random)}`,
);

const sales = typedTable(
  'sales.csv',
  { sale: TEXT, product: TEXT, quantity: TEXT, price: TEXT },
  10 * MILLION,
  (random, id, count) =>
    [id, random.below(count / SALES_PER_PRODUCT), 1 + random.below(20), (random.below(50_000) / 100).toFixed(2)].join(),
);

const subscribers = (key: KeyType) =>
  typedTable('subscribers.csv', { id: key, email: TEXT }, 10 * MILLION, (random, id) => `${id},${email(random)}`);

/**
 * Nine subscribers in ten have one renewal, and the other renewals are those of unknown subscribers. The prime factor
 * shuffles the numbers again, so that the two tables are in different orders.
 */
const renewals = (key: KeyType) =>
  typedTable(
    'renewals.csv',
    { subscriber: key, months: TEXT },
    10 * MILLION,
    (random, id, count) => `${((id * 7919) % count) + Math.floor(count / 10)},${1 + random.below(24)}`,
  );

const antiJoin = (key: KeyType): Omit<Job, 'id' | 'title' | 'bounds'> => ({
  tables: [subscribers(key), renewals(key)],
  options: ['--on', 'id=subscriber', '--type', 'anti'],
  sql: 'FROM l ANTI JOIN r ON id = subscriber',
  frame: "l.join(r, left_on='id', right_on='subscriber', how='anti')",
});

const JOBS: Job[] = [
  {
    id: 'lookup',
    title: 'Short rows and a small lookup table',
    tables: [sales, products],
    options: ['--on', 'product=id'],
    sql: 'FROM l JOIN r ON product = id',
    frame: "l.join(r, left_on='product', right_on='id', coalesce=False, build_side='force_right')",
    bounds: { must: 2, aim: 3 },
  },
  { ...antiJoin(TEXT), id: 'anti', title: 'Anti join of two large tables', bounds: { must: 2, aim: 3 } },
  {
    ...antiJoin('BIGINT'),
    id: 'anti-integers',
    title: 'Anti join, with integer keys for the peers',
    bounds: { must: 1, aim: 2 },
  },
];

export const plainWorkloads = (): Workload[] => JOBS.map(workloadOf);
