// Every file that the sweep's commands may name. Most hold the same orders, in another format, codec or dialect.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { deflateSync, gzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { encode } from 'iconv-lite';
import { compressBlock, compressBound } from 'lz4js';
import { compress } from 'snappyjs';
import { runSql } from '../check/sql';
import { writeAvro } from '../data/avro';
import type { DataCache } from '../data/cache';
import type { Table } from '../data/tables';
import { writeLines } from '../data/write-lines';
import { REPOSITORY } from '../run/programs';
import { changed, currencies, customers, edges, keyedBy, orders, type Rows, type Shape, SPELLINGS } from './rows';

/** Makes a file. `pathOf` makes and finds another of the sweep's files, from which this one is derived. */
type Maker = (path: string, shape: Shape, scale: number, pathOf: (file: string) => string) => void;
type Spell = (row: string[]) => string;

const HADOOP_BLOCK_BYTES = 2 ** 18;

const inQuotes = (cell: string): string => `"${cell.replaceAll('"', '""')}"`;
const separatedBy =
  (sign: string, needsQuotes: RegExp): Spell =>
  (row) =>
    row.map((cell) => (needsQuotes.test(cell) ? inQuotes(cell) : cell)).join(sign);
const csv = separatedBy(',', /[,"\n]/);
const tsv: Spell = (row) => row.join('\t');

function text(rows: Rows, spell = csv): Maker {
  function* lines(shape: Shape, scale: number): Generator<string> {
    for (const row of rows(shape, scale)) yield spell(row);
  }
  return (path, shape, scale) => writeLines(path, lines(shape, scale));
}

/** Gives the orders with this text in place of the space in every tenth item. */
const ordersWith = (sign: string): Rows =>
  changed(orders, (row, line) => (line % 10 === 0 ? row.with(5, row[5].replace(/,? /, sign)) : row));

const ordersKeyed = (change: (key: string, line: number) => string): Rows =>
  changed(orders, (row, line) => row.with(0, change(row[0], line)));

function withoutHeader(rows: Rows): Rows {
  return function* (shape, scale) {
    let isHeader = true;
    for (const row of rows(shape, scale)) {
      if (!isHeader) yield row;
      isHeader = false;
    }
  };
}

const fromBytes =
  (convert: (bytes: Buffer) => Uint8Array, source = 'orders.csv'): Maker =>
  (path, _shape, _scale, pathOf) =>
    writeFileSync(path, convert(readFileSync(pathOf(source))));

const encoded = (encoding: string, source: string): Maker =>
  fromBytes((bytes) => encode(bytes.toString(), encoding), source);

const byDuckDb =
  (options: string, select = '*', source = 'orders.csv'): Maker =>
  (path, _shape, _scale, pathOf) =>
    runSql(`COPY (SELECT ${select} FROM read_csv('${pathOf(source)}', header=true)) TO '${path}' (${options})`);

const byShell =
  (script: string): Maker =>
  (path, _shape, _scale, pathOf) =>
    execFileSync('bash', ['-eo', 'pipefail', '-c', script, '-', pathOf('orders.csv'), path, join(REPOSITORY, 'dist')]);

/** Hadoop's codecs put the length of a block's text, and then that of its compressed bytes, before those bytes. */
function inHadoopBlocks(compressOne: (block: Buffer) => Uint8Array): Maker {
  return fromBytes((bytes) => {
    const pieces: Uint8Array[] = [];
    for (let at = 0; at < bytes.length; at += HADOOP_BLOCK_BYTES) {
      const block = bytes.subarray(at, at + HADOOP_BLOCK_BYTES);
      const [lengths, packed] = [Buffer.alloc(8), compressOne(block)];
      lengths.writeUInt32BE(packed.length, lengths.writeUInt32BE(block.length));
      pieces.push(lengths, packed);
    }
    return Buffer.concat(pieces);
  });
}

function lz4Block(block: Buffer): Uint8Array {
  const packed = Buffer.alloc(compressBound(block.length));
  return packed.subarray(0, compressBlock(block, packed, 0, block.length, new Uint32Array(2 ** 16)));
}

const avro: Maker = (path, shape, scale) => {
  const [header] = orders(shape, scale);
  writeAvro(
    path,
    header.map((name) => ({ name, type: 'string' })),
    withoutHeader(orders)(shape, scale),
  );
};

/** A folder of two parts, of which the second has its columns in another order, and lacks one. */
const unevenParts: Maker = (path, _shape, _scale, pathOf) => {
  mkdirSync(path);
  for (const [part, columns] of ['*', 'item, * EXCLUDE (item, amount)'].entries()) {
    runSql(`COPY (SELECT ${columns} FROM '${pathOf('orders.csv')}' WHERE id % 2 = ${part}) TO '${path}/${part}.csv'`);
  }
};

const byValue = Object.entries(SPELLINGS).flatMap(([name, spell]): [string, Maker][] => [
  [`orders-by-${name}.csv`, text(keyedBy(orders, spell))],
  [`customers-by-${name}.csv`, text(keyedBy(customers, spell))],
]);

const MAKERS: Record<string, Maker> = {
  'orders.csv': text(orders),
  'customers.csv': text(customers),
  'edges.csv': text(edges),
  'currencies.csv': text(currencies),
  'new-orders.csv': text(changed(orders, (row, line) => (line % 50 === 0 ? row.with(4, `${row[4]}5`) : row))),
  ...Object.fromEntries(byValue),
  'messy-keys.csv': text(
    ordersKeyed(
      (key, line) =>
        [` ${key} `, key.toUpperCase(), key.replace('-', '. '), key.replace(/[aeo]/, '$&\u0301')][line % 4],
    ),
  ),
  'null-keys.csv': text(ordersKeyed((key, line) => (line % 2 === 0 ? key : ''))),
  'one-hot-key.csv': text(ordersKeyed((key, line) => (line % 2 === 0 ? key : 'unknown'))),

  'orders.tsv': text(orders, tsv),
  'bare-orders.tsv': text(withoutHeader(orders), tsv),
  'bare-customers.tsv': text(withoutHeader(customers), tsv),
  'bare-edges.tsv': text(withoutHeader(edges), ([child, parent]) => `${child}\t${parent}`),
  'crlf.csv': text(orders, (row) => `${csv(row)}\r`),
  'all-quoted.csv': text(orders, separatedBy(',', /^/)),
  'semicolons.csv': text(orders, separatedBy(';', /;/)),
  'spaces.txt': text(orders, separatedBy(' ', / /)),
  'line-breaks.csv': text(ordersWith('\n')),
  'inner-quotes.csv': text(ordersWith(' "')),
  'stray-quotes.csv': text(ordersWith('" '), separatedBy(',', /,/)),
  'backslashes.csv': text(ordersWith('\\')),
  'spark.csv': text(ordersWith(' "'), (row) => csv(row).replaceAll('""', '\\"')),
  'mysql.tsv': text(ordersWith('\\t'), tsv),
  'quoted.tsv': text(ordersWith('\t'), separatedBy('\t', /\t/)),
  'ragged.csv': text(changed(orders, (row, line) => (line % 10 === 0 ? row.slice(0, -1) : row))),
  'utf-16.csv': encoded('utf-16', 'orders.csv'),
  'gb18030.csv': encoded('gb18030', 'orders.csv'),
  'latin1-orders.csv': encoded('windows-1252', 'orders.csv'),
  'latin1-customers.csv': encoded('windows-1252', 'customers.csv'),

  'orders.parquet': byDuckDb('FORMAT parquet'),
  'customers.parquet': byDuckDb('FORMAT parquet', '*', 'customers.csv'),
  'orders.jsonl': byDuckDb('FORMAT json'),
  'orders.json': byDuckDb('FORMAT json, ARRAY'),
  'orders.avro': avro,
  'orders.xlsx': byShell('"$3/mrjoin" join "$1" "$1" --on id --type semi --infer-types --output-format xlsx -q > "$2"'),
  'by-month': byDuckDb('FORMAT csv, PARTITION_BY month', '*, month(placed) AS month'),
  'small-files': byShell(
    'mkdir "$2"; tail -n +2 "$1" | split -l 2000 -a 5 --additional-suffix .csv --filter "(head -n 1 \'$1\'; cat) > \\"\\$FILE\\"" - "$2/"',
  ),
  'uneven-parts': unevenParts,

  'orders.csv.gz': fromBytes((bytes) => gzipSync(bytes)),
  'orders.csv.deflate': fromBytes((bytes) => deflateSync(bytes)),
  'orders.csv.zst': byDuckDb('FORMAT csv, COMPRESSION zstd'),
  'orders.csv.bz2': byShell('bzip2 < "$1" > "$2"'),
  'orders.csv.snappy': inHadoopBlocks(compress),
  'orders.csv.lz4': inHadoopBlocks(lz4Block),
  'orders.zip': fromBytes((bytes) => zipSync({ 'orders.csv': bytes })),
};

export const isTable = (word: string): boolean => Object.hasOwn(MAKERS, word);

export function tableNamed(file: string, shape: Shape, data: DataCache): Table {
  const pathOf = (other: string): string => data.pathOf(tableNamed(other, shape, data));
  const write: Table['write'] = (path, scale) => MAKERS[file](path, shape, scale, pathOf);
  return { file, format: 'csv', columns: [], hasHeader: true, write };
}
