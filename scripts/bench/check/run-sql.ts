// Runs its argument in DuckDB. It is a program of its own so that the benchmark's process stays small.
import { DuckDBInstance } from '@duckdb/node-api';

async function runSql(sql: string): Promise<void> {
  const database = await DuckDBInstance.create(':memory:', { preserve_insertion_order: 'false' });
  const connection = await database.connect();
  await connection.run(sql);
}

void runSql(process.argv[2] ?? '');
