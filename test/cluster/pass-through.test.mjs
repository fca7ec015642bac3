import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { expectPassedThrough, OPTIONS, SHOPS, saveSales } from '../runners/hadoop/pass-through.mjs';
import { folderWith, run } from '../support/shell.mjs';
import { place } from './cluster.mjs';

test("a map-only job on YARN copies Parquet's chunks, or picks their values", async () => {
  const local = folderWith();
  await saveSales(join(local, 'sales.parquet'));
  const site = await place({ 'sales.parquet': readFileSync(join(local, 'sales.parquet')), 'shops.csv': SHOPS });
  const [sales, shops, out] = ['sales.parquet', 'shops.csv', 'out.parquet'].map(site.hdfs);
  const job = await site.onHadoop('join', sales, shops, ...OPTIONS, '-o', out);
  expect(job.status, job.stderr).toBe(0);
  const fetched = await site.sh('hadoop fs -get "$PWD/out.parquet" && tar -c out.parquet');
  writeFileSync(join(local, 'out.tar'), fetched.bytes);
  await run('tar', ['-xf', 'out.tar'], { cwd: local });
  await expectPassedThrough(join(local, 'out.parquet'));
});
