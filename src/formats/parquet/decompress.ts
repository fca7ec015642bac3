import { brotliDecompressSync, gunzipSync } from 'node:zlib';
import type { CompressionCodec } from 'hyparquet';
import { decompressBlock } from 'lz4js';
import { viewOf } from '../../base/bytes.js';
import { decompressFrames } from '../../storage/zstd.js';
import { decoding, Unreadable } from './faults.js';
import type { Workspace } from './machine.js';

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

/** Under the one name, Hadoop wrote blocks that each follow their two sizes, and others a bare one. */
function fromHadoopLz4(stored: Uint8Array, size: number): Uint8Array | undefined {
  const view = viewOf(stored);
  const blocks: [Uint8Array, number][] = [];
  let at = 0;
  for (let end = 0; at + 8 < stored.length; at = end) {
    end = at + 8 + view.getUint32(at + 4);
    blocks.push([stored.subarray(at + 8, end), view.getUint32(at)]);
  }
  if (at !== stored.length || blocks.reduce((total, [, own]) => total + own, 0) !== size) return undefined;
  return Buffer.concat(blocks.map((block) => fromLz4(...block)));
}

const REASON = 'a page does not decompress';

/** Leaves `size` bytes at `to`, in the machine's memory. */
export function decompress(codec: CompressionCodec, stored: Uint8Array, to: number, size: number, space: Workspace) {
  // A page of only nulls may have no bytes at all, which is no codec's way to say so.
  if (size === 0) return;
  if (codec === 'SNAPPY') {
    const from = space.scratch.hold(stored);
    space.machine.wasm.decompress(from, from + stored.length, to, size);
    return;
  }
  const expand = DECOMPRESSORS[codec];
  if (!expand) {
    const reason = `the pages are compressed with ${codec ?? 'an unknown codec'}, which mrjoin can't read`;
    throw new Unreadable(reason, 'Write the file again with snappy or zstd.');
  }
  const bytes = decoding(REASON, () => expand(stored, size));
  if (bytes.length !== size) throw new Unreadable(REASON);
  space.machine.bytes.fill(bytes, to, to + size);
}
