// Joins under --one-to-one: bank transfers settle invoices, and no row is used twice.
import { MILLION } from '../data/tables';
import { type TypedTable, typedTable } from '../data/typed-table';
import { duckdb } from '../peers/duckdb';
import { POLARS } from '../peers/polars';
import { timedPython } from '../peers/python';
import { fasterThanEveryPeer, timeAgainst } from '../targets';
import { DEFAULT_MEMORY_MIB, THREADS } from './join-job';
import { MRJOIN, mrjoin } from './mrjoin';
import type { ExpectedRows, Workload } from './workload';

const ROWS_PER_CUSTOMER = 10;
const DAYS = 365;

/** A row's first column is its place in the file, so that the peers need not read the file in order to know it. */
function ledger(name: string, count: number): TypedTable {
  const types = { [name]: 'BIGINT', customer: 'VARCHAR', day: 'VARCHAR', amount: 'VARCHAR' } as const;
  let made = 0;
  return typedTable(`${name}s.csv`, types, count, (random, _, rows) => {
    const customer = random.below(Math.ceil((rows * 3 * MILLION) / count / ROWS_PER_CUSTOMER));
    const day = new Date(Date.UTC(2024, 0, 1 + random.below(DAYS))).toISOString().slice(0, 10);
    return [made++ % rows, `C${customer}`, day, (1 + random.below(99_999) / 100).toFixed(2)].join();
  });
}

const transfers = ledger('transfer', 3 * MILLION);
const invoices = ledger('invoice', 2.5 * MILLION);
const inputs = [transfers, invoices];

const COLUMNS =
  'transfer, l.customer, l.day, l.amount, invoice, r.customer AS customer_right, r.day AS day_right, r.amount AS amount_right';

const rowsOf = (from: string): ExpectedRows => ({
  query: `SELECT ${COLUMNS} FROM ${from}`,
  format: 'csv',
  hasHeader: true,
});

function asOfADate(): Workload {
  // Looking back, the closest pairs are those of matching brackets, where an invoice opens and a transfer closes. So a
  // transfer takes the invoice that came last at its own depth.
  const events =
    `SELECT customer, day, 1 AS step, -invoice AS place FROM ${invoices.scan} UNION ALL ` +
    `SELECT customer, day, -1, transfer FROM ${transfers.scan}`;
  const inOrder = 'ORDER BY day, step DESC, place';
  const depths = `SELECT *, sum(step) OVER (PARTITION BY customer ${inOrder}) + (step < 0)::INT AS depth FROM (${events})`;
  const pairs = `SELECT place, -lag(place) OVER (PARTITION BY customer, depth ${inOrder}) AS partner FROM (${depths}) QUALIFY step < 0`;
  const paired = rowsOf(
    `(${pairs}) JOIN ${transfers.scan} l ON transfer = place JOIN ${invoices.scan} r ON invoice = partner`,
  );
  const latest = `(SELECT * FROM ${invoices.scan} QUALIFY invoice = max(invoice) OVER (PARTITION BY customer, day))`;
  const reused = rowsOf(`${transfers.scan} l ASOF JOIN ${latest} r ON l.customer = r.customer AND l.day >= r.day`);

  const options = ['--on', 'customer', '--as-of', 'day'];
  const without = { ...mrjoin('join', inputs, options, reused), name: 'without --one-to-one' };
  return {
    id: 'one-to-one-as-of',
    title: 'One to one, as of a date',
    contenders: [mrjoin('join', inputs, [...options, '--one-to-one'], paired), without],
    targets: [timeAgainst(MRJOIN, without.name, { must: 2 })],
  };
}

function onEqualKeys(): Workload {
  const numbered = ({ scan, columns }: TypedTable): string =>
    `(SELECT *, row_number() OVER (PARTITION BY customer ORDER BY ${columns[0]}) AS turn FROM ${scan})`;
  const rows = rowsOf(`${numbered(transfers)} l JOIN ${numbered(invoices)} r USING (customer, turn)`);
  const inTurn = ({ frame }: TypedTable): string =>
    `${frame}.with_columns(turn=pl.int_range(pl.len()).over('customer'))`;
  const setUp = ['import os', `os.environ.update(POLARS_MAX_THREADS='${THREADS}')`, 'import polars as pl'];
  const work = [
    `result = ${inTurn(transfers)}.join(${inTurn(invoices)}, on=['customer', 'turn'], coalesce=False)`,
    "result.drop('turn', 'turn_right').sink_csv('out.csv', maintain_order=False)",
  ];
  return {
    id: 'one-to-one',
    title: 'One to one, on equal keys',
    contenders: [
      mrjoin('join', inputs, ['--on', 'customer', '--one-to-one'], rows),
      duckdb(rows, inputs, 4 * DEFAULT_MEMORY_MIB),
      { name: POLARS.name, peer: POLARS, inputs, ...timedPython(setUp, work), output: { file: 'out.csv', rows } },
    ],
    targets: [fasterThanEveryPeer(MRJOIN, { must: 1, aim: 2 })],
  };
}

export const oneToOneWorkloads = (): Workload[] => [onEqualKeys(), asOfADate()];
