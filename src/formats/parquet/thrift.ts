// These helpers build the fields of Thrift structs with explicit types, so that the library need not guess them.
import type { ByteWriter } from 'hyparquet-writer/src/bytewriter.js';
import { serializeTCompactProtocol, ThriftStruct } from 'hyparquet-writer/src/thrift.js';
import type { ByteText } from '../../base/text.js';

export type Field = ThriftStruct['fields'][number];

// These are the numbers that Thrift's compact protocol has for its types.
const FALSE = 2;
const I32 = 5;
const I64 = 6;
const BINARY = 8;
const LIST = 9;
const STRUCT = 12;

// In these helpers, a field whose value is undefined is left out of its struct.
export const i32 = (id: number, value: number): Field => [id, I32, value];
export const i64 = (id: number, value?: number): Field => [id, I64, value === undefined ? value : BigInt(value)];
export const falseIf = (id: number, isFalse?: boolean): Field => [id, FALSE, isFalse ? false : undefined];
export const binary = (id: number, text?: ByteText): Field => [
  id,
  BINARY,
  text === undefined ? text : Buffer.from(text, 'latin1'),
];
export const list = (id: number, items: Field[2][]): Field => [id, LIST, items];
export const struct = (id: number, fields: Field[]): Field => [id, STRUCT, structOf(fields)];

export const structOf = (fields: Field[]): ThriftStruct => new ThriftStruct(fields);

export const writeStruct = (writer: ByteWriter, fields: Field[]): void =>
  serializeTCompactProtocol(writer, structOf(fields) as object as Record<string, never>);

/**
 * Writes the header of a list of structs, with a field id one above the last field's. The caller writes the structs.
 */
export function startStructList(writer: ByteWriter, count: number): void {
  writer.appendUint8((1 << 4) | LIST);
  writer.appendUint8((Math.min(count, 15) << 4) | STRUCT);
  if (count >= 15) writer.appendVarInt(count);
}
