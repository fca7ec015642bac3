import { pipeline } from 'node:stream/promises';
import { createGunzip, createGzip, createInflate, type Gunzip, gunzipSync, inflateSync } from 'node:zlib';
import { JoinError } from '../base/errors.js';
import { ByteReader, readChunks } from './byte-reader.js';
import { type ClosableSink, streamSink } from './sink.js';

const CHUNK_BYTES = 1 << 18;
/** Below this, a stream costs more than the work. These bytes can swell to 16 MB at most. */
const FEW_BYTES = 1 << 14;

/** Hadoop's .deflate is the same compression in zlib's wrapper. */
const WRAPPERS = {
  gzip: { create: createGunzip, atOnce: gunzipSync, ending: '.gz' },
  deflate: { create: createInflate, atOnce: inflateSync, ending: '.deflate' },
};
type Wrapper = keyof typeof WRAPPERS;

export const decompress = (stored: ByteReader, wrapper: Wrapper = 'gzip'): ByteReader =>
  readChunks(stored.name, members(stored, wrapper), stored.close);

/** The start of bgzip's members, and the empty one that it ends a file with. */
const BGZF_START = /^1f8b0804.{12}060042430200/;
const BGZF_END = Buffer.from('1f8b08040000000000ff0600424302001b0003000000000000000000', 'hex');

/** bgzip writes whole members, so what it left unfinished is sound gzip, but for the lack of its last. */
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

/** Node's gunzip reads member after member, but ends without a word at a zero byte, whatever follows the padding. */
async function* members(file: ByteReader, wrapper: Wrapper): AsyncGenerator<Buffer> {
  const start = await file.peek(16);
  // A file of no bytes is an empty table under any name.
  if (start.length === 0) return;
  const stored = BGZF_START.test(start.toString('hex')) ? withEndChecked(file) : file;
  try {
    do {
      const rest = await stored.peek(FEW_BYTES);
      if (rest.length < FEW_BYTES) yield untilPaddingAtOnce(stored, rest, wrapper);
      else yield* untilPadding(stored, wrapper);
    } while (await skipPadding(stored));
  } catch (error) {
    throw withCause(error, stored.name, wrapper);
  }
}

function untilPaddingAtOnce(stored: ByteReader, rest: Buffer, wrapper: Wrapper): Buffer {
  const { buffer, engine } = WRAPPERS[wrapper].atOnce(rest, { info: true }) as unknown as {
    buffer: Buffer;
    engine: Gunzip;
  };
  stored.skip(engine.bytesWritten);
  return buffer;
}

async function* untilPadding(stored: ByteReader, wrapper: Wrapper): AsyncGenerator<Buffer> {
  const gunzip = WRAPPERS[wrapper].create({ chunkSize: CHUNK_BYTES });
  let skipped = 0;
  const skipUsed = (): number => {
    const used = gunzip.bytesWritten - skipped;
    stored.skip(used);
    skipped += used;
    return used;
  };
  const feed = async (): Promise<void> => {
    for (let chunk = await stored.peek(CHUNK_BYTES); chunk.length > 0; chunk = await stored.peek(CHUNK_BYTES)) {
      await new Promise((resolve) => gunzip.write(chunk, resolve));
      if (gunzip.destroyed || skipUsed() < chunk.length) return;
    }
    gunzip.end();
  };
  feed().catch((error: Error) => gunzip.destroy(error));
  yield* gunzip;
  // The last write is not always called back.
  skipUsed();
}

/** Says whether anything follows the zero bytes. */
async function skipPadding(stored: ByteReader): Promise<boolean> {
  for (let chunk = await stored.peek(1); chunk.length > 0; chunk = await stored.peek(CHUNK_BYTES)) {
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

export function compress(stored: ClosableSink, name: string): ClosableSink {
  const gzip = createGzip({ chunkSize: CHUNK_BYTES });
  const done = pipeline(gzip, async (chunks: AsyncIterable<Buffer>) => {
    for await (const chunk of chunks) await stored.write(chunk);
  });
  // Its error is thrown by the next write, or by close.
  done.catch(() => {});
  const { write } = streamSink(gzip, name);
  return {
    write: (bytes) => write(bytes).catch((error) => done.then(() => Promise.reject(error))),
    async close() {
      gzip.end();
      await done;
      await stored.close();
    },
  };
}
