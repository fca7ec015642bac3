// A lookup whose large table has two row groups. The first keeps every row, and the second loses some.
import { readdirSync } from 'node:fs';
import { expect } from 'vitest';
import { expectSame, footerOf, save } from '../../formats/parquet/support.mjs';
import { lines } from '../../support/library.mjs';

const SALES = `SELECT i AS sale, i // 10000 AS shop, if(i % 5 = 0, NULL, 'n' || i % 900) AS note FROM range(81920) t(i)`;

export const SHOPS = `shop_id,city\n${lines(8, (n) => `${n},city ${n}`)}`;
export const OPTIONS = ['--on', 'shop=shop_id', '-D', 'mapreduce.job.maps=2'];

export const saveSales = (path) => save(SALES, path, ', COMPRESSION zstd, ROW_GROUP_SIZE 40960');

/** A copied chunk still has the table's codec, and one that was encoded again has snappy. */
export async function expectPassedThrough(folder) {
  const joined = `SELECT *, shop::VARCHAR shop_id, 'city ' || shop city FROM (${SALES}) WHERE shop < 8`;
  await expectSame(`FROM '${folder}/*.parquet'`, joined);
  const parts = readdirSync(folder).filter((name) => name.endsWith('.parquet'));
  const groups = parts.sort().flatMap((name) => footerOf(`${folder}/${name}`).row_groups);
  expect(groups.map(({ columns }) => columns[2].meta_data.codec)).toEqual(['ZSTD', 'SNAPPY']);
}
