// Reads Zstandard with libzstd as WebAssembly.
import code from '../../build/zstd.wasm';
import { JoinError } from '../base/errors.js';
import { takeTurns } from '../base/turns.js';
import { ByteReader } from './byte-reader.js';

/** The functions of libzstd that are used. A result below zero is an error's code. */
interface Libzstd {
  memory: { buffer: ArrayBuffer };
  malloc(size: number): number;
  free(address: number): void;
  ZSTD_decompress(to: number, room: number, from: number, length: number): number;
  ZSTD_createDCtx(): number;
  ZSTD_freeDCtx(context: number): void;
  /** Decompresses some more of a stream, and returns zero at the end of a frame. */
  ZSTD_decompressStream(context: number, output: number, input: number): number;
}

const WINDOW_TOO_LARGE = -16;
const NO_MEMORY = -64;

/**
 * Data of up to this size can use the small instance of libzstd. A WebAssembly memory reserves addresses for its
 * largest size at once, and YARN counts those against a task. So one stream or Parquet page at a time gets a small
 * instance, which has room for the largest window, and all others share a large one.
 */
const LARGEST_SMALL_BYTES = 128 << 20;
/**
 * The memory section of libzstd's WebAssembly module, in hexadecimal. It declares one memory of 258 pages, followed by
 * its maximum size: 512 MB as built, or 144 MB in the patched small instance.
 */
const MEMORY = { section: '050701018202', large: '80c000', small: '809200' };

const instances: { small?: Libzstd; large?: Libzstd } = {};
let isSmallInUse = false;

function libzstd(bytesNeeded = 0): Libzstd {
  const size = isSmallInUse || bytesNeeded > LARGEST_SMALL_BYTES ? 'large' : 'small';
  instances[size] ??= instantiate(MEMORY[size]);
  return instances[size];
}

function instantiate(bound: string): Libzstd {
  const module = Buffer.from(code, 'base64');
  module.write(MEMORY.section + bound, module.indexOf(MEMORY.section + MEMORY.large, 0, 'hex'), 'hex');
  const imports = { env: { emscripten_notify_memory_growth() {} } };
  return new WebAssembly.Instance(new WebAssembly.Module(module), imports).exports as Libzstd;
}

const noMemory = (): RangeError => new RangeError('could not allocate memory for zstd');

function allocate(library: Libzstd, size: number): number {
  const address = size < 2 ** 31 ? library.malloc(size) : 0;
  if (address === 0) throw noMemory();
  return address;
}

/**
 * Returns a view of bytes in libzstd's memory. It is valid only until the next call into libzstd, which may move that
 * memory.
 */
const bytesAt = ({ memory }: Libzstd, address: number, length: number): Buffer =>
  Buffer.from(memory.buffer, address, length);

/** Decompresses whole frames whose text has a known size. It throws if they are damaged. */
export function decompressFrames(frames: Uint8Array, size: number): Uint8Array {
  const library = libzstd(size + frames.length);
  const text = allocate(library, size + frames.length + 1);
  try {
    bytesAt(library, text + size, frames.length).set(frames);
    const length = library.ZSTD_decompress(text, size, text + size, frames.length);
    if (length !== size) throw new Error('the zstd data is damaged');
    return Buffer.from(bytesAt(library, text, size));
  } finally {
    library.free(text);
  }
}

const CHUNK_BYTES = 1 << 18;

// A stream's memory holds libzstd's ZSTD_inBuffer and ZSTD_outBuffer, and then their bytes. Each of the two structs is
// an address, a size and a position.
const INPUT = 0;
const OUTPUT = 12;
const POSITION = 8;
const INPUT_BYTES = 32;
const OUTPUT_BYTES = INPUT_BYTES + CHUNK_BYTES;

/** Returns a reader that decompresses a Zstandard file frame after frame, and passes over skippable frames. */
export function decompress(stored: ByteReader): ByteReader {
  const library = libzstd();
  const base = allocate(library, OUTPUT_BYTES + CHUNK_BYTES);
  const context = library.ZSTD_createDCtx();
  if (library === instances.small) isSmallInUse = true;
  const own = (): Buffer => bytesAt(library, base, OUTPUT_BYTES + CHUNK_BYTES);
  const point = (buffer: number, bytes: number, size: number): void => {
    new Uint32Array(library.memory.buffer, base + buffer, 3).set([base + bytes, size, 0]);
  };
  const chunk = Buffer.allocUnsafeSlow(Math.min(CHUNK_BYTES, (stored.left ?? Infinity) + 1));
  let [given, used] = [0, 0];
  let inFrame = false;
  let isClosed = false;

  async function read(into: Buffer): Promise<number> {
    for (;;) {
      const isUsedUp = used === given;
      if (isUsedUp) given = await stored.fill(chunk);
      // A little input may expand to much text with no read in between, so the loop yields now and then to let signal
      // handlers run.
      else await takeTurns();
      if (isClosed) throw new Error('the reader is closed');
      if (isUsedUp) {
        used = 0;
        if (given === 0 && !inFrame) return 0;
        chunk.copy(own(), INPUT_BYTES, 0, given);
        point(INPUT, INPUT_BYTES, given);
      }
      point(OUTPUT, OUTPUT_BYTES, Math.min(into.length, CHUNK_BYTES));
      const status = library.ZSTD_decompressStream(context, base + OUTPUT, base + INPUT);
      if (status < 0) throw faultOf(status, stored.name);
      inFrame = status !== 0;
      used = own().readUInt32LE(INPUT + POSITION);
      const length = own().readUInt32LE(OUTPUT + POSITION);
      if (length > 0) {
        // `Buffer.fill` is used for the copy because it is a plain memcpy, while `copy` writes into shared memory a
        // word at a time.
        into.fill(own().subarray(OUTPUT_BYTES, OUTPUT_BYTES + length), 0, length);
        return length;
      }
      if (given === 0 && inFrame) throw faultOf(0, stored.name);
    }
  }

  return new ByteReader(stored.name, read, () => {
    isClosed = true;
    library.ZSTD_freeDCtx(context);
    library.free(base);
    if (library === instances.small) isSmallInUse = false;
    return stored.close();
  });
}

function faultOf(status: number, file: string): Error {
  const fault = (reason: string, remedy: string) => new JoinError('BAD_FILE', reason, remedy, { file });
  if (status === NO_MEMORY) return noMemory();
  if (status === 0) return fault('the zstd file is truncated: it ends too early', 'Copy or compress it again.');
  if (status === WINDOW_TOO_LARGE) {
    return fault('the zstd file needs a window of more than 128 MB', 'Pipe it in through zstd -dc --long=31.');
  }
  return fault(
    'the file is damaged or is not zstd, needs a dictionary, or has other bytes after its data',
    'Compress it again, or take .zst off its name.',
  );
}
