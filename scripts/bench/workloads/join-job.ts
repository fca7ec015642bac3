import type { Table } from '../data/tables';
import type { ExpectedRows } from './workload';

export const DEFAULT_MEMORY_MIB = 1024;

/** An inner join, as each tool is asked to do it. The right key is always the first column. */
export interface JoinJob {
  left: Table;
  right: Table;
  leftKey: string;
  /** The output's columns by name, the left table's and then the right one's. */
  leftColumns: string[];
  rightColumns: string[];
  memoryMib: number;
}

export function joinJob(left: Table, right: Table, memoryMib = DEFAULT_MEMORY_MIB): JoinJob {
  return { left, right, leftKey: keyOf(left), leftColumns: left.columns, rightColumns: right.columns, memoryMib };
}

export function grandparentJob(edges: Table): JoinJob {
  return { ...joinJob(edges, edges), leftKey: 'parent', leftColumns: ['child'], rightColumns: ['parent'] };
}

/** For tools whose natural output has the key once. They are not charged for a second copy. */
export function withoutRightKey(job: JoinJob): JoinJob {
  return { ...job, rightColumns: job.rightColumns.filter((column) => column !== keyOf(job.right)) };
}

export function joinedRows({ left, right, leftKey, leftColumns, rightColumns }: JoinJob): ExpectedRows {
  const columns = [...leftColumns.map((name) => `l.${name}`), ...rightColumns.map((name) => `r.${name}`)];
  const tables = `${scanOf(left)} l JOIN ${scanOf(right)} r ON l.${leftKey} = r.${keyOf(right)}`;
  return { query: `SELECT ${columns.join(', ')} FROM ${tables}`, format: left.format, hasHeader: left.hasHeader };
}

/**
 * The table in SQL, with every column as text. `auto_detect` stays on although there is nothing to detect:
 * without it DuckDB can't tell the tables' sizes, hashes the larger one, and takes three times as long.
 */
export function scanOf(table: Table): string {
  const dialect = table.format === 'csv' ? `delim=',', quote='"', escape='"'` : `delim='\\t', quote='', escape=''`;
  const columns = table.columns.map((name) => `${name}: 'VARCHAR'`).join(', ');
  return `read_csv('${table.file}', header=${table.hasHeader}, ${dialect}, columns={${columns}})`;
}

export function copyStatement({ query, format, hasHeader }: ExpectedRows, file: string): string {
  const dialect = format === 'csv' ? `DELIMITER ','` : `DELIMITER '\\t', QUOTE ''`;
  return `COPY (${query}) TO '${file}' (FORMAT csv, HEADER ${hasHeader}, ${dialect})`;
}

export function keyOf(table: Table): string {
  return table.columns[0] as string;
}

/** The column's place, counted from 1. */
export function positionOf(table: Table, column: string): number {
  return table.columns.indexOf(column) + 1;
}
