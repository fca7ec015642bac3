// Ten jobs that people really do, which differ in shape, format, key and options.
import { split } from 'shlex';
import * as tables from '../data/everyday';
import type { Table } from '../data/tables';
import { duckdb } from '../peers/duckdb';
import { polars, scan } from '../peers/polars';
import { fasterThanEveryPeer } from '../targets';
import { DEFAULT_MEMORY_MIB, scanOf } from './join-job';
import { MRJOIN, mrjoin } from './mrjoin';
import type { ExpectedRows, Workload } from './workload';

/** One job, as each of the three tools is asked to do it. */
interface Job {
  id: string;
  title: string;
  inputs: [Table, Table];
  options: string;
  /** The query reads the tables as `l` and `r`. */
  sql: string;
  /** The expression reads the lazy frames `l` and `r`. */
  frame: string;
  /** How DuckDB and Polars read the left table, if it is not plain CSV or TSV. */
  left?: { scan: string; frame: string };
}

const HOLD_RIGHT = "build_side='force_right'";
const CAMPAIGN = 'utm_campaign=([^&]+)';
const dayIn = (column: string): string => `pl.col('${column}').str.to_date('%d.%m.%Y')`;

const JOBS: Job[] = [
  {
    id: 'opt-outs',
    title: 'A mailing list without those who opted out',
    inputs: [tables.contacts, tables.optOuts],
    options: '--on email=address --type anti --trim --ignore-case',
    sql: 'FROM l ANTI JOIN r ON lower(trim(email)) = lower(trim(address))',
    frame: `l.join(r, left_on=pl.col('email').str.strip_chars().str.to_lowercase(), right_on=pl.col('address').str.strip_chars().str.to_lowercase(), how='anti')`,
  },
  {
    id: 'nested-logs',
    title: 'Failed requests in nested JSON logs, with their plans',
    inputs: [tables.requests, tables.plans],
    options: `--on user.id=account --left-where 'http.status >= 400' --select 'request, http.path as path, ms, plan'`,
    sql: 'SELECT request, http.path AS path, ms, plan FROM l JOIN r ON l.user.id = account::BIGINT WHERE http.status >= 400',
    frame: `l.filter(pl.col('http').struct['status'] >= 400).join(r, left_on=pl.col('user').struct['id'], right_on=pl.col('account').cast(pl.Int64), ${HOLD_RIGHT}).select('request', pl.col('http').struct['path'], 'ms', 'plan')`,
    left: { scan: "read_ndjson('requests.jsonl')", frame: "pl.scan_ndjson('requests.jsonl')" },
  },
  {
    id: 'reconcile',
    title: 'Two ledgers side by side, on UUIDs',
    inputs: [tables.ledger, tables.settled],
    options: '--on payment --type full --coalesce --indicator side',
    sql: `SELECT payment, booked, amount, paid, fee, CASE WHEN fee IS NULL THEN 'left' WHEN booked IS NULL THEN 'right' ELSE 'both' END AS side FROM l FULL JOIN r USING (payment)`,
    frame: `l.join(r, on='payment', how='full', coalesce=True).with_columns(side=pl.when(pl.col('fee').is_null()).then(pl.lit('left')).when(pl.col('booked').is_null()).then(pl.lit('right')).otherwise(pl.lit('both')))`,
  },
  {
    id: 'exchange-rates',
    title: "A German bank's export, with the latest exchange rates",
    inputs: [tables.bookings, tables.rates],
    options: "--on Waehrung=currency --as-of Datum=day --time-format %d.%m.%Y --select 'left.*,rate'",
    sql: `SELECT l.*, rate FROM l ASOF JOIN r ON Waehrung = currency AND strptime(Datum, '%d.%m.%Y') >= strptime(day, '%d.%m.%Y')`,
    frame: `l.with_columns(on=${dayIn('Datum')}).sort('on').join_asof(r.with_columns(on=${dayIn('day')}), on='on', by_left='Waehrung', by_right='currency', check_sortedness=False).drop('on', 'day')`,
    left: {
      scan: "read_csv('bookings.csv', delim=';', all_varchar=true)",
      frame: "pl.scan_csv('bookings.csv', separator=';', infer_schema=False)",
    },
  },
  {
    id: 'survey',
    title: 'A survey of 400 questions, with weights',
    inputs: [tables.survey, tables.weights],
    options: '--on respondent=person --type left --drop q7,q200,person',
    sql: 'SELECT * EXCLUDE (q7, q200, person) FROM l LEFT JOIN r ON respondent = person',
    frame: `l.join(r, left_on='respondent', right_on='person', how='left', ${HOLD_RIGHT}).drop('q7', 'q200')`,
  },
  {
    id: 'reviews',
    title: 'Long reviews of recalled products',
    inputs: [tables.reviews, tables.recalled],
    options: `--on product=item --type semi --left-where "text ilike '%Broken%'"`,
    sql: "FROM l SEMI JOIN r ON product = item WHERE text ILIKE '%Broken%'",
    frame:
      "l.join(r, left_on='product', right_on='item', how='semi').filter(pl.col('text').str.contains('(?i)broken'))",
    // DuckDB refuses to read so many quoted line breaks on several threads.
    left: { scan: "read_csv('reviews.csv', all_varchar=true, parallel=false)", frame: scan(tables.reviews) },
  },
  {
    id: 'campaigns',
    title: 'Visitors by channel, on a key cut out of URLs',
    inputs: [tables.clicks, tables.campaigns],
    options: `--left-on "regexp_extract(url, '${CAMPAIGN}', 1)" --right-on campaign --group-by channel --select 'channel, count(*) as clicks, count(distinct visitor) as visitors'`,
    sql: `SELECT channel, count(*) AS clicks, count(DISTINCT visitor) AS visitors FROM l JOIN r ON regexp_extract(url, '${CAMPAIGN}', 1) = campaign GROUP BY channel`,
    frame: `l.join(r, left_on=pl.col('url').str.extract('${CAMPAIGN}'), right_on='campaign', ${HOLD_RIGHT}).group_by('channel').agg(clicks=pl.len(), visitors=pl.col('visitor').n_unique())`,
  },
  {
    id: 'upsert',
    title: 'A catalog with its changes applied',
    inputs: [tables.catalog, tables.priceChanges],
    options: '--on sku --update --type full',
    sql: 'SELECT sku, product, coalesce(r.price, l.price) AS price, coalesce(r.stock, l.stock) AS stock, warehouse FROM l FULL JOIN r USING (sku)',
    frame: `l.join(r, on='sku', how='full', coalesce=True, ${HOLD_RIGHT}).select('sku', 'product', pl.coalesce('price_right', 'price').alias('price'), pl.coalesce('stock_right', 'stock').alias('stock'), 'warehouse')`,
  },
  {
    id: 'daily-files',
    title: 'Hot readings in a year of gzipped files',
    inputs: [tables.readings, tables.stations],
    options: "--on station=code --left-where 'celsius > 30' --drop code",
    sql: 'SELECT * EXCLUDE code FROM l JOIN r ON station = code WHERE celsius::DOUBLE > 30',
    frame: `l.filter(pl.col('celsius').cast(pl.Float64) > 30).join(r, left_on='station', right_on='code', ${HOLD_RIGHT})`,
    left: {
      scan: scanOf({ ...tables.readings, file: 'readings/*.csv.gz' }),
      frame: scan({ ...tables.readings, file: 'readings/*.csv.gz' }),
    },
  },
  {
    id: 'variants',
    title: 'Genetic variants, on a key of four columns',
    inputs: [tables.calls, tables.knownVariants],
    options: '--on chrom,pos,ref,alt --type left --coalesce',
    sql: 'FROM l LEFT JOIN r USING (chrom, pos, ref, alt)',
    frame: "l.join(r, on=['chrom', 'pos', 'ref', 'alt'], how='left')",
  },
];

export const everydayWorkloads = (): Workload[] => JOBS.map(workloadOf);

function workloadOf({ id, title, inputs, options, sql, frame, left }: Job): Workload {
  const query = `WITH l AS (FROM ${left?.scan ?? scanOf(inputs[0])}), r AS (FROM ${scanOf(inputs[1])}) ${sql}`;
  const rows: ExpectedRows = { query, format: 'csv', hasHeader: true };
  const work = [`l = ${left?.frame ?? scan(inputs[0])}`, `r = ${scan(inputs[1])}`, `result = ${frame}`];
  return {
    id,
    title,
    contenders: [
      mrjoin('join', inputs, split(options), rows),
      duckdb(rows, inputs, DEFAULT_MEMORY_MIB),
      polars(work, rows, inputs, DEFAULT_MEMORY_MIB),
    ],
    targets: [fasterThanEveryPeer(MRJOIN, { must: 1, aim: 2 })],
  };
}
