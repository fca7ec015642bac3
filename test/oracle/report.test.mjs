// Random joins whose report goes to a page. Sampling rows must not change the result, and the keys must agree with SQL.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ALL_DIALECTS, joinCases } from './cases.mjs';
import { checkJoin, FREE_ORDER } from './check.mjs';
import { joinArguments } from './driver.mjs';
import { expectedOf } from './expected.mjs';
import { inFolder } from './files.mjs';
import { forAll } from './property.mjs';
import { joinsInSql } from './sql.mjs';

/** Returns the number of rows of each of a table's unmatched keys, greatest first. */
function rowsOfKeys({ rows }, unmatched, facts) {
  const keys = facts.filter(({ isNull }, n) => !isNull && unmatched.includes(rows[n])).map(({ key }) => key);
  return [...new Set(keys)].map((key) => keys.filter((own) => own === key).length).sort((a, b) => b - a);
}

test.each([
  ['broadcast', 24, { tuning: FREE_ORDER }],
  ['partitions that are split', 14, { options: { strategy: 'partition', memory: 1 }, tuning: { spillBytes: 300 } }],
  ['--sorted', 15, { fixed: { sorted: true } }],
])('under %s, the unmatched keys and the sampled rows agree with SQL', (_, runs, way) =>
  forAll(joinCases({ dialects: ALL_DIALECTS, fixed: way.fixed }), runs, async (job) => {
    const expected = await expectedOf(job);
    const [{ facts }] = await joinsInSql([job]);
    const run = await inFolder((folder) => {
      const options = { ...way.options, report: join(folder, 'report.html'), quiet: false };
      return checkJoin(job, expected, joinArguments(job, folder), { ...way, options });
    });
    for (const [table, { unmatchedKeys = { top: [], keys: 0 }, sampleRows }] of run?.report.tables.entries() ?? []) {
      const { unmatched } = expected.sides[table];
      const counts = rowsOfKeys(
        job.tables[table],
        unmatched,
        facts.filter((fact) => fact.table === table),
      );
      expect([unmatchedKeys.top.map(({ rows }) => rows), unmatchedKeys.keys]).toEqual([
        counts.slice(0, 5),
        counts.length,
      ]);
      if (table === 0) expect(sampleRows !== undefined).toBe(job.tables.length === 2 && unmatched.length > 0);
      expect(sampleRows?.rows.length ?? 0).toBeLessThanOrEqual(unmatched.length);
    }
  }),
);
