// Writes Zstandard as a single frame, because some readers stop after the first frame.
import type { Scope } from '../base/scope.js';
import type { ClosableSink } from './sink.js';

const CHUNK_BYTES = 1 << 20;

interface Region {
  ptr: number;
  size: number;
}

/**
 * The private members of @hpcc-js/wasm-zstd that this module uses. The package's public calls share one stream, and
 * copy each result through an array of numbers.
 */
interface Internals {
  _mainModule: { malloc(size: number): Region; free(region: Region): void; heapView(region: Region): Uint8Array };
  _zstdClass: {
    new (): {
      compressChunk(to: number, room: number, from: number, length: number): number;
      compressEnd(to: number, room: number): number;
      delete(): void;
    };
    isError(result: number): number;
    getErrorName(result: number): string;
  };
}

export async function compress(stored: ClosableSink, _name: string, scope: Scope): Promise<ClosableSink> {
  // If WebAssembly cannot reserve memory, this trial allocation throws an error that mrjoin can report. Loading the
  // zstd package first would make that package print an error of its own.
  new WebAssembly.Memory({ initial: 0, maximum: 0 });
  const { Zstd } = await import('@hpcc-js/wasm-zstd');
  const { _mainModule: heap, _zstdClass: Stream } = (await Zstd.load()) as unknown as Internals;
  const stream = new Stream();
  const [input, output] = [heap.malloc(CHUNK_BYTES), heap.malloc(2 * CHUNK_BYTES)];
  if (input.ptr === 0 || output.ptr === 0) throw new RangeError('could not allocate memory for zstd');
  let filled = 0;
  scope.defer(() => {
    stream.delete();
    heap.free(input);
    heap.free(output);
  });

  const send = (size: number): Promise<void> => {
    if (Stream.isError(size)) throw new Error(`zstd failed: ${Stream.getErrorName(size)}`);
    // The bytes are copied, because another zstd output may grow and move the shared heap while they are being written.
    return stored.write(heap.heapView({ ptr: output.ptr, size }).slice());
  };
  const flush = (): Promise<void> => {
    const size = stream.compressChunk(output.ptr, output.size, input.ptr, filled);
    filled = 0;
    return send(size);
  };
  return {
    async write(bytes) {
      for (let from = 0; from < bytes.length; ) {
        scope.signal.throwIfAborted();
        const piece = bytes.subarray(from, from + CHUNK_BYTES - filled);
        heap.heapView(input).set(piece, filled);
        from += piece.length;
        filled += piece.length;
        if (filled === CHUNK_BYTES) await flush();
      }
    },
    async close() {
      scope.signal.throwIfAborted();
      await flush();
      await send(stream.compressEnd(output.ptr, output.size));
      await stored.close();
    },
  };
}
