import { execFileSync } from 'node:child_process';
import { join } from 'node:path';

/** Runs statements in DuckDB, and gives the first cell of the last one's result. */
export function runSql(statements: string, cwd?: string): string {
  return execFileSync(process.execPath, [join(__dirname, 'run-sql.mjs'), statements], { cwd, encoding: 'utf8' }).trim();
}
