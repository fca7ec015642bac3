import { createWriteStream, fstatSync, writeFileSync } from 'node:fs';
import type { Writable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { asJoinError, failOn, JoinError } from '../base/errors.js';

/** Where bytes go. A caller may reuse its buffer as soon as `write` has resolved. */
export interface Sink {
  write(bytes: Uint8Array): Promise<void>;
}

const ignore = (): void => {};

export const DISCARD: Sink = { write: async () => {} };

/** For a stream that has copied or sent the bytes by the time that it calls back, as files, pipes and zlib do. */
export function streamSink(stream: Writable, name: string): Sink {
  const { fd } = stream as { fd?: number };
  if ((fd === 1 || fd === 2) && fstatSync(fd).isFile()) return descriptorSink(fd, name);
  // Errors reach the caller through the callback.
  if (!stream.listeners('error').includes(ignore)) stream.on('error', ignore);
  return {
    write: (bytes) =>
      new Promise((resolve, reject) => {
        // A stream that is destroyed may never call back.
        const fail = (error?: Error) => reject(writeError(stream.errored ?? error, name));
        const onClose = () => fail();
        stream.once('close', onClose).write(bytes, (error) => {
          stream.off('close', onClose);
          return error ? fail(error) : resolve();
        });
      }),
  };
}

function writeError(error: NodeJS.ErrnoException | undefined, file: string): JoinError {
  if (error && !/^ERR_STREAM_(DESTROYED|WRITE_AFTER_END)$/.test(error.code ?? '')) return asJoinError(error, file);
  return new JoinError('IO', 'it was closed before the last row', 'Keep it open until the job has ended.', { file });
}

/** Node's own standard output takes a short write to a file for a whole one, so a full disk would go unnoticed. */
function descriptorSink(fd: number, name: string): Sink {
  const write = async (bytes: Uint8Array) => writeFileSync(fd, bytes);
  return { write: (bytes) => write(bytes).catch(failOn(name)) };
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
