import type { ColumnChunk, CompressionCodec, ParquetParsers, RowGroup, SchemaElement } from 'hyparquet';
import { parquetMetadata } from 'hyparquet/src/metadata.js';
import type { ByteRange } from '../../storage/file-system.js';
import type { Origin } from '../../storage/source.js';
import { ARROW_SCHEMA, type ArrowMeaning, readArrowSchema } from './arrow-schema.js';
import { decoding, LARGEST_FOOTER, located, Unreadable } from './faults.js';
import { annotationName } from './leaf-types.js';
import { rangeIndexOf } from './range-index.js';
import { type Leaf, readSchema, type Shape } from './schema.js';

export const MAGIC = 'PAR1';
const ENCRYPTED_MAGIC = 'PARE';
/** The footer's length, and the magic. */
const END_BYTES = 8;
const USUAL_FOOTER_BYTES = 1 << 16;

/** One leaf's pages in one row group. */
export interface Chunk extends ByteRange {
  codec: CompressionCodec;
  /** Its entries that are not null, as far as the footer says. */
  values: number;
  /** About how many bytes they have, if they differ in length. */
  valueBytes: number;
  /** The least and the greatest number that is stored in the column, if the footer has them. */
  bounds?: [bigint, bigint];
  /** Its pages are encrypted, or in another file. */
  isOutOfReach: boolean;
}

export interface Group {
  rows: number;
  /** By the leaf's index. */
  chunks: Chunk[];
}

export interface Footer {
  columns: Shape[];
  groups: Group[];
  /** The footer as it is stored. */
  thrift: Buffer;
}

export async function readRange(file: Origin, start: number, into: Buffer): Promise<Buffer> {
  const reader = await file.open({ start, end: start + into.length });
  if ((await reader.fill(into).finally(reader.close)) < into.length) throw new Unreadable('it ends too early');
  return into;
}

export const readFooter = (file: Origin): Promise<Footer> =>
  footerOf(file).catch((error) => Promise.reject(located(error, file.name)));

async function footerOf(file: Origin): Promise<Footer> {
  const { size = 0 } = file;
  const readEnd = (length: number) => readRange(file, size - length, Buffer.allocUnsafeSlow(length));
  let end = await readEnd(Math.min(size, USUAL_FOOTER_BYTES));
  const magic = end.toString('latin1', end.length - MAGIC.length);
  if (magic === ENCRYPTED_MAGIC) throw new Unreadable('the Parquet file is encrypted', 'Write a decrypted copy.');
  if (magic !== MAGIC || size < END_BYTES + MAGIC.length) throw await unfinished(file, size);
  const length = end.readUInt32LE(end.length - END_BYTES) + END_BYTES;
  if (length > size - MAGIC.length) throw new Unreadable('its footer is longer than the file');
  if (length > LARGEST_FOOTER) {
    const reason = `the footer is larger than the limit of ${LARGEST_FOOTER >> 20} MB`;
    throw new Unreadable(reason, 'Write the file again with larger row groups, or as several files.');
  }
  if (length > end.length) end = await readEnd(length);
  return decoding('its footer makes no sense', () => {
    const {
      schema,
      row_groups,
      num_rows,
      key_value_metadata = [],
    } = parquetMetadata(end, { geoparquet: false, parsers: RAW_TIMES });
    const properties = new Map(key_value_metadata.map(({ key, value = '' }) => [key, value]));
    const { columns, leaves } = readSchema(schema, arrowMeanings(schema, properties.get(ARROW_SCHEMA)), properties);
    const groups = row_groups
      .filter((group) => group.num_rows !== 0n)
      .map((group) => groupOf(group, leaves, size - length));
    const rows = groups.reduce((total, group) => total + group.rows, 0);
    // Some writers leave the file's count at zero.
    if (num_rows !== 0n && rows !== Number(num_rows)) throw new Unreadable("its row groups don't add up to its rows");
    const index = rangeIndexOf(properties.get('pandas'), columns, rows);
    return { columns: index ? [...columns, index] : columns, groups, thrift: end.subarray(-length) };
  });
}

/** The library would make a `Date` of a time's bounds, which holds fewer years than a file can. */
const RAW_TIMES = {
  timestampFromMilliseconds: BigInt,
  timestampFromMicroseconds: BigInt,
  timestampFromNanoseconds: BigInt,
  dateFromDays: BigInt,
} as unknown as ParquetParsers;

/** The files of a table mostly have one schema, so the last is kept. */
let lastArrowSchema: { text: string; meanings: ArrowMeaning[] } | undefined;

/** As in Arrow's own readers, a schema that doesn't fit the file is ignored, since other programs copy it blindly. */
function arrowMeanings(schema: SchemaElement[], text?: string): ArrowMeaning[] {
  const leaves = schema.filter(({ type, num_children }) => type && !num_children);
  if (!text || !leaves.some((leaf) => leaf.type === 'INT64' && !annotationName(leaf))) return [];
  if (lastArrowSchema?.text !== text) lastArrowSchema = { text, meanings: readArrowSchema(text) };
  return lastArrowSchema.meanings.length === leaves.length ? lastArrowSchema.meanings : [];
}

async function unfinished(file: Origin, size: number): Promise<Unreadable> {
  const start = await readRange(file, 0, Buffer.alloc(Math.min(size, MAGIC.length)));
  if (start.toString('latin1') !== MAGIC) {
    return new Unreadable('this is not a Parquet file', 'Give its format with --format, or an ending that fits it.');
  }
  const remedy = 'Copy it again, or wait until the program that writes it has finished.';
  return new Unreadable('the Parquet file is truncated: it has no footer', remedy);
}

function groupOf({ num_rows, columns }: RowGroup, leaves: Leaf[], dataEnd: number): Group {
  const rows = Number(num_rows);
  if (!(rows > 0) || columns.length !== leaves.length) throw new Unreadable("a row group doesn't fit the schema");
  return { rows, chunks: columns.map((column, index) => chunkOf(column, leaves[index], dataEnd)) };
}

/** For a dictionary's values, when the footer has none to go by. */
const USUAL_VALUE_BYTES = 16;

function chunkOf({ meta_data: chunk, file_path, crypto_metadata }: ColumnChunk, leaf: Leaf, dataEnd: number): Chunk {
  if (!chunk || file_path || crypto_metadata) {
    return { start: 0, end: 0, codec: 'UNCOMPRESSED', values: 0, valueBytes: 0, isOutOfReach: true };
  }
  const { codec, statistics = {}, size_statistics, dictionary_page_offset, data_page_offset } = chunk;
  // Zero means that there is no dictionary.
  const start = Math.min(Number(dictionary_page_offset || data_page_offset), Number(data_page_offset));
  const end = start + Number(chunk.total_compressed_size);
  if (!(start >= MAGIC.length && end >= start && end <= dataEnd) || chunk.type !== leaf.physical) {
    throw new Unreadable("a column's pages are not where or what its footer says");
  }
  const values = Math.max(Number(chunk.num_values) - Number(statistics.null_count ?? 0), 0) || 0;
  const { min_value: least = statistics.min, max_value: greatest = statistics.max } = statistics;
  const usual = least === undefined ? USUAL_VALUE_BYTES : `${least}${greatest}`.length / 2;
  const guess = Math.max(Number(chunk.total_uncompressed_size) - 4 * values, usual * values) || 0;
  const valueBytes = Number(size_statistics?.unencoded_byte_array_data_bytes ?? guess);
  const bounds: Chunk['bounds'] =
    typeof least === 'bigint' && typeof greatest === 'bigint' ? [least, greatest] : undefined;
  return { start, end, codec, values, valueBytes, bounds, isOutOfReach: false };
}
