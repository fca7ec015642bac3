// Reads a Parquet page: parses its header, decompresses its body, and finds its levels and values.
import { crc32 } from 'node:zlib';
import type { CompressionCodec, Encoding } from 'hyparquet';
import { parquetHeader } from 'hyparquet/src/column.js';
import { viewOf } from '../../base/bytes.js';
import type { Area, Workspace } from './allocator.js';
import { decompress } from './decompress.js';
import { checkPageSize, decoding, Unreadable } from './faults.js';
import type { Leaf } from './schema.js';

export interface PageHeader {
  kind: 'dictionary' | 'data' | 'other';
  headerBytes: number;
  storedBytes: number;
  size: number;
  entries: number;
  encoding: Encoding;
  crc?: number;
  /** The details of a version 2 data page, whose levels come first and are never compressed. */
  second?: { repeatBytes: number; levelBytes: number; isCompressed: boolean };
  /** The encodings of the repetition and the definition levels, in a version 1 data page. */
  levelEncodings?: Encoding[];
}

const NO_SENSE = "a page's header is malformed";

export function readPageHeader(bytes: Uint8Array): PageHeader {
  const reader = { view: viewOf(bytes), offset: 0 };
  const header = decoding(NO_SENSE, () => parquetHeader(reader));
  const { data_page_header: first, data_page_header_v2: second, dictionary_page_header: dictionary } = header;
  const own =
    header.type === 'INDEX_PAGE' ? { num_values: 0, encoding: 'PLAIN' as const } : (first ?? second ?? dictionary);
  const [repeatBytes, levelBytes] = second
    ? [second.repetition_levels_byte_length, second.definition_levels_byte_length]
    : [0, 0];
  const { compressed_page_size: storedBytes, uncompressed_page_size: size } = header;
  const counts = [storedBytes, size, own?.num_values, repeatBytes, levelBytes];
  if (!own || !counts.every((count) => typeof count === 'number' && count >= 0)) throw new Unreadable(NO_SENSE);
  if (repeatBytes + levelBytes > Math.min(storedBytes, size)) throw new Unreadable(NO_SENSE);
  checkPageSize(Math.max(size, storedBytes));
  return {
    kind: own === dictionary ? 'dictionary' : header.type === 'INDEX_PAGE' ? 'other' : 'data',
    headerBytes: reader.offset,
    storedBytes,
    size,
    entries: own.num_values,
    encoding: own.encoding,
    crc: header.crc,
    second: second && { repeatBytes, levelBytes, isCompressed: second.is_compressed !== false },
    levelEncodings: first && [first.repetition_level_encoding, first.definition_level_encoding],
  };
}

export const usesDictionary = ({ encoding }: PageHeader): boolean =>
  encoding === 'RLE_DICTIONARY' || encoding === 'PLAIN_DICTIONARY';

export type Stretch = [from: number, end: number];

/** Returns the stored body of the page at the start of `bytes`, after checking its length and its checksum. */
export function checkedBody({ headerBytes, storedBytes, crc }: PageHeader, bytes: Uint8Array): Uint8Array {
  const stored = bytes.subarray(headerBytes, headerBytes + storedBytes);
  if (stored.length < storedBytes) throw new Unreadable('a page runs past the end of its column');
  if (crc !== undefined && (crc32(stored) | 0) !== crc) throw new Unreadable("a page doesn't match its checksum");
  return stored;
}

/** Decompresses the page at the start of `bytes` into an area of the WebAssembly's memory, and returns its range. */
export function loadPage(header: PageHeader, bytes: Uint8Array, codec: CompressionCodec, area: Area, space: Workspace) {
  const { size, second } = header;
  const stored = checkedBody(header, bytes);
  const start = area.fit(size);
  const levels = second ? second.repeatBytes + second.levelBytes : 0;
  decompress('UNCOMPRESSED', stored.subarray(0, levels), start, levels, space);
  const valueCodec = second?.isCompressed === false ? 'UNCOMPRESSED' : codec;
  decompress(valueCodec, stored.subarray(levels), start + levels, size - levels, space);
  return [start, start + size] as Stretch;
}

export const unknownEncoding = (encoding?: Encoding): Unreadable =>
  new Unreadable(
    `a page has ${encoding ? `the encoding ${encoding}` : 'an unknown encoding'}, which mrjoin can't read there`,
    'Write the file again with a recent pyarrow, Spark or DuckDB.',
  );

/** Returns the range of a part of a page that is preceded by its length in four bytes. */
export function measuredPart([from, end]: Stretch, memory: Buffer): Stretch {
  const length = memory.readUInt32LE(from);
  if (length > end - from - 4) throw new Unreadable('a page ends before its values do');
  return [from + 4, from + 4 + length];
}

export function partsOfPage({ second, levelEncodings = [] }: PageHeader, page: Stretch, leaf: Leaf, memory: Buffer) {
  let [at, end] = page;
  const [repeats, levels] = [leaf.repeat, leaf.level].map((highest, index): Stretch => {
    const hasLength = !second && highest > 0;
    if (hasLength && levelEncodings[index] !== 'RLE') throw unknownEncoding(levelEncodings[index]);
    const length = (index === 0 ? second?.repeatBytes : second?.levelBytes) ?? 0;
    const part: Stretch = hasLength ? measuredPart([at, end], memory) : [at, at + length];
    at = part[1];
    return part;
  });
  return { repeats, levels, values: [at, end] as Stretch };
}

export const bitsFor = (highest: number): number => 32 - Math.clz32(highest);
