import { type Format, type Table, type ThreeTables, typedColumns } from '../data/tables';
import {
  DEFAULT_MEMORY_MIB,
  firstColumn,
  type JoinJob,
  joinedRows,
  selectJoined,
  THREADS,
} from '../workloads/join-job';
import type { Contender, ExpectedRows, Peer } from '../workloads/workload';
import { PYTHON, timedPython } from './python';

export const CLICKHOUSE: Peer = {
  id: 'clickhouse',
  name: 'ClickHouse',
  programs: [PYTHON],
  versionArguments: ['-c', "import chdb; print(chdb.query('SELECT version()'))"],
};

const TUNING = {
  // It then holds the right table of each join, so the queries put the smaller one there.
  query_plan_join_swap_table: 'false',
  // Blocks are written as they come, and not gathered first.
  min_insert_block_size_rows: 0,
  min_insert_block_size_bytes: 0,
  // A join that spills is twice as fast if it need not split its buckets again and again.
  grace_hash_join_initial_buckets: 16,
};

/** These take processor time off CSV, and none off TSV. */
const CSV_TUNING = { max_block_size: 8192, max_joined_block_size_rows: 8192, output_format_parallel_formatting: 0 };

/** A decimal keeps its scale, and all contenders compress alike. */
const PARQUET_SETTINGS = {
  output_format_decimal_trailing_zeros: 1,
  output_format_parquet_compression_method: 'snappy',
};

export function clickhouseJoin(job: JoinJob): Contender {
  const [left, right] = [`${scan(job.left)} l`, `${scan(job.right)} r`];
  const query = selectJoined(job, job.buildSide === 'left' ? `${right} JOIN ${left}` : `${left} JOIN ${right}`);
  return clickhouse([], query, joinedRows(job), [job.left, job.right], job.memoryMib);
}

export function clickhouseThreeTables(inputs: ThreeTables, rows: ExpectedRows): Contender {
  const [first, second, large] = inputs;
  const pair = `SELECT * FROM ${scan(first)} a JOIN ${scan(second)} b ON ${firstColumn(first)} = ${firstColumn(second)}`;
  const columns = inputs.flatMap((table) => table.columns).join(', ');
  const query = `SELECT ${columns} FROM ${scan(large)} l JOIN (${pair}) r ON ${firstColumn(large)} = ${firstColumn(first)}`;
  return clickhouse([], query, rows, inputs, DEFAULT_MEMORY_MIB);
}

export function clickhouseClosure(edges: Table, rows: ExpectedRows): Contender {
  // Without a table, each step would read the file again.
  const load = `CREATE TABLE edges ENGINE = Memory AS SELECT * FROM ${scan(edges)}`;
  const query = [
    'WITH RECURSIVE ancestors AS (SELECT child, parent AS ancestor, toUInt32(1) AS steps FROM edges UNION ALL',
    'SELECT a.child, e.parent, toUInt32(a.steps + 1) FROM ancestors a JOIN edges e ON a.ancestor = e.child)',
    'SELECT * FROM ancestors',
  ].join(' ');
  return clickhouse([load], query, rows, [edges], DEFAULT_MEMORY_MIB);
}

export function clickhouse(
  before: string[],
  query: string,
  rows: ExpectedRows,
  inputs: Table[],
  memoryMib: number,
): Contender {
  const file = `out.${rows.format}`;
  const settings = {
    max_threads: THREADS,
    // Under the hard limit, `max_memory_usage`, the join of two large tables fails.
    max_bytes_before_external_join: memoryMib * 2 ** 20,
    ...TUNING,
    ...(rows.format === 'csv' && CSV_TUNING),
    ...(inputs[0]?.format === 'parquet' && PARQUET_SETTINGS),
  };
  const assignments = Object.entries(settings).map(([name, value]) => `${name}='${value}'`);
  const setUp = ['import chdb', "db = chdb.connect(':memory:')", run(`SET ${assignments.join(', ')}`)];
  const insert = `INSERT INTO FUNCTION file('${file}', ${formatName(rows)}) ${query}`;
  const command = timedPython(setUp, [...before, insert].map(run));
  return { name: CLICKHOUSE.name, peer: CLICKHOUSE, inputs, ...command, output: { file, rows } };
}

function run(statement: string): string {
  return `db.query("${statement}")`;
}

export function scan(table: Table): string {
  if (table.format === 'parquet') return `file('${table.file}', Parquet)`;
  const typed = typedColumns(table, { text: 'String', integer: 'Int64', float: 'Nullable(Float64)', boolean: 'Bool' });
  return `file('${table.file}', ${formatName(table)}, '${typed.map((column) => column.join(' ')).join(', ')}')`;
}

function formatName({ format, hasHeader }: { format: Format; hasHeader: boolean }): string {
  if (format === 'parquet') return 'Parquet';
  if (format === 'jsonl') return 'JSONEachRow';
  return `${format.toUpperCase()}${hasHeader ? 'WithNames' : ''}`;
}
