import type { Table } from '../data/tables';
import { copyStatement, THREADS } from '../workloads/join-job';
import type { Contender, ExpectedRows, Peer } from '../workloads/workload';

export const DUCKDB: Peer = {
  id: 'duckdb',
  name: 'DuckDB',
  programs: ['duckdb'],
  versionArguments: ['--version'],
};

export function duckdb(rows: ExpectedRows, inputs: Table[], memoryMib: number): Contender {
  const file = `out.${rows.format}`;
  const statements = [
    `SET memory_limit='${memoryMib}MiB'`,
    `SET threads=${THREADS}`,
    // Keeping the rows in order would cost DuckDB time and memory.
    'SET preserve_insertion_order=false',
    copyStatement(rows, file),
  ];
  return {
    name: DUCKDB.name,
    peer: DUCKDB,
    inputs,
    argv: ['duckdb', '-init', '/dev/null', '-c', statements.join('; ')],
    output: { file, rows },
  };
}
