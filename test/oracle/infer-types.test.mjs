// Random columns under --infer-types. DuckDB casts the cells to the types that the result has, and must get its values.
import { writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sql } from '../formats/parquet/support.mjs';
import { library, withTuning } from './driver.mjs';
import { inFolder } from './files.mjs';
import { forAll } from './property.mjs';

const instants = fc.date({ min: new Date('0001-01-01'), max: new Date('9999-12-31'), noInvalidDate: true });
const integers = fc.oneof(fc.integer(), fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n)).map(String);

/** A column of one of these kinds must get a type. */
const KINDS = [
  integers,
  fc.integer().map((cents) => (cents / 100).toFixed(2)),
  fc.double({ min: 1e-20, max: 1e15, noNaN: true }).map(String),
  fc.boolean().map(String),
  instants.map((date) => date.toISOString().slice(0, 10)),
  instants.map((date) => date.toISOString()),
  instants.map((date) => date.toISOString().slice(0, 19).replace('T', ' ')),
];
const NEAR_MISSES = fc.oneof(...KINDS, fc.stringMatching(/^[-+]?[019]{0,3}\.?[015]{0,3}(e-?1)?$/), fc.constant('x'));

const ROWS = 12;
const cellsOf = (cell) => fc.array(fc.option(cell, { nil: '' }), { minLength: ROWS, maxLength: ROWS });
const columns = fc.record({
  cells: fc.constantFrom(...KINDS).chain(cellsOf),
  stranger: fc.option(NEAR_MISSES, { freq: 2 }),
  place: fc.nat(ROWS - 1),
});
const ways = fc.record({
  strategy: fc.constantFrom('broadcast', 'partition'),
  sorted: fc.boolean(),
  blockBytes: fc.constantFrom(64, 1 << 20),
});

test('an inferred type holds every cell, keeps different numbers apart, and does not depend on the strategy', () =>
  forAll(fc.tuple(fc.array(columns, { minLength: 4, maxLength: 8 }), ways), 20, ([given, { blockBytes, ...way }]) =>
    inFolder(async (folder) => {
      const lists = given.map(({ cells, stranger, place }) =>
        stranger === null ? cells : cells.with(place, stranger),
      );
      const rows = Array.from({ length: ROWS }, (_, row) => `r${row},${lists.map((cells) => cells[row])}\n`);
      writeFileSync(`${folder}/t.csv`, `id,${lists.map((_, column) => `c${column}`)}\n${rows.join('')}`);
      const typesUnder = async (name, tuning, options) => {
        const all = { on: 'id', type: 'semi', inferTypes: true, output: `${folder}/${name}`, ...options };
        await withTuning(tuning, () => library.join([`${folder}/t.csv`, `${folder}/t.csv`], all).run());
        return (await sql(`DESCRIBE FROM '${folder}/${name}'`)).slice(1).map(([, type]) => type);
      };
      const types = await typesUnder('o.parquet', { blockBytes, chunkBytes: blockBytes }, way);
      expect(types).toEqual(await typesUnder('plain.parquet', {}, {}));

      const both = `'${folder}/o.parquet' o JOIN read_csv('${folder}/t.csv', all_varchar = true) t USING (id)`;
      for (const [column, type] of types.entries()) {
        const [value, cell] = [`o.c${column}`, `t.c${column}`];
        const expected = type === 'VARCHAR' ? `coalesce(${cell}, '')` : `${cell}::${type}`;
        const same = `count_if(${value} IS NOT DISTINCT FROM ${expected})::INT`;
        const merged = `(count(DISTINCT ${cell}) - count(DISTINCT ${value}))::INT`;
        const [[equal, lost]] = await sql(`SELECT ${same}, ${merged} FROM ${both}`);
        expect(equal).toBe(ROWS);
        expect(lost).toBeLessThanOrEqual(0);
        if (given[column].stranger === null) expect(type).not.toBe('VARCHAR');
      }
    }),
  ));
