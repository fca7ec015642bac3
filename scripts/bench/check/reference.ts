import { createHash } from 'node:crypto';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { DataCache } from '../data/cache';
import { log } from '../log';
import { copyStatement } from '../workloads/join-job';
import type { ExpectedRows } from '../workloads/workload';
import { type Digest, digestFile } from './digest';
import { runSql } from './sql';

/** The digest of the query's result. It is kept beside the tables, so that outputs are checked even with no peers. */
export function expectedDigest(rows: ExpectedRows, data: DataCache): Digest {
  const name = createHash('sha256').update(JSON.stringify(rows)).digest('hex').slice(0, 16);
  const path = join(data.folder, `expected-${name}.json`);
  if (!existsSync(path)) writeFileSync(path, JSON.stringify(digestQuery(rows, data.folder)));
  return JSON.parse(readFileSync(path, 'utf8')) as Digest;
}

function digestQuery(rows: ExpectedRows, folder: string): Digest {
  log('  working out the expected rows');
  const file = `expected-${process.pid}.partial`;
  try {
    runSql(copyStatement(rows, file), folder);
    return digestFile(join(folder, file), rows.format);
  } finally {
    rmSync(join(folder, file), { force: true });
  }
}
