// Copies a column chunk from a table into the result, without decompressing its pages.
//
// The pages' headers, checksums and numbers of rows are checked on the way. Every column of a result may hold nulls, so
// a page of a column that can't hold any has to gain definition levels. Snappy lets a literal be put in front of a
// compressed page. Under other codecs the page is turned into a version 2 page, whose levels are not compressed.
import { crc32 } from 'node:zlib';
import type { CompressionCodec, Encoding } from 'hyparquet';
import { Encodings } from 'hyparquet/src/constants.js';
import { readVarInt } from 'hyparquet/src/thrift.js';
import { ByteWriter } from 'hyparquet-writer/src/bytewriter.js';
import { serializeTCompactProtocol } from 'hyparquet-writer/src/thrift.js';
import { bufferOf, viewOf } from '../../base/bytes.js';
import { sum } from '../../base/sum.js';
import type { ChunkStatistics as StoredStatistics } from './chunk-statistics.js';
import type { ChunkStatistics, FinishedChunk } from './frames.js';
import { checkedBody, type PageHeader, readPageHeader, usesDictionary } from './pages.js';
import type { Leaf } from './schema.js';

/** Every reader of Parquet knows these codecs and encodings. Other chunks are encoded again. */
const CODECS: CompressionCodec[] = ['SNAPPY', 'ZSTD', 'GZIP'];
const ENCODINGS: Encoding[] = ['PLAIN', 'PLAIN_DICTIONARY', 'RLE_DICTIONARY', 'RLE'];

// These are Thrift's numbers for the two versions of a data page.
const DATA_PAGE = 0;
const DATA_PAGE_V2 = 3;

export interface CopiedChunk extends Pick<FinishedChunk, 'encodings' | 'size' | 'dictionaryBytes'> {
  pieces: Uint8Array[];
}

/**
 * Returns the bytes of a copied column chunk, or undefined if the chunk has to be decoded and encoded again. A chunk
 * that does not have exactly `rows` rows is never copied.
 */
export function copyChunk(stored: Uint8Array, codec: CompressionCodec, leaf: Leaf, rows: number) {
  if (!CODECS.includes(codec) || leaf.level > 1) return undefined;
  const copy: CopiedChunk = { pieces: [], encodings: ['RLE'], size: 0, dictionaryBytes: 0 };
  let entries = 0;
  for (let at = 0; at < stored.length; ) {
    const header = readPageHeader(stored.subarray(at));
    const page = stored.subarray(at, at + header.headerBytes + header.storedBytes);
    const body = checkedBody(header, page);
    const isDictionary = header.kind === 'dictionary';
    if (isDictionary ? at > 0 : !isUsual(header, leaf, copy.dictionaryBytes > 0)) return undefined;
    const own = isDictionary || leaf.level > 0 ? undefined : withLevels(header, body, codec);
    copy.pieces.push(...(own?.pieces ?? [page]));
    copy.size += own?.size ?? header.headerBytes + header.size;
    if (!copy.encodings.includes(header.encoding)) copy.encodings.push(header.encoding);
    if (isDictionary) copy.dictionaryBytes = page.length;
    else entries += header.entries;
    at += page.length;
  }
  if (entries !== rows) return undefined;
  return leaf.level > 0 ? { ...copy, pieces: [stored] } : copy;
}

/** Converts a copied chunk's statistics from those of the table's footer into those of the result's footer. */
export function copiedStatistics({ nulls, nans, ends, ...cuts }: StoredStatistics, leaf: Leaf): ChunkStatistics {
  const [least, greatest] = ends.map((bytes) => bytes && bufferOf(bytes).toString('latin1'));
  // Writers disagree on whether a field's nulls include those of the structure around it.
  const known = leaf.level === 0 ? 0n : leaf.path.length === 1 ? nulls : undefined;
  const [nullCount, nanCount] = [known, nans].map((count) => (count === undefined ? count : Number(count)));
  return { nulls: nullCount, nans: nanCount, least, greatest, ...cuts };
}

function isUsual(header: PageHeader, { level }: Leaf, hasDictionary: boolean): boolean {
  const { kind, entries, encoding, levelEncodings, second } = header;
  const hasUsualLevels = second ? level > 0 || second.levelBytes === 0 : level === 0 || levelEncodings?.[1] === 'RLE';
  const canBeRead = ENCODINGS.includes(encoding) && (hasDictionary || !usesDictionary(header));
  return kind === 'data' && entries > 0 && header.size > 0 && !second?.repeatBytes && hasUsualLevels && canBeRead;
}

/** Adds definition levels that say that no value is null to a page. Returns the new page and its decompressed size. */
function withLevels(header: PageHeader, body: Uint8Array, codec: CompressionCodec) {
  const { entries, second, crc } = header;
  const run = bytesOf((writer) => {
    writer.appendVarInt(2 * entries);
    writer.appendUint8(1);
  });
  const [encoding, rle] = [header.encoding, 'RLE' as const].map((name) => Encodings.indexOf(name));
  const isFirst = codec === 'SNAPPY' && !second;
  const size = header.size + run.length + (isFirst ? 4 : 0);
  const parts = isFirst ? snappyWithLevels(run, body) : [run, body];
  const description = isFirst
    ? { field_5: { field_1: entries, field_2: encoding, field_3: rle, field_4: rle } }
    : {
        field_8: {
          ...{ field_1: entries, field_2: 0, field_3: entries, field_4: encoding },
          ...{ field_5: run.length, field_6: 0, field_7: second?.isCompressed ?? true },
        },
      };
  const head = bytesOf((writer) =>
    serializeTCompactProtocol(writer, {
      field_1: isFirst ? DATA_PAGE : DATA_PAGE_V2,
      field_2: size,
      field_3: sum(parts.map(({ length }) => length)),
      field_4: crc === undefined ? undefined : parts.reduce((sofar, part) => crc32(part, sofar), 0) | 0,
      ...description,
    }),
  );
  return { pieces: [head, ...parts], size: head.length + size };
}

/**
 * Puts levels in front of a page that is compressed with Snappy. A Snappy stream is its decompressed length and then
 * elements that refer back only by relative offsets, so a literal can be inserted at its start.
 */
function snappyWithLevels(run: Uint8Array, body: Uint8Array): Uint8Array[] {
  const reader = { view: viewOf(body), offset: 0 };
  const size = readVarInt(reader);
  const literalBytes = 4 + run.length;
  const start = bytesOf((writer) => {
    writer.appendVarInt(size + literalBytes);
    writer.appendUint8((literalBytes - 1) << 2);
    writer.appendUint32(run.length);
    writer.appendBytes(run);
  });
  return [start, body.subarray(reader.offset)];
}

function bytesOf(write: (writer: ByteWriter) => void): Uint8Array {
  const writer = new ByteWriter(64);
  write(writer);
  return writer.getBytes();
}
