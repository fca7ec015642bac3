// DuckDB and hyparquet-writer make the files, and DuckDB says what is in ours.
import { readFileSync } from 'node:fs';
import { DuckDBInstance } from '@duckdb/node-api';
import { parquetMetadata } from 'hyparquet';
import { deserializeTCompactProtocol } from 'hyparquet/src/thrift.js';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { ByteWriter } from 'hyparquet-writer/src/bytewriter.js';
import { writeMetadata } from 'hyparquet-writer/src/metadata.js';
import { serializeTCompactProtocol } from 'hyparquet-writer/src/thrift.js';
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

/** A file of one required column, whose pages are each a header's fields and its bytes. */
export function byHand(type, rows, pages, { codec = 'UNCOMPRESSED', schema, properties = {} } = {}) {
  const file = new ByteWriter();
  file.appendBytes(Buffer.from('PAR1'));
  for (const [header, bytes] of pages) {
    serializeTCompactProtocol(file, { field_1: 0, field_2: bytes.length, field_3: bytes.length, ...header });
    file.appendBytes(Buffer.from(bytes));
  }
  const size = BigInt(file.offset - 4);
  const chunk = { type, codec, encodings: [], path_in_schema: ['v'], num_values: BigInt(rows), data_page_offset: 4n };
  const columns = [
    { file_offset: 0n, meta_data: { ...chunk, total_uncompressed_size: size, total_compressed_size: size } },
  ];
  writeMetadata(file, {
    version: 1,
    schema: [{ name: 'root', num_children: 1 }, ...(schema ?? [{ name: 'v', type, repetition_type: 'REQUIRED' }])],
    key_value_metadata: Object.entries(properties).map(([key, value]) => ({ key, value })),
    num_rows: BigInt(rows),
    row_groups: [{ columns, num_rows: BigInt(rows), total_byte_size: size }],
  });
  file.appendBytes(Buffer.from('PAR1'));
  return Buffer.from(file.getBytes());
}

export const dataPage = (entries, encoding = 0) => ({
  field_5: { field_1: entries, field_2: encoding, field_3: 3, field_4: 3 },
});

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

/** Returns the file with its footer changed by `edit`, which gets the footer's Thrift with its fields by number. */
export function withFooter(file, edit) {
  const start = file.length - 8 - file.readUInt32LE(file.length - 8);
  const view = new DataView(file.buffer, file.byteOffset + start, file.length - start);
  const footer = deserializeTCompactProtocol({ view, offset: 0 });
  edit(footer);
  const end = new ByteWriter();
  serializeTCompactProtocol(end, footer);
  end.appendUint32(end.offset);
  return Buffer.concat([file.subarray(0, start), end.getBytes(), Buffer.from('PAR1')]);
}
