// DuckDB and hyparquet-writer make the files, and DuckDB says what is in ours.
import { readFileSync } from 'node:fs';
import { DuckDBInstance } from '@duckdb/node-api';
import { parquetMetadata } from 'hyparquet';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { expect } from 'vitest';
import { bytesOf, join } from '../../support/library.mjs';

const database = await (await DuckDBInstance.create(':memory:', { threads: '1' })).connect();

export const sql = async (query) => (await database.runAndReadAll(query)).getRowsJson();

export const save = (query, path, options = '') => sql(`COPY (${query}) TO '${path}' (FORMAT parquet${options})`);

export const written = (columns, options = {}) =>
  Buffer.from(
    parquetWriteBuffer({
      columnData: Object.entries(columns).map(([name, own]) => ({
        name,
        ...(Array.isArray(own) ? { data: own } : own),
      })),
      ...options,
    }),
  );

export const footerOf = (path) => parquetMetadata(readFileSync(path));

export const NO_MATCH = { 'none.csv': 'none\nno such key\n' };

/** Every row of a table, through a join that matches none. */
export const through = (path, at, options) =>
  join([path, at('none.csv')], { leftOn: 1, rightOn: 'none', type: 'anti', overwrite: true, ...options });

export const textOf = async (path, at, options) =>
  (await bytesOf((output) => through(path, at, { outputFormat: 'csv', output, ...options }))).toString();

/** The two queries give the same names, types and rows. */
export async function expectSame(actual, expected) {
  const shape = async (query) => (await sql(`DESCRIBE ${query}`)).map(([name, type]) => [name, type]);
  expect(await shape(actual)).toEqual(await shape(expected));
  const lacking = (a, b) => sql(`FROM ((${a}) EXCEPT ALL (${b})) LIMIT 3`);
  expect({ extra: await lacking(actual, expected), missing: await lacking(expected, actual) }).toEqual({
    extra: [],
    missing: [],
  });
}
