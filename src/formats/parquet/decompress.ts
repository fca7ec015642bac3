import { brotliDecompressSync, gunzipSync } from 'node:zlib';
import type { CompressionCodec } from 'hyparquet';
import { decompressBlock } from 'lz4js';
import { viewOf } from '../../base/bytes.js';
import { decompressFrames } from '../../storage/zstd.js';
import type { Workspace } from './allocator.js';
import { decoding, Unreadable } from './faults.js';

const DECOMPRESSORS: Partial<Record<CompressionCodec, (stored: Uint8Array, size: number) => Uint8Array>> = {
  UNCOMPRESSED: (stored) => stored,
  GZIP: (stored, size) => gunzipSync(stored, { maxOutputLength: size }),
  BROTLI: (stored, size) => brotliDecompressSync(stored, { maxOutputLength: size }),
  ZSTD: decompressFrames,
  LZ4: (stored, size) => fromHadoopLz4(stored, size) ?? fromLz4(stored, size),
  LZ4_RAW: fromLz4,
};

function fromLz4(stored: Uint8Array, size: number): Uint8Array {
  const bytes = Buffer.alloc(size);
  if (decompressBlock(stored, bytes, 0, stored.length, 0) !== size) throw new Unreadable(REASON);
  return bytes;
}

/**
 * Decompresses a page in Hadoop's LZ4 framing, or returns undefined if it has the bare LZ4 block that other writers
 * store under the same codec name. Each of Hadoop's blocks is its decompressed length, followed by chunks that each
 * start with their own length.
 */
function fromHadoopLz4(stored: Uint8Array, size: number): Uint8Array | undefined {
  const view = viewOf(stored);
  const bytes = Buffer.alloc(size);
  let [at, filled, blockEnd] = [0, 0, 0];
  while (at + 4 <= stored.length && filled <= blockEnd && blockEnd <= size) {
    const length = view.getUint32(at);
    at += 4;
    if (filled === blockEnd) blockEnd += length;
    else if (at + length > stored.length) return undefined;
    else {
      filled = decompressBlock(stored, bytes, at, length, filled);
      at += length;
    }
  }
  return at === stored.length && filled === size && blockEnd === size ? bytes : undefined;
}

const REASON = 'a page does not decompress';

/** Decompresses a page into `size` bytes at the address `to` in the WebAssembly's memory. */
export function decompress(codec: CompressionCodec, stored: Uint8Array, to: number, size: number, space: Workspace) {
  // A page of only nulls may have no bytes at all, which a decompressor would refuse.
  if (size === 0) return;
  if (codec === 'SNAPPY') {
    const from = space.scratch.hold(stored);
    space.instance.wasm.decompress(from, from + stored.length, to, size);
    return;
  }
  const expand = DECOMPRESSORS[codec];
  if (!expand) {
    const reason = `the pages are compressed with ${codec ?? 'an unknown codec'}, which mrjoin can't read`;
    throw new Unreadable(reason, 'Write the file again with snappy or zstd.');
  }
  const bytes = decoding(REASON, () => expand(stored, size));
  if (bytes.length !== size) throw new Unreadable(REASON);
  space.instance.bytes.fill(bytes, to, to + size);
}
