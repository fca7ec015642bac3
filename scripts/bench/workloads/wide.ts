import { Random } from '../data/random';
import type { Table } from '../data/tables';
import { lineitem, orders } from '../data/tpch';
import { writeLines } from '../data/write-lines';
import { duckdb } from '../peers/duckdb';
import { polars } from '../peers/polars';
import { fasterThanEveryPeer } from '../targets';
import { DEFAULT_MEMORY_MIB } from './join-job';
import { MRJOIN, mrjoin } from './mrjoin';
import { type ExpectedRows, pipeline, type Workload } from './workload';

const SAMPLES = 200;
const GENES = 60_000;

/** One sample's counts. It lacks a fifth of the genes, and its counts have up to four digits. */
function sampleTable(number: number): Table {
  function* rows(scale: number): Generator<string> {
    const random = new Random(number + 1);
    for (let gene = 0; gene < GENES * scale; gene++) {
      if (random.below(5) > 0)
        yield `ENSG${String(7 * gene).padStart(11, '0')}\t${random.below(10 ** (1 + random.below(4)))}`;
    }
  }
  return {
    file: `sample${String(number).padStart(3, '0')}.tsv`,
    format: 'tsv',
    columns: ['gene', 'count'],
    hasHeader: true,
    write: (path, scale) => writeLines(path, ['gene\tcount'], rows(scale)),
  };
}

/** The peers read all files as one table and pivot it, which is far quicker for them than 199 joins. */
function matrix(): Workload {
  const inputs = Array.from({ length: SAMPLES }, (_, number) => sampleTable(number));
  const scan = `read_csv('sample*.tsv', header=true, delim='\\t', auto_detect=false, columns={gene: 'VARCHAR', count: 'BIGINT'}, filename=true)`;
  const counts = `SELECT gene, count, replace(filename, '.tsv', '_count') AS name FROM ${scan}`;
  const names = `SELECT printf('sample%03d_count', n) FROM range(${SAMPLES}) t(n)`;
  const pivot = `PIVOT (${counts}) ON name IN (${names}) USING coalesce(first(count), 0) GROUP BY gene`;
  const rows: ExpectedRows = { query: pivot, format: 'tsv', hasHeader: true };
  const work = [
    `counts = pl.scan_csv('sample*.tsv', separator='\\t', schema={'gene': pl.String, 'count': pl.Int64}, include_file_paths='file')`,
    `matrix = counts.collect().pivot(on='file', index='gene', values='count').fill_null(0)`,
    `result = matrix.rename(lambda name: name.replace('.tsv', '_count')).lazy()`,
  ];
  const command = 'mrjoin join sample*.tsv --type full --coalesce --prefix-tables --fill 0 -o out.tsv';
  return {
    id: 'matrix',
    title: `${SAMPLES} files of counts as one matrix`,
    contenders: [
      { ...mrjoin('join', inputs, [], rows), argv: pipeline(command) },
      duckdb(rows, inputs, DEFAULT_MEMORY_MIB),
      polars(work, rows, inputs, DEFAULT_MEMORY_MIB),
    ],
    targets: [fasterThanEveryPeer(MRJOIN, { must: 1, aim: 2 })],
  };
}

/** DuckDB guesses its types from a sample. It is told of the decimals, which it would take for doubles. */
function inferredTypes(): Workload {
  const typed = ({ file }: Table, decimals: string[]): string =>
    `read_csv('${file}', types={${decimals.map((name) => `${name}: 'DECIMAL(15, 2)'`).join(', ')}})`;
  const tables = [typed(lineitem, ['l_extendedprice', 'l_discount', 'l_tax']), typed(orders, ['o_totalprice'])];
  const query = `FROM ${tables.join(' JOIN ')} ON l_orderkey = o_orderkey`;
  const rows: ExpectedRows = { query, format: 'parquet', hasHeader: true };
  const inputs = [lineitem, orders];
  return {
    id: 'infer-types',
    title: 'TPC-H, CSV to Parquet with inferred types',
    contenders: [
      mrjoin('join', inputs, ['--on', 'l_orderkey=o_orderkey', '--infer-types'], rows),
      duckdb(rows, inputs, DEFAULT_MEMORY_MIB),
    ],
    targets: [fasterThanEveryPeer(MRJOIN, { must: 0.7, aim: 1.5 })],
  };
}

export const wideWorkloads = (): Workload[] => [matrix(), inferredTypes()];
