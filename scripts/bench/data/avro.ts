// Five million posts as an Avro container file, in blocks of about 64 KB compressed with deflate.
import { closeSync, openSync, writeFileSync } from 'node:fs';
import { deflateRawSync } from 'node:zlib';
import { type Schema, Type } from 'avsc';
import { sheetAsCsv, sheetRows } from './formats';
import type { Table } from './tables';

const FIELDS = [
  { name: 'user_id', type: ['null', 'long'] },
  { name: 'post_id', type: ['null', 'long'] },
  { name: 'title', type: ['null', 'string'] },
];
const BLOCK_ROWS = 1500;
const MARKER = Buffer.from('sixteen  letters');
const TIMES_THE_SHEET = 5;

const plain: Table = {
  ...sheetAsCsv,
  file: 'avro-posts.csv',
  write: (path, scale) => sheetAsCsv.write(path, TIMES_THE_SHEET * scale),
};

export const avroPosts: Table = {
  ...plain,
  file: 'posts.avro',
  plain,
  write: (path, scale) => writeAvro(path, FIELDS, typedPosts(scale)),
};

function* typedPosts(scale: number): Generator<unknown[]> {
  for (const [user, post, title] of sheetRows(TIMES_THE_SHEET * scale)) yield [Number(user), Number(post), title];
}

export function writeAvro(path: string, fields: { name: string; type: Schema }[], rows: Iterable<unknown[]>): void {
  const schema: Schema = { type: 'record', name: 'Post', fields };
  const [record, long, bytes] = [schema, 'long', 'bytes'].map((type) => Type.forSchema(type));
  const meta = { 'avro.schema': JSON.stringify(schema), 'avro.codec': 'deflate' };
  const file = openSync(path, 'w');
  const write = (...pieces: Buffer[]): void => writeFileSync(file, Buffer.concat([...pieces, MARKER]));
  write(Buffer.from('Obj\x01'), Type.forSchema({ type: 'map', values: 'string' }).toBuffer(meta));
  const block: Buffer[] = [];
  const flush = (): void =>
    write(long.toBuffer(block.length), bytes.toBuffer(deflateRawSync(Buffer.concat(block.splice(0)))));
  for (const row of rows) {
    const values = Object.fromEntries(fields.map(({ name }, column) => [name, row[column]]));
    if (block.push(record.toBuffer(values)) === BLOCK_ROWS) flush();
  }
  flush();
  closeSync(file);
}
