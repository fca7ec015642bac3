// Threads send the file's assembler a stream of frames. Each starts with its length and its kind, a word each.
//
// A frame of rows (rows-frame.ts) has a part of every column, and the assembler gathers many into a row group. A frame
// of a chunk describes a finished column chunk, whose bytes follow it. One chunk for each leaf makes a whole row group.
import type { CompressionCodec, Encoding } from 'hyparquet';
import type { ByteBuffer } from '../../base/byte-buffer.js';
import type { ByteText } from '../../base/text.js';

export const FRAME_HEADER_BYTES = 8;
export const FRAME_KIND = 4;
export const ROWS_FRAME = 0;
const CHUNK_FRAME = 1;

export interface ChunkStatistics {
  nulls?: number;
  nans?: number;
  /** The least and the greatest value in the PLAIN encoding, except that a string has no length before it. */
  least?: ByteText;
  greatest?: ByteText;
  isLeastCut?: boolean;
  isGreatestCut?: boolean;
}

/** What the footer says about a column chunk. */
export interface FinishedChunk {
  rows: number;
  codec: CompressionCodec;
  encodings: Encoding[];
  entries: number;
  /** The chunk's size in the file, and then its size before compression. Both include the pages' headers. */
  storedBytes: number;
  size: number;
  /** The stored size of the dictionary page that the chunk starts with, or zero if it has none. */
  dictionaryBytes: number;
  statistics: ChunkStatistics;
}

/** Returns the frame that must stand before a finished chunk's bytes. */
export function chunkHead(chunk: FinishedChunk): Buffer {
  const head = Buffer.from(' '.repeat(FRAME_HEADER_BYTES) + JSON.stringify(chunk), 'latin1');
  head.writeUInt32BE(head.length, 0);
  head.writeUInt32BE(CHUNK_FRAME, FRAME_KIND);
  return head;
}

export const readChunkHead = (head: Buffer): FinishedChunk =>
  JSON.parse(head.toString('latin1', FRAME_HEADER_BYTES)) as FinishedChunk;

export function appendAll(buffer: ByteBuffer, bytes: Uint8Array): void {
  buffer.reserve(bytes.length);
  // `fill` is used because it is a plain memcpy, while `set` copies from shared memory a word at a time.
  if (bytes.length > 0) buffer.bytes.fill(bytes, buffer.length, buffer.length + bytes.length);
  buffer.length += bytes.length;
}
