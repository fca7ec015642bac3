// Encodes and decodes the messages between Node and the Java adapter. A field is a byte string that follows its length.
// See adapter/mrjoin/Fields.java.
import { JoinError } from '../../base/errors.js';
import type { ByteReader } from '../byte-reader.js';

export type Field = string | number | Uint8Array;

function bigEndian(number: number): Buffer {
  const bytes = Buffer.allocUnsafe(4);
  bytes.writeInt32BE(number);
  return bytes;
}

export function encodeField(field: Field): Uint8Array[] {
  const bytes = typeof field === 'object' ? field : Buffer.from(String(field));
  return [bigEndian(bytes.length), bytes];
}

const lengthOf = (field: Field): number =>
  typeof field === 'object' ? field.length : Buffer.byteLength(String(field));

/**
 * Encodes a list of fields, which starts with their count. It is written into a single buffer, as a job's splits may
 * have millions of fields.
 */
export function encodeList(fields: Field[]): Buffer {
  const list = Buffer.allocUnsafe(fields.reduce((size: number, field) => size + 4 + lengthOf(field), 4));
  let at = list.writeInt32BE(fields.length);
  for (const field of fields) {
    if (typeof field === 'object') list.set(field, at + 4);
    const length = typeof field === 'object' ? field.length : list.write(String(field), at + 4);
    at = list.writeInt32BE(length, at) + length;
  }
  return list;
}

export async function readExactly(reader: ByteReader, into: Buffer): Promise<Buffer> {
  if ((await reader.fill(into)) === into.length) return into;
  throw new JoinError('IO', 'the data from Hadoop ended in the middle of a record', "Look in Hadoop's logs.", {
    file: reader.name,
  });
}

export const readLength = async (reader: ByteReader): Promise<number> =>
  (await readExactly(reader, Buffer.allocUnsafe(4))).readInt32BE();

export const readField = async (reader: ByteReader): Promise<Buffer> =>
  readExactly(reader, Buffer.allocUnsafe(await readLength(reader)));

export async function readList(reader: ByteReader): Promise<Buffer[]> {
  const fields: Buffer[] = [];
  for (let count = await readLength(reader); count > 0; count--) fields.push(await readField(reader));
  return fields;
}

export const isAtEnd = async (reader: ByteReader): Promise<boolean> => (await reader.peek(1)).length === 0;
