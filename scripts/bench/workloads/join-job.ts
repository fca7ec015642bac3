import { availableParallelism } from 'node:os';
import { type Format, type Table, typedColumns } from '../data/tables';
import type { ExpectedRows } from './workload';

/** What mrjoin takes by default, and so what the peers are given. */
export const DEFAULT_MEMORY_MIB = 1024;
export const THREADS = Math.min(8, availableParallelism());

/** An inner join, as each tool is asked to do it. */
export interface JoinJob {
  left: Table;
  right: Table;
  leftKey: string[];
  rightKey: string[];
  /** The output's columns by name, the left table's and then the right one's. */
  leftColumns: string[];
  rightColumns: string[];
  /** The smaller table. Polars and ClickHouse are told to hold it. */
  buildSide: 'left' | 'right';
  memoryMib: number;
  /** Without it, the left table's. */
  outputFormat?: Format;
}

/** Joins on the first column of each table, and keeps every column. */
export function joinJob(left: Table, right: Table, memoryMib = DEFAULT_MEMORY_MIB): JoinJob {
  const keys = { leftKey: [firstColumn(left)], rightKey: [firstColumn(right)] };
  return { left, right, ...keys, leftColumns: left.columns, rightColumns: right.columns, buildSide: 'left', memoryMib };
}

export function grandparentJob(edges: Table): JoinJob {
  return { ...joinJob(edges, edges), leftKey: ['parent'], leftColumns: ['child'], rightColumns: ['parent'] };
}

export function joinedRows(job: JoinJob): ExpectedRows {
  const { left, right } = job;
  const query = selectJoined(job, `${scanOf(left)} l JOIN ${scanOf(right)} r`);
  return { query, format: job.outputFormat ?? left.format, hasHeader: left.hasHeader };
}

/** The job in SQL. `tables` joins the left table as `l` and the right one as `r`, in either order. */
export function selectJoined({ leftKey, rightKey, leftColumns, rightColumns }: JoinJob, tables: string): string {
  const columns = [...leftColumns.map((name) => `l.${name}`), ...rightColumns.map((name) => `r.${name}`)];
  const equalities = leftKey.map((name, index) => `l.${name} = r.${rightKey[index]}`);
  return `SELECT ${columns.join(', ')} FROM ${tables} ON ${equalities.join(' AND ')}`;
}

/**
 * The table in SQL, with every column of a text file as text. `auto_detect` stays on although there is nothing to detect:
 * without it DuckDB can't tell the tables' sizes, hashes the larger one, and takes three times as long.
 */
export function scanOf(table: Table): string {
  if (table.plain) return scanOf(table.plain);
  if (table.format === 'jsonl') {
    const typed = typedColumns(table, { text: 'VARCHAR', integer: 'BIGINT', float: 'DOUBLE', boolean: 'BOOLEAN' });
    const list = typed.map(([name, type]) => `${name}: '${type}'`).join(', ');
    return `read_json('${table.file}', format='newline_delimited', columns={${list}})`;
  }
  if (table.format === 'parquet') return `read_parquet('${table.file}')`;
  const dialect = table.format === 'csv' ? `delim=',', quote='"', escape='"'` : `delim='\\t', quote='', escape=''`;
  const columns = table.columns.map((name) => `${name}: 'VARCHAR'`).join(', ');
  return `read_csv('${table.file}', header=${table.hasHeader}, ${dialect}, columns={${columns}})`;
}

export function copyStatement({ query, format, hasHeader }: ExpectedRows, file: string): string {
  if (format === 'jsonl') return `COPY (${query}) TO '${file}' (FORMAT json)`;
  if (format === 'parquet') return `COPY (${query}) TO '${file}' (FORMAT parquet, COMPRESSION snappy)`;
  const dialect = format === 'csv' ? `DELIMITER ','` : `DELIMITER '\\t', QUOTE ''`;
  return `COPY (${query}) TO '${file}' (FORMAT csv, HEADER ${hasHeader}, ${dialect})`;
}

export function firstColumn(table: Table): string {
  return table.columns[0] as string;
}
