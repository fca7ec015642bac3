import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { unzipSync } from 'fflate';
import { runSql } from '../check/sql';

/** Counts the rows of a result without mrjoin's help. A header counts too, in the formats that have one. */
export function countRows(path: string): number {
  if (path.endsWith('.xlsx')) {
    const [sheet] = Object.values(unzipSync(readFileSync(path), { filter: ({ name }) => name.includes('/sheet1.') }));
    return Buffer.from(sheet).toString('latin1').split('</row>').length - 1;
  }
  if (/\.(parquet|gz|zst)$/.test(path)) return Number(runSql(`SELECT count(*) FROM '${path}'`));
  return Number.parseInt(execFileSync('wc', ['-l', path], { encoding: 'utf8' }), 10);
}
