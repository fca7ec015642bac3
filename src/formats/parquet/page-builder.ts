// Builds Parquet pages of version 1: compresses each body with Snappy, and puts a header with a checksum before it.
import { crc32 } from 'node:zlib';
import { Encodings, PageTypes } from 'hyparquet/src/constants.js';
import { ByteWriter } from 'hyparquet-writer/src/bytewriter.js';
import type { Workspace } from './allocator.js';
import { SLACK } from './codes.js';
import { i32, struct, writeStruct } from './thrift.js';

/** The kind of a page: a data page with its values in one of two encodings, or a dictionary page. */
type PageEncoding = 'PLAIN' | 'RLE_DICTIONARY' | 'DICTIONARY';

interface PageFacts {
  /** The size of the page's body before it was compressed. */
  size: number;
  stored: Uint8Array;
  entries: number;
  encoding: PageEncoding;
}

const [PLAIN, RLE] = [Encodings.indexOf('PLAIN'), Encodings.indexOf('RLE')];
const header = new ByteWriter();

/** Serialises a page's header. The returned bytes are valid until the next call. */
export function pageHeader({ size, stored, entries, encoding }: PageFacts): Uint8Array {
  const isDictionary = encoding === 'DICTIONARY';
  header.index = 0;
  writeStruct(header, [
    i32(1, PageTypes.indexOf(isDictionary ? 'DICTIONARY_PAGE' : 'DATA_PAGE')),
    i32(2, size),
    i32(3, stored.length),
    i32(4, crc32(stored) | 0),
    isDictionary
      ? struct(7, [i32(1, entries), i32(2, PLAIN)])
      : struct(5, [i32(1, entries), i32(2, Encodings.indexOf(encoding)), i32(3, RLE), i32(4, RLE)]),
  ]);
  return header.getBytes();
}

/** A finished page, with its header. Its `size` counts the header too. */
export interface Page {
  bytes: Uint8Array;
  size: number;
}

/**
 * Compresses some bytes into a finished page. The page lies in the workspace's scratch area, so it must be copied
 * before that area is used again.
 */
export function pageOf(space: Workspace, start: number, end: number, entries: number, encoding: PageEncoding): Page {
  const { instance } = space;
  const size = end - start;
  const to = space.scratch.fit(size + (size >> 2) + 2 * SLACK) + SLACK;
  const storedEnd = instance.wasm.compress(start, end, to);
  const head = pageHeader({ size, stored: instance.bytes.subarray(to, storedEnd), entries, encoding });
  instance.bytes.set(head, to - head.length);
  return { bytes: instance.bytes.subarray(to - head.length, storedEnd), size: head.length + size };
}
