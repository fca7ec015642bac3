import { createWriteStream } from 'node:fs';
import type { Writable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { asJoinError, failOn } from '../join/errors.js';

/** Where bytes go. A caller may reuse its buffer as soon as `write` has resolved. */
export interface Sink {
  write(bytes: Uint8Array): Promise<void>;
}

const ignore = (): void => {};

export const DISCARD: Sink = { write: async () => {} };

/** For a stream that has copied or sent the bytes by the time that it calls back, as files, pipes and zlib do. */
export function streamSink(stream: Writable, name: string): Sink {
  // Errors reach the caller through the callback.
  if (!stream.listeners('error').includes(ignore)) stream.on('error', ignore);
  return {
    write: (bytes) =>
      new Promise((resolve, reject) => {
        stream.write(bytes, (error) => (error ? reject(asJoinError(stream.errored ?? error, name)) : resolve()));
      }),
  };
}

/** Lends `write` a new file that only its owner can read. */
export async function toTempFile<T>(path: string, write: (sink: Sink) => Promise<T>): Promise<T> {
  const stream = createWriteStream(path, { mode: 0o600 });
  try {
    const result = await write(streamSink(stream, path));
    await finished(stream.end()).catch(failOn(path));
    return result;
  } finally {
    stream.destroy();
  }
}
