// Runs its argument in DuckDB, and prints the first cell of the result. It is a program of its own so that the
// benchmark's process stays small.
import { DuckDBInstance } from '@duckdb/node-api';

const database = await DuckDBInstance.create(':memory:', { preserve_insertion_order: 'false' });
const connection = await database.connect();
const result = await connection.runAndReadAll(process.argv[2]);
console.log(String(result.getRows()[0]?.[0]));
