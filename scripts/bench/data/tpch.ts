import { execFileSync } from 'node:child_process';
import { mkdtempSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { isOnPath } from '../run/programs';
import type { Format, Table } from './tables';

const GENERATOR = 'tpchgen-cli';

export const lineitem = tpchTable(
  'lineitem',
  `l_orderkey l_partkey l_suppkey l_linenumber l_quantity l_extendedprice l_discount l_tax l_returnflag l_linestatus
  l_shipdate l_commitdate l_receiptdate l_shipinstruct l_shipmode l_comment`,
);
export const orders = tpchTable(
  'orders',
  'o_orderkey o_custkey o_orderstatus o_totalprice o_orderdate o_orderpriority o_clerk o_shippriority o_comment',
);
export const partsupp = tpchTable('partsupp', 'ps_partkey ps_suppkey ps_availqty ps_supplycost ps_comment');

export function tpchTable(name: string, columns: string): Table {
  const write: Table['write'] = (path, scale) => generate(name, 'csv', path, scale);
  return { file: `${name}.csv`, format: 'csv', columns: columns.split(/\s+/), hasHeader: true, write };
}

/** As the generator writes it: typed, with snappy and dictionaries. */
export function asParquet(table: Table): Table {
  const name = table.file.replace('.csv', '');
  const write: Table['write'] = (path, scale) => generate(name, 'parquet', path, scale);
  return { ...table, file: `${name}.parquet`, format: 'parquet', write };
}

function generate(name: string, format: Format, path: string, scale: number): void {
  if (!isOnPath(GENERATOR)) throw new Error(`TPC-H's tables need ${GENERATOR}. Run scripts/bench/install-peers.`);
  // The generator chooses the file's name, so it gets a folder of its own.
  const folder = mkdtempSync(`${path}-`);
  try {
    execFileSync(GENERATOR, [
      format,
      '--quiet',
      '--scale-factor',
      `${scale}`,
      '--tables',
      name,
      '--output-dir',
      folder,
    ]);
    renameSync(join(folder, `${name}.${format}`), path);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
