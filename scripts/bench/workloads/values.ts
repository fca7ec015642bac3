// Joins that read their keys as values, or whose keys repeat, from CSV to CSV. The peers are told each column's type.
import type { Random } from '../data/random';
import { MILLION } from '../data/tables';
import { city, personName, title } from '../data/text';
import { type TypedTable, typedTable } from '../data/typed-table';
import { duckdb } from '../peers/duckdb';
import { polars } from '../peers/polars';
import { type Bounds, fasterThanEveryPeer } from '../targets';
import { DEFAULT_MEMORY_MIB } from './join-job';
import { MRJOIN, mrjoin } from './mrjoin';
import type { ExpectedRows, Workload } from './workload';

const TEXT = 'VARCHAR';
const STATES = ['trial', 'active', 'overdue', 'paused', 'closed'];
const NEW_YEAR = Date.UTC(2024, 0, 1);

const amountOf = (random: Random): string => (random.below(50_000) / 100).toFixed(2);

/** Ten visits in eleven belong to one of the 500,000 accounts. */
const visits = typedTable(
  'visits.csv',
  { account: TEXT, visit: TEXT, page: TEXT },
  2 * MILLION,
  (random, id, count) => `${1 + random.below(count * 0.275)},${id},${title(random)}`,
);

/** Each account has ten changes. No two have the same time, as engines break such ties in their own ways. */
const changes = typedTable(
  'changes.csv',
  { account_id: TEXT, changed: 'TIMESTAMP', state: TEXT },
  5 * MILLION,
  (random, id, count) => {
    const time = new Date(NEW_YEAR + 6000 * id).toISOString().slice(0, 19).replace('T', ' ');
    return `${1 + (id % Math.ceil(count / 10))},${time},${random.pick(STATES)}`;
  },
);

/** Each account has ten payments, and its number is padded with zeros, so it matches a visit's only as a number. */
const payments = typedTable(
  'payments.csv',
  { account_id: 'BIGINT', amount: TEXT },
  5 * MILLION,
  (random, id, count) => `${String(1 + (id % Math.ceil(count / 10))).padStart(7, '0')},${amountOf(random)}`,
);

/** Every letter here has one lower-case and one upper-case form, so the peers' `lower` equals full case folding. */
const SURNAMES =
  `Иванова Кузнецов Соколова Шевченко Фёдоров Ковальчук Müller García Dvořák Lefèvre Åström Wałęsa`.split(' ');

const loginOf = (number: number): string => `${SURNAMES[number % SURNAMES.length]}-${number}`;

const members = typedTable(
  'members.csv',
  { login: TEXT, town: TEXT },
  MILLION / 2,
  (random, id) => `${loginOf(id)},${city(random)}`,
);

const logins = typedTable('logins.csv', { typed: TEXT, session: TEXT }, 4 * MILLION, (random, id, count) => {
  const login = loginOf(random.below((1.1 * count) / 8));
  return `${random.pick([login, login.toLowerCase(), login.toUpperCase()])},${id}`;
});

const buyers = typedTable(
  'buyers.csv',
  { id: 'BIGINT', name: TEXT, town: TEXT },
  MILLION,
  (random, id) => `${1 + id},${personName(random)},${city(random)}`,
);

const purchases = typedTable(
  'purchases.csv',
  { buyer: 'BIGINT', purchase: TEXT, amount: TEXT },
  5 * MILLION,
  (random, id, count) => `${1 + random.below(count / 5)},${id},${amountOf(random)}`,
);

/** Each of 50,000 topics has 20 rows in each table. The rows are short, so the cost of making a pair shows. */
const byTopic = (file: string, topic: string, item: string): TypedTable =>
  typedTable(
    file,
    { [topic]: TEXT, [item]: TEXT },
    MILLION,
    (random, id) => `${1 + Math.floor(id / 20)},${item[0]}${random.below(MILLION)}`,
  );

const articles = byTopic('articles.csv', 'topic', 'article');
const readers = byTopic('readers.csv', 'interest', 'reader');

/** One join, as each of the three tools is asked to do it. */
export interface Job {
  id: string;
  title: string;
  tables: [TypedTable, TypedTable];
  options: string[];
  /** The query reads the tables as `l` and `r`. */
  sql: string;
  /** The expression reads the lazy frames `l` and `r`. */
  frame: string;
  sortedAs?: ExpectedRows['sortedAs'];
  bounds: Bounds;
}

const HOLD_RIGHT = "coalesce=False, build_side='force_right'";

const JOBS: Job[] = [
  {
    id: 'keep-latest',
    title: 'The latest row of each key',
    tables: [visits, changes],
    options: ['--on', 'account=account_id', '--right-keep', 'max:changed'],
    sql: `FROM l JOIN (SELECT account_id, max(changed) AS changed, arg_max(state, changed) AS state FROM r GROUP BY account_id) ON account = account_id`,
    frame: `l.join(r.group_by('account_id').agg(pl.col('changed').max(), pl.col('state').max_by('changed')), left_on='account', right_on='account_id', ${HOLD_RIGHT})`,
    bounds: { must: 1.2, aim: 2 },
  },
  {
    id: 'ignore-case',
    title: 'Cyrillic and accented keys, in any case',
    tables: [logins, members],
    options: ['--on', 'typed=login', '--ignore-case'],
    sql: 'FROM l JOIN r ON lower(typed) = lower(login)',
    frame: `l.join(r, left_on=pl.col('typed').str.to_lowercase(), right_on=pl.col('login').str.to_lowercase(), ${HOLD_RIGHT})`,
    bounds: { must: 1, aim: 2 },
  },
  {
    id: 'numeric-sorted',
    title: 'Sorted by a numeric key',
    tables: [purchases, buyers],
    options: ['--on', 'buyer=id', '--numeric', '--sorted'],
    sql: 'FROM l JOIN r ON buyer = id ORDER BY buyer',
    frame: `l.join(r, left_on='buyer', right_on='id', ${HOLD_RIGHT}).sort('buyer')`,
    sortedAs: 'number',
    bounds: { must: 1.2, aim: 2 },
  },
  {
    id: 'numeric-semi',
    title: 'Semi join on a numeric key',
    tables: [visits, payments],
    options: ['--on', 'account=account_id', '--numeric', '--type', 'semi'],
    sql: 'FROM l SEMI JOIN r ON account::BIGINT = account_id',
    frame: "l.join(r, left_on=pl.col('account').cast(pl.Int64), right_on='account_id', how='semi')",
    bounds: { must: 1, aim: 2 },
  },
  {
    id: 'many-to-many',
    title: 'Many to many',
    tables: [articles, readers],
    options: ['--on', 'topic=interest'],
    sql: 'FROM l JOIN r ON topic = interest',
    frame: `l.join(r, left_on='topic', right_on='interest', ${HOLD_RIGHT})`,
    bounds: { must: 1.5, aim: 3 },
  },
];

export const valueWorkloads = (): Workload[] => JOBS.map(workloadOf);

export function workloadOf({ id, title, tables, options, sql, frame, sortedAs, bounds }: Job): Workload {
  const [left, right] = tables;
  const query = `WITH l AS (FROM ${left.scan}), r AS (FROM ${right.scan}) ${sql}`;
  const rows: ExpectedRows = { query, format: 'csv', hasHeader: true, sortedAs };
  const work = [`l = ${left.frame}`, `r = ${right.frame}`, `result = ${frame}`];
  return {
    id,
    title,
    contenders: [
      mrjoin('join', tables, options, rows),
      duckdb(rows, tables, DEFAULT_MEMORY_MIB),
      polars(work, rows, tables, DEFAULT_MEMORY_MIB),
    ],
    targets: [fasterThanEveryPeer(MRJOIN, bounds)],
  };
}
