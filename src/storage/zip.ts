// Unpacks the entries of a zip file, and sets the limits on them. Workbooks and zipped tables both use it.
import { createReadStream } from 'node:fs';
import { pipeline, type Readable } from 'node:stream';
import { crc32, createInflateRaw } from 'node:zlib';
import type { Entry, ZipFile } from 'yauzl';

/**
 * An entry that unpacks to at most this many bytes is accepted whatever its compression ratio. A larger one is refused
 * if it expands more than `MOST_EXPANSION` times. Real tables expand about tenfold.
 */
export const ALWAYS_READ = 256 << 20;
export const MOST_EXPANSION = 200;
export const MOST_ENTRIES = 100_000;
/** A file in a zip archive is unpacked in pieces of at most this many bytes. */
export const PIECE_BYTES = 1 << 19;

export const expandsTooMuch = (packed: number, unpacked: number): boolean =>
  unpacked > Math.max(ALWAYS_READ, MOST_EXPANSION * packed);

/**
 * Opens an entry's unpacked bytes. Node inflates on a thread of its own, while the caller works on the piece before.
 * The zip library would do that in pieces of 16 KB, and passing those between threads takes longer than inflating them.
 */
async function openEntry(zip: ZipFile, path: string, entry: Entry): Promise<Readable> {
  const { compressedSize, uncompressedSize } = entry;
  const isLarge = uncompressedSize > PIECE_BYTES && compressedSize > 0;
  if (!isLarge || !entry.isCompressed() || entry.isEncrypted()) return zip.openReadStreamPromise(entry);
  const { fileDataStart: start } = await zip.readLocalFileHeaderPromise(entry, { minimal: true });
  const packed = createReadStream(path, { start, end: start + compressedSize - 1, highWaterMark: 2 * PIECE_BYTES });
  // The callback can ignore errors, because `pipeline` passes an error in reading or inflating on to whoever reads the
  // returned stream.
  return pipeline(packed, createInflateRaw({ chunkSize: PIECE_BYTES }), () => {});
}

/** Unpacks an entry of the zip file at `path` piece by piece, and checks its size and its checksum. */
export async function* unpack(zip: ZipFile, path: string, entry: Entry, signal: AbortSignal): AsyncGenerator<Buffer> {
  let checksum = 0;
  let size = 0;
  for await (const bytes of (await openEntry(zip, path, entry)) as AsyncIterable<Buffer>) {
    signal.throwIfAborted();
    checksum = crc32(bytes, checksum);
    size += bytes.length;
    if (size > entry.uncompressedSize) throw new Error(`${entry.fileName} has too many bytes`);
    for (let at = 0; at < bytes.length; at += PIECE_BYTES) yield bytes.subarray(at, at + PIECE_BYTES);
  }
  if (size < entry.uncompressedSize) throw new Error(`${entry.fileName} has too few bytes`);
  if (checksum !== entry.crc32) throw new Error(`${entry.fileName} fails its checksum`);
}
