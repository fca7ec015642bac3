// Reads a file's footer, which has its schema and says where its row groups lie.
//
// Nearly all of a large footer describes row groups. They stay as bytes, and are decoded one at a time whenever they are
// walked through. The library decodes the rest, which the files of a table mostly share, so the last result is kept.
import type { SchemaElement } from 'hyparquet';
import { parquetMetadata } from 'hyparquet/src/metadata.js';
import { deserializeTCompactProtocol } from 'hyparquet/src/thrift.js';
import { viewOf } from '../../base/bytes.js';
import { collectGarbage, HUGE_BYTES } from '../../base/garbage.js';
import type { ByteRange } from '../../storage/file-system.js';
import type { Origin } from '../../storage/source.js';
import { ARROW_SCHEMA, type ArrowMeaning, readArrowSchema } from './arrow-schema.js';
import { decoding, LARGEST_FOOTER, located, Unreadable } from './faults.js';
import { type Chunk, countRows, type Group, readGroup } from './groups.js';
import { annotationName } from './leaf-types.js';
import { rangeIndexOf } from './range-index.js';
import { type Leaf, readSchema, type StoredColumn } from './schema.js';
import { ThriftCursor } from './thrift-cursor.js';

export const MAGIC = 'PAR1';
const ENCRYPTED_MAGIC = 'PARE';
/** A Parquet file ends with these 8 bytes: its footer's length, and the magic bytes `PAR1`. */
const END_BYTES = 8;
const USUAL_FOOTER_BYTES = 1 << 16;

const NO_SENSE = 'its footer is malformed';

/** A Thrift struct as the library decodes it, with a member such as `field_3` for each field. */
export type RawStruct = ReturnType<typeof deserializeTCompactProtocol>;

export interface Footer {
  columns: StoredColumn[];
  rows: number;
  /** The footer's key-value metadata. */
  properties: Map<string, string>;
  /** Decodes the row groups that have rows, one at a time. */
  groups(): Generator<Group>;
  /** Decodes a chunk's whole ColumnChunk struct. Given no chunk, it decodes FileMetaData without the row groups. */
  metadataOf(chunk?: Chunk): RawStruct;
}

/** A Parquet file, or the temporary file that stands in for one of its row groups. */
export type PageSource = Pick<Origin, 'name' | 'open'>;

export async function readRange(file: PageSource, start: number, into: Buffer): Promise<Buffer> {
  const reader = await file.open({ start, end: start + into.length });
  if ((await reader.fill(into).finally(reader.close)) < into.length) throw new Unreadable('it ends too early');
  return into;
}

/** Reads a file's last bytes, which usually hold its whole footer. */
export const readTail = (file: Origin, length = USUAL_FOOTER_BYTES): Promise<Buffer> => {
  const { size = 0 } = file;
  const start = Math.max(size - length, 0);
  return readRange(file, start, Buffer.allocUnsafeSlow(size - start));
};

/** Reads and decodes a file's footer. A caller with many files may start `readTail` for them ahead of time. */
export async function readFooter(file: Origin, tail = readTail(file)): Promise<Footer> {
  try {
    const thrift = await footerBytes(file, await tail);
    return decoding(NO_SENSE, () => decodeFooter(file, thrift));
  } catch (error) {
    throw located(error, file.name);
  }
}

/** Returns the bytes of the footer, followed by its length and the magic bytes. */
async function footerBytes(file: Origin, tail: Buffer): Promise<Buffer> {
  const { size = 0 } = file;
  const magic = tail.toString('latin1', tail.length - MAGIC.length);
  if (magic === ENCRYPTED_MAGIC) throw new Unreadable('the Parquet file is encrypted', 'Write a decrypted copy.');
  if (magic !== MAGIC || size < END_BYTES + MAGIC.length) throw await unfinished(file, size);
  const length = tail.readUInt32LE(tail.length - END_BYTES) + END_BYTES;
  if (length > size - MAGIC.length) throw new Unreadable('its footer is longer than the file');
  if (length > LARGEST_FOOTER) {
    const reason = `the footer is larger than the limit of ${LARGEST_FOOTER >> 20} MB`;
    throw new Unreadable(reason, 'Write the file again with larger row groups, or as several files.');
  }
  // Garbage is collected before a huge footer is read, because an earlier one may not have been freed yet.
  if (length > HUGE_BYTES) await collectGarbage();
  return length > tail.length ? readTail(file, length) : tail.subarray(-length);
}

function decodeFooter({ name, size = 0 }: Origin, thrift: Buffer): Footer {
  const { rows, counted, list } = outline(new ThriftCursor(thrift));
  // Some writers leave the file's total number of rows at zero.
  if (counted.rows !== 0 && rows !== counted.rows)
    throw new Unreadable("the row counts of its row groups don't add up to its total");
  const { columns, leaves, properties, bytes } = schemaOf(without(thrift, [counted, list]));
  const index = rangeIndexOf(properties.get('pandas'), columns, rows);
  const data = { start: MAGIC.length, end: size - thrift.length };
  return {
    columns: index ? [...columns, index] : columns,
    rows,
    properties,
    *groups() {
      const cursor = new ThriftCursor(thrift, list.start);
      try {
        for (let left = cursor.list(); left > 0; left--) {
          const { at } = cursor;
          // A row group with no rows is skipped, because its offsets may be invalid.
          if (list.emptyGroups.has(at)) countRows(cursor);
          else yield decoding(NO_SENSE, () => readGroup(cursor, leaves, data));
        }
      } catch (error) {
        throw located(error, name);
      }
    },
    metadataOf: (chunk) =>
      deserializeTCompactProtocol({ view: viewOf(chunk ? thrift : bytes), offset: chunk?.thriftStart ?? 0 }),
  };
}

/** Finds the two fields of FileMetaData that differ among a table's files: its count of rows and its list of row groups. */
function outline(cursor: ThriftCursor) {
  const counted = { start: 0, end: 0, rows: 0 };
  const list = { start: 0, end: 0, emptyGroups: new Set<number>() };
  let rows = 0;
  for (let id = cursor.field(0); id !== 0; id = cursor.field(id)) {
    const start = cursor.at;
    if (id === 3) Object.assign(counted, { start, rows: cursor.integer(), end: cursor.at });
    else if (id !== 4) cursor.skip();
    else {
      for (let left = cursor.list(); left > 0; left--) {
        const { at } = cursor;
        const own = countRows(cursor);
        if (own === 0) list.emptyGroups.add(at);
        rows += own;
      }
      Object.assign(list, { start, end: cursor.at });
    }
  }
  if (counted.end === 0 || list.end === 0) throw new Unreadable(NO_SENSE);
  return { rows, counted, list };
}

/**
 * Copies a footer with each of two Thrift values, its row count and its list of row groups, replaced by a zero byte.
 * Thrift reads that byte as 0 or as an empty list.
 */
function without(thrift: Buffer, values: ByteRange[]): Buffer {
  const [first, second] = values.toSorted((a, b) => a.start - b.start);
  const zero = Buffer.alloc(1);
  const between = thrift.subarray(first.end, second.start);
  const bytes = Buffer.concat([thrift.subarray(0, first.start), zero, between, zero, thrift.subarray(second.end)]);
  bytes.writeUInt32LE(bytes.length - END_BYTES, bytes.length - END_BYTES);
  return bytes;
}

let lastSchema: { bytes: Buffer; columns: StoredColumn[]; leaves: Leaf[]; properties: Map<string, string> } | undefined;

function schemaOf(bytes: Buffer) {
  if (lastSchema?.bytes.equals(bytes)) return lastSchema;
  const { schema, key_value_metadata = [] } = parquetMetadata(bytes, { geoparquet: false });
  const properties = new Map(key_value_metadata.map(({ key, value = '' }) => [key, value]));
  const meanings = arrowMeanings(schema, properties.get(ARROW_SCHEMA));
  lastSchema = { bytes, properties, ...readSchema(schema, meanings, properties) };
  return lastSchema;
}

/**
 * Returns what Arrow's schema says about each leaf. As in Arrow's own readers, a schema that doesn't fit the file is
 * ignored, since other programs copy it without updating it.
 */
function arrowMeanings(schema: SchemaElement[], text?: string): ArrowMeaning[] {
  const leaves = schema.filter(({ type, num_children }) => type && !num_children);
  if (!text || !leaves.some((leaf) => leaf.type === 'INT64' && !annotationName(leaf))) return [];
  const meanings = readArrowSchema(text);
  return meanings.length === leaves.length ? meanings : [];
}

async function unfinished(file: Origin, size: number): Promise<Unreadable> {
  const start = await readRange(file, 0, Buffer.alloc(Math.min(size, MAGIC.length)));
  if (start.toString('latin1') !== MAGIC) {
    return new Unreadable('this is not a Parquet file', 'Give its format with --format, or an ending that fits it.');
  }
  const remedy = 'Copy it again, or wait until the program that writes it has finished.';
  return new Unreadable('the Parquet file is truncated: it has no footer', remedy);
}
