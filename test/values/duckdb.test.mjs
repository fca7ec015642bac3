// The kernel's readers against DuckDB's, on the cells that both take.
import { DuckDBInstance } from '@duckdb/node-api';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { canonicalNumber } from '../../src/values/numbers';
import { unranked } from '../../src/values/ranks';
import { ValueReader } from '../../src/values/values';
import { cellsOf, kernel, written } from './cells.mjs';

const database = await (await DuckDBInstance.create(':memory:', { threads: '1' })).connect();

const seconds = (type) => `epoch_us(try_cast(cell AS ${type})) || 'e-6'`;

// In ISO 8601 a minus sign negates the whole duration, where DuckDB would apply it to the hours alone.
const DURATION = `(if(cell LIKE '-PT%', -1, 1) * epoch_us(try_cast(regexp_replace(cell, '-?PT(.*)S', '\\1 seconds') AS INTERVAL)))`;

test.each([
  [{ kind: 'number' }, 'try_cast(cell AS DECIMAL(38, 6))::TEXT'],
  [{ kind: 'time', dated: true, zoned: false }, seconds('TIMESTAMP')],
  [{ kind: 'time', dated: true, zoned: true }, seconds('TIMESTAMPTZ')],
  [{ kind: 'time', dated: false, zoned: false }, seconds('TIME')],
  [{ kind: 'duration' }, `${DURATION} || 'e-6'`],
])('the kernel reads %j as DuckDB does', async (scale, sql) => {
  const { kernelScale } = new ValueReader(scale, kernel);
  const ours = new Map();
  for (const cell of fc.sample(cellsOf(scale), { seed: Number(process.env.MRJOIN_SEED ?? 1), numRuns: 2000 })) {
    const rank = written('writeRank', cell, '\t', kernelScale);
    // DuckDB rounds to microseconds.
    if (typeof rank === 'string' && !/\.\d{7}/.test(cell)) ours.set(cell, unranked(rank));
  }
  const cells = [...ours.keys()].map((cell) => `('${cell}')`);
  const rows = (await database.runAndReadAll(`SELECT cell, ${sql} FROM (VALUES ${cells}) t(cell)`)).getRowsJS();
  const theirs = rows.filter(([, value]) => value !== null).map(([cell, value]) => [cell, canonicalNumber(value)]);
  expect(theirs.map(([cell]) => [cell, ours.get(cell)])).toEqual(theirs);
  expect(theirs.length).toBeGreaterThan(200);
});
