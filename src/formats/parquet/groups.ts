// Reads what a footer says about one row group. The numbers that `id` is compared with are field ids in parquet.thrift.
import type { CompressionCodec } from 'hyparquet';
import { CompressionCodecs, ParquetTypes } from 'hyparquet/src/constants.js';
import type { ByteRange } from '../../storage/file-system.js';
import { DATE, UNSIGNED } from './codes.js';
import { Unreadable } from './faults.js';
import type { Leaf } from './schema.js';
import type { ThriftCursor } from './thrift-cursor.js';

/** A column chunk: one leaf's pages in one row group. Its range is where they lie in the file. */
export interface Chunk extends ByteRange {
  codec: CompressionCodec;
  /** The size of the chunk's pages once they are decompressed. */
  size: number;
  /** The stored size of the dictionary page, or 0 if the footer names none. */
  dictionaryBytes: number;
  /** The number of pages, or 0 if the footer does not count them. */
  pages: number;
  /** The number of entries that are not null, as far as the footer says. */
  values: number;
  /** The estimated total size of the chunk's values, for a type whose values differ in length. */
  valueBytes: number;
  /** The least and the greatest stored number of a leaf of dates or of 64-bit integers, if the footer has them. */
  bounds?: [bigint, bigint];
  /** True if the pages are encrypted, or are in another file. */
  isOutOfReach: boolean;
  /** The offset in the footer of the chunk's ColumnChunk struct, which `Footer.metadataOf` can decode in full. */
  thriftStart: number;
}

export interface Group {
  rows: number;
  /** The chunk of each leaf, by the leaf's index. */
  chunks: Chunk[];
}

export const sizeOf = ({ start, end }: ByteRange): number => end - start;

/** Returns about where a row group lies in its file. */
export function rangeOfGroup({ chunks }: Group): ByteRange {
  const start = chunks[0]?.start ?? 0;
  return { start, end: chunks.reduce((end, chunk) => end + sizeOf(chunk), start) };
}

/** Passes over a RowGroup struct, and returns its number of rows. */
export function countRows(cursor: ThriftCursor): number {
  let rows = Number.NaN;
  for (let id = cursor.field(0); id !== 0; id = cursor.field(id)) {
    if (id === 3) rows = cursor.integer();
    else cursor.skip();
  }
  if (!(rows >= 0)) throw misfit();
  return rows;
}

const misfit = (): Unreadable => new Unreadable("a row group doesn't fit the schema");

/** Reads a RowGroup struct. `data` is the part of the file in which pages can lie. */
export function readGroup(cursor: ThriftCursor, leaves: Leaf[], data: ByteRange): Group {
  const group: Group = { rows: 0, chunks: [] };
  for (let id = cursor.field(0); id !== 0; id = cursor.field(id)) {
    if (id === 3) group.rows = cursor.integer();
    else if (id !== 1) cursor.skip();
    else if (cursor.list() !== leaves.length) throw misfit();
    else group.chunks = leaves.map((leaf) => readChunk(cursor, leaf, data));
  }
  if (group.chunks.length !== leaves.length) throw misfit();
  return group;
}

function readChunk(cursor: ThriftCursor, leaf: Leaf, data: ByteRange): Chunk {
  const chunk: Chunk = {
    start: 0,
    end: 0,
    codec: 'UNCOMPRESSED',
    size: 0,
    dictionaryBytes: 0,
    pages: 0,
    values: 0,
    valueBytes: 0,
    bounds: undefined,
    isOutOfReach: true,
    thriftStart: cursor.at,
  };
  let isElsewhere = false;
  let physical: string | undefined;
  for (let id = cursor.field(0); id !== 0; id = cursor.field(id)) {
    if (id === 1) isElsewhere = cursor.binary() > 0;
    else if (id === 3) physical = readMetadata(cursor, leaf, chunk) ?? '';
    else cursor.skip();
    // Field 8 says how the chunk is encrypted.
    isElsewhere ||= id === 8;
  }
  if (isElsewhere || physical === undefined) return { ...chunk, start: 0, end: 0, values: 0, valueBytes: 0 };
  if (!(chunk.start >= data.start && chunk.end >= chunk.start && chunk.end <= data.end) || physical !== leaf.physical) {
    throw new Unreadable('the footer gives a column chunk an impossible position or the wrong type');
  }
  chunk.isOutOfReach = false;
  return chunk;
}

/** The assumed length of a value in bytes, when the footer has no bounds from which to estimate it. */
const USUAL_VALUE_BYTES = 16;

/** Reads a ColumnMetaData struct into the chunk, and returns the chunk's physical type. */
function readMetadata(cursor: ThriftCursor, leaf: Leaf, chunk: Chunk): string | undefined {
  let physical: string | undefined;
  let storedBytes = Number.NaN;
  let dataStart = Number.NaN;
  let dictionaryStart = 0;
  let entries = 0;
  let statistics: Statistics | undefined;
  let valueBytes: number | undefined;
  for (let id = cursor.field(0); id !== 0; id = cursor.field(id)) {
    if (id === 1) physical = ParquetTypes[cursor.integer()];
    else if (id === 4) chunk.codec = CompressionCodecs[cursor.integer()];
    else if (id === 5) entries = cursor.integer();
    else if (id === 6) chunk.size = cursor.integer();
    else if (id === 7) storedBytes = cursor.integer();
    else if (id === 9) dataStart = cursor.integer();
    else if (id === 11) dictionaryStart = cursor.integer();
    else if (id === 12) statistics = readStatistics(cursor, leaf);
    else if (id === 13) for (let left = cursor.list(); left > 0; left--) chunk.pages += integerIn(cursor, 3) ?? 0;
    else if (id === 16) valueBytes = integerIn(cursor, 1);
    else cursor.skip();
  }
  // An offset of zero means that there is no dictionary.
  chunk.start = Math.min(dictionaryStart || dataStart, dataStart);
  chunk.end = chunk.start + storedBytes;
  chunk.dictionaryBytes = dataStart - chunk.start;
  chunk.values = Math.max(entries - (statistics?.nulls ?? 0), 0);
  chunk.bounds = statistics?.bounds;
  const usual = statistics?.boundBytes ?? USUAL_VALUE_BYTES;
  chunk.valueBytes = valueBytes ?? Math.max(chunk.size - 4 * chunk.values, usual * chunk.values);
  return physical;
}

/** Passes over a struct, and returns one of its integer fields. */
function integerIn(cursor: ThriftCursor, wantedId: number): number | undefined {
  let value: number | undefined;
  for (let id = cursor.field(0); id !== 0; id = cursor.field(id)) {
    if (id === wantedId) value = cursor.integer();
    else cursor.skip();
  }
  return value;
}

interface Statistics extends Pick<Chunk, 'bounds'> {
  nulls: number;
  /** The mean length of the least and the greatest value. */
  boundBytes?: number;
}

/** Fields 5 and 6 of a Statistics struct are its greatest and least value. They replace the deprecated 1 and 2. */
function readStatistics(cursor: ThriftCursor, leaf: Leaf): Statistics {
  let nulls = 0;
  let least: bigint | undefined;
  let greatest: bigint | undefined;
  let [lengths, count] = [0, 0];
  for (let id = cursor.field(0); id !== 0; id = cursor.field(id)) {
    if (id === 3) nulls = cursor.integer();
    else if (id === 4 || id > 6) cursor.skip();
    else {
      const length = cursor.binary();
      const bound = length === leaf.width ? numberBefore(cursor, leaf) : undefined;
      if (id === 1 || id === 5) greatest = bound;
      else least = bound;
      lengths += length;
      count++;
    }
  }
  const bounds: Chunk['bounds'] = least === undefined || greatest === undefined ? undefined : [least, greatest];
  return { nulls, bounds, boundBytes: count > 0 ? lengths / count : undefined };
}

function numberBefore({ bytes, at }: ThriftCursor, { physical, kind }: Leaf): bigint | undefined {
  if (physical === 'INT64') return kind === UNSIGNED ? bytes.readBigUInt64LE(at - 8) : bytes.readBigInt64LE(at - 8);
  return physical === 'INT32' && kind === DATE ? BigInt(bytes.readInt32LE(at - 4)) : undefined;
}
