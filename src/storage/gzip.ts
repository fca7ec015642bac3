// Reads gzip with Node's zlib, which decompresses on a thread of its own while the preceding text is being joined.
import { PassThrough, pipeline } from 'node:stream';
import { MessageChannel, type MessagePort } from 'node:worker_threads';
import { createGunzip, createInflate, type Gunzip, gunzipSync, inflateSync } from 'node:zlib';
import { JoinError } from '../base/errors.js';
import { ByteReader, readChunks } from './byte-reader.js';

/** Each call of zlib wakes two threads, so a long file is read in steps of this size. */
const STEP_BYTES = 1 << 20;
const FIRST_STEP_BYTES = 1 << 14;
/**
 * A file of fewer bytes than this is decompressed in one call, as setting up a stream would cost more than the work. A
 * stream is still used if the text proves longer than `SHORT_TEXT`.
 */
const FEW_BYTES = 1 << 19;
const SHORT_TEXT = 1 << 23;

/** Hadoop's .deflate is the same compression in zlib's wrapper. */
const WRAPPERS = {
  gzip: { create: createGunzip, atOnce: gunzipSync, ending: '.gz' },
  deflate: { create: createInflate, atOnce: inflateSync, ending: '.deflate' },
};
type Wrapper = keyof typeof WRAPPERS;

export const decompress = (stored: ByteReader, wrapper: Wrapper = 'gzip'): ByteReader =>
  readChunks(stored.name, members(stored, wrapper), stored.close);

/** Every member of a bgzip file starts with these bytes, and the file ends with an empty member. */
const BGZF_START = /^1f8b0804.{12}060042430200/;
const BGZF_END = Buffer.from('1f8b08040000000000ff0600424302001b0003000000000000000000', 'hex');

/** A bgzip file that was cut short may still be valid gzip, so the reader checks that it has its end mark. */
function withEndChecked(stored: ByteReader): ByteReader {
  let tail = Buffer.alloc(0);
  const read = async (into: Buffer): Promise<number> => {
    const count = await stored.fill(into);
    tail = Buffer.concat([tail, into.subarray(Math.max(count - BGZF_END.length, 0), count)]).subarray(-BGZF_END.length);
    if (count > 0 || tail.equals(BGZF_END)) return count;
    const remedy = 'Copy or compress it again. If it is whole, pipe it in through gunzip.';
    throw new JoinError('BAD_FILE', 'the bgzip file is truncated: it lacks its end mark', remedy, {
      file: stored.name,
    });
  };
  return new ByteReader(stored.name, read, stored.close);
}

export const deflate = { decompress: (stored: ByteReader) => decompress(stored, 'deflate') };

/**
 * Yields the text of all members of a gzip file. Node's gunzip reads member after member but stops silently at a zero
 * byte, so it is started again after any such padding.
 */
async function* members(file: ByteReader, wrapper: Wrapper): AsyncGenerator<Buffer> {
  const start = await file.peek(16);
  // A file of no bytes is an empty table under any name.
  if (start.length === 0) return;
  const stored = BGZF_START.test(start.toString('hex')) ? withEndChecked(file) : file;
  try {
    do {
      const rest = await stored.peek(FEW_BYTES);
      const text = rest.length < FEW_BYTES && untilPaddingAtOnce(stored, rest, wrapper);
      yield* text ? [text] : untilPadding(stored, wrapper);
      // Only a long text is freed early, because a short one may lie in Node's shared pool of buffers.
      if (text && text.length > Buffer.poolSize) release(text.buffer);
    } while (await skipPadding(stored));
  } catch (error) {
    throw withCause(error, stored.name, wrapper);
  }
}

/**
 * Decompresses the input up to any zero padding in one call. Returns undefined, and leaves the input unread, if the
 * text is too long to hold.
 */
function untilPaddingAtOnce(stored: ByteReader, rest: Buffer, wrapper: Wrapper): Buffer | undefined {
  // The last four bytes of a gzip member hold the length of its text, which is used to size the output buffer. If they
  // mislead, as with several members, that costs only one more copy of the text.
  const length = wrapper === 'gzip' && rest.length >= 4 ? rest.readUInt32LE(rest.length - 4) : 0;
  const chunkSize = Math.min(Math.max(length, rest.length), SHORT_TEXT) + 1024;
  const options = { info: true, maxOutputLength: SHORT_TEXT, chunkSize };
  try {
    const { buffer, engine } = WRAPPERS[wrapper].atOnce(rest, options) as unknown as { buffer: Buffer; engine: Gunzip };
    stored.skip(engine.bytesWritten);
    return buffer;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE') return undefined;
    throw error;
  }
}

async function* untilPadding(stored: ByteReader, wrapper: Wrapper): AsyncGenerator<Buffer> {
  const gunzip = WRAPPERS[wrapper].create({ chunkSize: 2 * STEP_BYTES });
  let skipped = 0;
  const skipUsed = (): number => {
    const used = gunzip.bytesWritten - skipped;
    stored.skip(used);
    skipped += used;
    return used;
  };
  const feed = async (): Promise<void> => {
    // The first chunks that go to zlib are small, as many callers want only the first rows of a file.
    for (let size = FIRST_STEP_BYTES; ; size = Math.min(2 * size, STEP_BYTES)) {
      const chunk = await stored.peek(size);
      if (chunk.length === 0) break;
      await new Promise((resolve) => gunzip.write(chunk, resolve));
      if (gunzip.destroyed || skipUsed() < chunk.length) return;
    }
    gunzip.end();
  };
  feed().catch((error: Error) => gunzip.destroy(error));
  // This queue of decompressed chunks lets zlib work ahead of the code that reads them.
  const queue = pipeline(gunzip, new PassThrough({ objectMode: true, highWaterMark: 1 }), () => {});
  let last: ArrayBufferLike | undefined;
  for await (const text of queue as AsyncIterable<Buffer>) {
    // Once zlib has started a new output buffer, neither it nor the reader needs the previous one, so that is freed.
    if (last && last !== text.buffer) release(last);
    last = text.buffer;
    yield text;
  }
  // The compressed bytes that zlib used in the last write are consumed here, because zlib does not always call that
  // write's callback.
  skipUsed();
}

let closedPort: MessagePort | undefined;

/**
 * Frees a buffer at once, by transferring it to a closed message port. If such buffers were left to V8, it would run a
 * full garbage collection for every 64 MB of them.
 */
function release(buffer: ArrayBufferLike): void {
  if (!closedPort) {
    closedPort = new MessageChannel().port1;
    closedPort.close();
  }
  closedPort.postMessage(undefined, [buffer as ArrayBuffer]);
}

/** Passes over zero bytes, and says whether anything follows them. */
async function skipPadding(stored: ByteReader): Promise<boolean> {
  for (let chunk = await stored.peek(1); chunk.length > 0; chunk = await stored.peek(STEP_BYTES)) {
    const next = chunk.findIndex((byte) => byte !== 0);
    stored.skip(next < 0 ? chunk.length : next);
    if (next >= 0) return true;
  }
  return false;
}

function withCause(error: unknown, file: string, wrapper: Wrapper): unknown {
  const { ending } = WRAPPERS[wrapper];
  const faults: Record<string, [reason: string, remedy: string]> = {
    Z_BUF_ERROR: [`the ${wrapper} file is truncated: it ends too early`, 'Copy or compress it again.'],
    Z_DATA_ERROR: [
      `the file is damaged or is not ${wrapper}, or has other bytes after its data`,
      `Compress it again, or take ${ending} off its name.`,
    ],
  };
  const fault = faults[(error as NodeJS.ErrnoException).code ?? ''];
  return fault ? new JoinError('BAD_FILE', ...fault, { file }, error) : error;
}
