// Writes one gzip member on several threads, as pigz does.
//
// The text is cut into pieces, which Node's pool of threads compresses side by side. Each piece ends on a whole byte
// and is not marked as the last, so the pieces end to end are one deflate stream, which every gzip reader takes.
import { promisify } from 'node:util';
import { constants, crc32, deflateRaw } from 'node:zlib';
import type { ClosableSink } from './sink.js';

const PIECE_BYTES = 1 << 20;
/** The number of pieces that are compressed at once, which is the number of threads in Node's pool. */
const MOST_PENDING = 4;
/**
 * The compression level. On tables, gzip's usual level of 6 takes three times as long as this one, and saves less than
 * a tenth of the size.
 */
const LEVEL = 2;

/** A gzip header, which says that the data is deflated and gives no file name and no time. */
const HEADER = Buffer.from('1f8b0800000000000003', 'hex');

const deflate = promisify(deflateRaw);

export function compress(stored: ClosableSink): ClosableSink {
  const pending: Promise<Buffer>[] = [Promise.resolve(HEADER)];
  const spare: Buffer[] = [];
  let piece: Buffer = Buffer.allocUnsafeSlow(PIECE_BYTES);
  let [filled, size, checksum] = [0, 0, 0];

  function startPiece(finishFlush: number): void {
    const own = piece;
    const text = own.subarray(0, filled);
    checksum = crc32(text, checksum);
    size += filled;
    const deflated = deflate(text, { level: LEVEL, finishFlush, chunkSize: Math.max(filled >> 1, 1 << 10) });
    // A failure to compress is ignored here, and thrown later, when the piece is due to be written.
    deflated.then(
      () => spare.push(own),
      () => {},
    );
    pending.push(deflated);
    piece = spare.pop() ?? Buffer.allocUnsafeSlow(PIECE_BYTES);
    filled = 0;
  }

  async function writeUntil(left: number): Promise<void> {
    for (const deflated of pending.splice(0, pending.length - left)) await stored.write(await deflated);
  }

  return {
    async write(bytes) {
      for (let from = 0; from < bytes.length; ) {
        const part = bytes.subarray(from, from + PIECE_BYTES - filled);
        // `Buffer.fill` is used for the copy because it is a plain memcpy, while `set` copies from shared memory a word
        // at a time.
        piece.fill(part, filled, filled + part.length);
        from += part.length;
        filled += part.length;
        if (filled < PIECE_BYTES) return;
        startPiece(constants.Z_SYNC_FLUSH);
        await writeUntil(MOST_PENDING);
      }
    },
    async close() {
      startPiece(constants.Z_FINISH);
      await writeUntil(0);
      const trailer = Buffer.alloc(8);
      trailer.writeUInt32LE(checksum);
      trailer.writeUInt32LE(size % 2 ** 32, 4);
      await stored.write(trailer);
      await stored.close();
    },
  };
}
