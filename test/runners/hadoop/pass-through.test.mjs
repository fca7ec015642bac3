import { join } from 'node:path';
import { expect, test } from 'vitest';
import { expectPassedThrough, OPTIONS, SHOPS, saveSales } from './pass-through.mjs';
import { hdfs, site } from './site.mjs';

test("a map-only job copies Parquet's chunks, or picks their values", async () => {
  const own = site({ 'shops.csv': SHOPS });
  await saveSales(join(own.cwd, 'sales.parquet'));
  const job = await own.onHadoop(
    'join',
    hdfs('sales.parquet'),
    hdfs('shops.csv'),
    ...OPTIONS,
    '-o',
    hdfs('out.parquet'),
  );
  expect(job.status, job.stderr).toBe(0);
  await expectPassedThrough(join(own.cwd, 'out.parquet'));
});
