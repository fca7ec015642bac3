// Random conditions, computed keys, computed columns and updates against SQL, on every local strategy.
import { expect, test } from 'vitest';
import { library, watch } from './driver.mjs';
import { inFolder } from './files.mjs';
import { expectFiltered, filterArguments, filterCases, filtersInSql } from './filters.mjs';
import { forAll } from './property.mjs';

const TINY = { chunkBytes: 40, windowBytes: 64, blockBytes: 64 };

async function check(count, ways) {
  const runs = [];
  await forAll(filterCases, count, (job) =>
    inFolder(async (folder) => {
      const [first, options] = filterArguments(job, folder);
      const expected = await filtersInSql(job);
      for (const { tuning = {}, ...way } of ways) {
        const run = await watch(tuning, (watchers) => library.join(first, { ...options, ...way, ...watchers }));
        expectFiltered(run, expected);
        runs.push(run);
      }
    }),
  );
  expect(runs.some(({ report }) => report.output.rows > 0)).toBe(true);
  return runs;
}

test('held, in partitions and sorted', async () => {
  const runs = await check(60, [{}, { tuning: TINY, strategy: 'partition' }, { tuning: TINY, sorted: true }]);
  expect(runs.flatMap(({ report }) => report.notes).join()).toContain('before the join');
});

test('on threads', async () => {
  const runs = await check(10, [{ tuning: { ...TINY, inlineBytes: 0, orderedBytes: 0 }, threads: 2 }]);
  expect(runs[0].threads).toBeGreaterThanOrEqual(2);
});
