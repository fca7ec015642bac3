// The manual's chain on real flights, against DuckDB row for row.
import { join as pathOf } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { expect, test } from 'vitest';
import { filesAt, join } from '../support/library.mjs';

const { MRJOIN_DATA } = process.env;
const at = (name) => pathOf(MRJOIN_DATA, 'nycflights13', name);
const scan = (path) => `read_csv('${path}', header = true, all_varchar = true)`;

test.skipIf(!MRJOIN_DATA)('flights with four lookups', async () => {
  const output = filesAt({})('out.csv');
  const lookups = [
    { table: at('airlines.csv'), on: 'carrier' },
    { table: at('planes.csv'), on: 'tailnum', validate: 'm:1' },
    { table: at('airports.csv'), as: 'from', on: 'origin=faa' },
    { table: at('airports.csv'), as: 'to', on: 'dest=faa', type: 'inner' },
  ];
  const report = await join(at('flights.csv.gz'), { type: 'left', with: lookups, output }).run();
  expect(report.steps.map(({ left }) => left.matched)).toEqual([336_776, 284_170, 336_776, 329_174]);

  const expected = `FROM ${scan(at('flights.csv.gz'))} f
    LEFT JOIN ${scan(at('airlines.csv'))} l ON f.carrier = l.carrier
    LEFT JOIN ${scan(at('planes.csv'))} p ON f.tailnum = p.tailnum
    LEFT JOIN ${scan(at('airports.csv'))} o ON origin = o.faa
    JOIN ${scan(at('airports.csv'))} d ON dest = d.faa`;
  const digestOf = (rows) => `SELECT count(*), sum(hash(*COLUMNS(*))) FROM (${rows})`;
  const database = await (await DuckDBInstance.create()).connect();
  const digests = await database.runAndReadAll(`${digestOf(expected)} UNION ALL ${digestOf(`FROM ${scan(output)}`)}`);
  const [ofSql, ofOurs] = digests.getRowsJS();
  expect(ofOurs).toEqual(ofSql);
});
