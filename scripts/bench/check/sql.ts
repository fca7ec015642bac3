import { execFileSync } from 'node:child_process';
import { join } from 'node:path';

export function runSql(statement: string, cwd?: string): void {
  execFileSync(process.execPath, [require.resolve('tsx/cli'), join(__dirname, 'run-sql.ts'), statement], { cwd });
}
