// Random expressions give what DuckDB gives, on typed columns and on the same cells as text.
import { DuckDBInstance } from '@duckdb/node-api';
import { expect, test } from 'vitest';
import { Batch } from '../../src/expressions/batch.ts';
import { filterOf } from '../../src/expressions/evaluate.ts';
import { canonicalNumber } from '../../src/values/numbers.ts';
import { forAll } from '../oracle/property.mjs';
import { checked, kernel, load, valuesOf } from './evaluating.mjs';
import { COLUMNS, expressions, ROWS, TABLE } from './random.mjs';

const names = Object.keys(COLUMNS);
const types = Object.fromEntries(names.map((name) => [name, COLUMNS[name][1]]));

const database = await (await DuckDBInstance.create(':memory:', { threads: '1' })).connect();
await database.run(
  `pragma disable_optimizer; set error_on_division_by_zero = false; create table cells (${names.map((name) => `${name} ${COLUMNS[name][0]}`)})`,
);
for (let row = 0; row < ROWS; row++) {
  await database.run(
    `insert into cells values (${names.map(() => '?')})`,
    names.map((name) => TABLE[name][row]),
  );
}

/** Returns undefined if the expression overflows. DuckDB's integers and decimals are narrower than those of mrjoin. */
async function answerTo(text) {
  try {
    const [values, [type]] = (
      await database.runAndReadAll(`select x::varchar, typeof(x) from (select ${text} as x from cells)`)
    ).getColumnsJS();
    // At its greatest width, DuckDB gives up digits after the point.
    return type.startsWith('DECIMAL(38') ? undefined : values;
  } catch (error) {
    if (/overflow|out of range|Could not cast value|Casting value/i.test(error.message)) return undefined;
    throw error;
  }
}

const AS_OURS = { double: (text) => Number(text) + 0, time: (text) => text.replace(' ', 'T') };
const inSpelling =
  (spell = String) =>
  (value) =>
    value === null ? value : spell(value);

test('random expressions', async () => {
  let [compared, cases] = [0, 0];
  await forAll(expressions, 600, async ({ kind, text }) => {
    cases++;
    const answer = await answerTo(text);
    const typed = await valuesOf(text, TABLE, { types }).catch((error) => {
      if (answer && !/more than 38 digits|too large for a time/.test(error.message)) throw error;
    });
    if (!answer || !typed) return;
    compared++;
    const spell = inSpelling(AS_OURS[kind]);
    expect(typed.map(spell), text).toEqual(answer.map(spell));

    // Each number that is read from text has its own scale, so only the values have to agree.
    const byValue = kind === 'number' ? inSpelling(canonicalNumber) : spell;
    expect((await valuesOf(text, TABLE)).map(byValue), text).toEqual(answer.map(byValue));

    if (kind !== 'boolean') return;
    for (const [used, options] of [[], [kernel], [kernel, { types }]]) {
      const batch = load(new Batch(names.length, used), TABLE);
      const { rows, count } = filterOf(await checked(text, TABLE, options), batch)(batch.all);
      expect([...rows.subarray(0, count)], text).toEqual([...answer.keys()].filter((row) => answer[row] === 'true'));
    }
  });
  expect(compared).toBeGreaterThan(0.8 * cases);
});
