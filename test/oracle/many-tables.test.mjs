// Random joins of up to 40 tables on one key, against DuckDB's chain of joins.
import { writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sql } from '../formats/parquet/support.mjs';
import { library, watch } from './driver.mjs';
import { inFolder } from './files.mjs';
import { forAll } from './property.mjs';

/** Few tables repeat a key, as the repeats of many would multiply. Every table has the key `all`, and '' is null. */
const keysOfTable = fc
  .tuple(fc.shuffledSubarray(['a', 'b', 'c', 'd', 'e', '']), fc.option(fc.constantFrom('a', 'b', 'all'), { freq: 2 }))
  .map(([keys, repeat]) => ({ keys: ['all', ...keys], repeat }));

const cases = fc.record({
  tables: fc.array(keysOfTable, { minLength: 3, maxLength: 40, size: 'max' }),
  repeating: fc.uniqueArray(fc.nat(39), { maxLength: 8 }),
  options: fc.record({
    type: fc.constantFrom('inner', 'left', 'full', 'full'),
    strategy: fc.constantFrom('broadcast', 'broadcast', 'partition'),
    sorted: fc.constantFrom(false, false, true),
    rightKeep: fc.constantFrom(undefined, undefined, 'max:n'),
  }),
  tuning: fc.record({
    blockBytes: fc.constantFrom(24, 1 << 20),
    orderedBytes: fc.constantFrom(0, 1 << 20),
    hashMask: fc.constantFrom(-1, 1),
  }),
});

function inSql(lists, { type, rightKeep }) {
  const from = lists.map((keys, table) => {
    const all = `(VALUES ${keys.map((key, n) => `(nullif('${key}', ''), ${n + 1})`)}) v(k, n${table})`;
    if (table === 0) return all.replace(' v(', ' t0(');
    const kept = rightKeep ? `QUALIFY k IS NULL OR n${table} = max(n${table}) OVER (PARTITION BY k)` : '';
    return `${type} JOIN (FROM ${all} ${kept}) t${table} USING (k)`;
  });
  const cells = lists.map((_, table) => `coalesce(n${table}, 0)`);
  return sql(`SELECT concat_ws(',', coalesce(k, ''), ${cells}) FROM ${from.join(' ')}`);
}

test('many tables give the rows of SQL, and the report counts each of their rows', () =>
  forAll(cases, 20, ({ tables, repeating, options, tuning }) =>
    inFolder(async (folder) => {
      const lists = tables.map(({ keys, repeat }, table) =>
        repeat && repeating.includes(table) ? [repeat, ...keys] : keys,
      );
      const paths = lists.map((keys, table) => {
        writeFileSync(`${folder}/t${table}.csv`, `k,n\n${keys.map((key, n) => `${key},${n + 1}\n`).join('')}`);
        return `${folder}/t${table}.csv`;
      });
      const { bytes, report } = await watch(tuning, (watchers) =>
        library.join(paths, { on: 'k', coalesce: true, prefixTables: true, fill: '0', ...options, ...watchers }),
      );
      const [header, ...rows] = String(bytes).trimEnd().split('\n');
      expect(header).toBe(`k,${lists.map((_, table) => `t${table}_n`)}`);
      expect(rows.sort()).toEqual((await inSql(lists, options)).flat().sort());
      const partners = (keys) => lists[0].filter((key) => key !== '' && keys.includes(key)).length;
      expect(report.tables.slice(1).map(({ rows, leftRowsMatched }) => [rows, leftRowsMatched])).toEqual(
        lists.slice(1).map((keys) => [keys.length, partners(keys)]),
      );
    }),
  ));
