// A sheet of 225,000 orders with a small lookup table: once read from a workbook, and once written as one.
import { rmSync } from 'node:fs';
import { Random } from '../data/random';
import { csvTable, scaled, type Table } from '../data/tables';
import { csvPersonName, csvTitle } from '../data/text';
import { FASTEXCEL, JETXL, RUSTPY, runPolars, timedWithPolars } from '../peers/excel';
import { fasterThanEveryPeer } from '../targets';
import { joinedRows, joinJob, THREADS } from './join-job';
import { MRJOIN, mrjoinJoin } from './mrjoin';
import type { Contender, Peer, Workload } from './workload';

const [ORDERS, CUSTOMERS] = [225_000, 15_000];
const PRIORITIES = ['1-URGENT', '2-HIGH', '3-MEDIUM', '4-NOT SPECIFIED', '5-LOW'];
const ORDER_COLUMNS = ['customer', 'order_id', 'status', 'total', 'placed', 'priority', 'clerk', 'items', 'note'];

const customers = csvTable('sheet-customers.csv', ['id', 'name'], function* (scale) {
  const random = new Random(31);
  for (let id = 1; id <= scaled(CUSTOMERS, scale); id++) yield `${id},${csvPersonName(random)}`;
});

const orders = csvTable('sheet-orders.csv', ORDER_COLUMNS, function* (scale) {
  const random = new Random(32);
  for (let id = 1; id <= scaled(ORDERS, scale); id++) {
    yield [
      1 + random.below(scaled(CUSTOMERS, scale)),
      id,
      random.pick(['F', 'O', 'P']),
      // No total ends in 0, so that every tool spells it the same way.
      `${random.below(400_000)}.${random.below(10)}${1 + random.below(9)}`,
      new Date(Date.UTC(2018, 0, 1 + random.below(2400))).toISOString().slice(0, 10),
      random.pick(PRIORITIES),
      `Clerk#${String(random.below(1000)).padStart(9, '0')}`,
      1 + random.below(7),
      csvTitle(random),
    ].join();
  }
});

/** XlsxWriter stores the orders as Excel does, with shared strings and with dates as numbers. */
const ordersWorkbook: Table = {
  ...orders,
  file: 'sheet-orders.xlsx',
  plain: orders,
  write(path, scale) {
    orders.write(`${path}.csv`, scale);
    runPolars(`pl.read_csv('${path}.csv', try_parse_dates=True).write_excel(open('${path}', 'wb'))`);
    rmSync(`${path}.csv`);
  },
};

const WITH_CUSTOMERS = `.join(pl.scan_csv('${customers.file}'), left_on='customer', right_on='id', coalesce=False)`;

function reading(): Workload {
  const job = joinJob(ordersWorkbook, customers);
  const ours = mrjoinJoin(job);
  const work = [`pl.read_excel('${ordersWorkbook.file}').lazy()${WITH_CUSTOMERS}.sink_csv('out.csv')`];
  const polars = { ...ours, name: FASTEXCEL.name, peer: FASTEXCEL, ...timedWithPolars(THREADS, 'fastexcel', work) };
  return {
    id: 'xlsx-in',
    title: 'A workbook with a CSV lookup',
    contenders: [ours, polars],
    targets: [fasterThanEveryPeer(MRJOIN, { must: 0.8, aim: 1.5 })],
  };
}

function writing(): Workload {
  const job = joinJob(orders, customers);
  const toCsv = mrjoinJoin(job, ['--infer-types']);
  const output = { file: 'out.xlsx', rows: joinedRows(job) };
  const ours = { ...toCsv, argv: toCsv.argv.with(-1, output.file) as Contender['argv'], output };
  const writer = (peer: Peer, module: string, write: string): Contender => {
    const joined = `result = pl.scan_csv('${orders.file}', try_parse_dates=True)${WITH_CUSTOMERS}.collect()`;
    return { ...ours, name: peer.name, peer, ...timedWithPolars(THREADS, `pyarrow, ${module}`, [joined, write]) };
  };
  return {
    id: 'xlsx-out',
    title: 'CSV with a lookup, to a workbook',
    contenders: [
      ours,
      writer(JETXL, 'jetxl', `jetxl.write_sheet_arrow(result.rechunk().to_arrow(), '${output.file}')`),
      writer(RUSTPY, 'rustpy_xlsxwriter', `rustpy_xlsxwriter.FastExcel('${output.file}').sheet('S', result).save()`),
    ],
    targets: [fasterThanEveryPeer(MRJOIN, { must: 1, aim: 2 })],
  };
}

export const workbookWorkloads = (): Workload[] => [reading(), writing()];
