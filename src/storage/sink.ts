import { closeSync, promises as files, fstatSync, openSync, writeFileSync } from 'node:fs';
import type { Writable } from 'node:stream';
import { failOn, JoinError, streamError } from '../base/errors.js';
import { naming } from './local/blocking.js';
import type { ScratchFile } from './scratch-file.js';

/** A destination for bytes. A caller may reuse its buffer as soon as `write` has resolved. */
export interface Sink {
  write(bytes: Uint8Array): Promise<void>;
}

export interface ClosableSink extends Sink {
  /** Writes any buffered bytes, and closes the sink. */
  close(): Promise<void>;
}

const ignore = (): void => {};

export const DISCARD: Sink = { write: async () => {} };

/**
 * Makes a sink that writes to a stream. The stream must have copied or sent the bytes by the time that it calls back,
 * as files, pipes and zlib do.
 */
export function streamSink(stream: Writable, name: string): Sink {
  const { fd } = stream as { fd?: number };
  if ((fd === 1 || fd === 2) && fstatSync(fd).isFile()) return descriptorSink(fd, name);
  // The stream's error events are ignored, because errors reach the caller through the callback of `write`.
  if (!stream.listeners('error').includes(ignore)) stream.on('error', ignore);
  return {
    write: (bytes) =>
      new Promise((resolve, reject) => {
        // The `close` event also fails the write, as a stream that is destroyed may never call back.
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
  if (error && !/^ERR_STREAM_(DESTROYED|WRITE_AFTER_END)$/.test(error.code ?? '')) return streamError(error, file);
  return new JoinError(
    'IO',
    'the output was closed before the last row was written',
    'Keep it open until the job has ended.',
    { file },
  );
}

/**
 * Makes a sink that writes straight to a file descriptor. Node's own standard output mistakes a short write to a file
 * for a complete one, so a full disk would go unnoticed.
 */
function descriptorSink(fd: number, name: string): Sink {
  const write = async (bytes: Uint8Array) => writeFileSync(fd, bytes);
  return { write: (bytes) => write(bytes).catch(failOn(name)) };
}

/**
 * Creates a file, and returns a sink that writes to it synchronously. A regular file can't stall, and handing each
 * write to another thread would cost more than the write.
 */
export function fileSink(path: string, name: string): ClosableSink {
  const descriptor = naming(name, () => openSync(path, 'w', 0o600));
  let isOpen = true;
  const { write } = descriptorSink(descriptor, name);
  const close = async (): Promise<void> => {
    if (!isOpen) return;
    isOpen = false;
    closeSync(descriptor);
  };
  return {
    // A write after `close` is refused, because the descriptor may by then belong to another file.
    write: (bytes) => (isOpen ? write(bytes) : Promise.reject(writeError(undefined, name))),
    close: () => close().catch(failOn(name)),
  };
}

/**
 * Makes a sink for a device or a named pipe. It returns without waiting for the device to open, as a pipe's reader may
 * start late.
 */
export function deviceSink(path: string): ClosableSink {
  const opened = files.open(path, 'a', 0o600);
  let written: Promise<unknown> = opened;
  opened.catch(ignore);
  const writeAll = async (bytes: Uint8Array): Promise<void> => {
    const file = await opened;
    for (let done = 0; done < bytes.length; ) done += (await file.write(bytes, done)).bytesWritten;
  };
  return {
    write(bytes) {
      const write = written.then(() => writeAll(bytes)).catch(failOn(path));
      written = write;
      return write;
    },
    close: () => opened.then((file) => file.close()).catch(failOn(path)),
  };
}

/** Creates a file that only its owner can read, calls `write` with a sink for it, and closes the file afterwards. */
export async function toTempFile<T>(path: string, write: (sink: Sink) => Promise<T>): Promise<T> {
  const sink = fileSink(path, path);
  try {
    return await write(sink);
  } finally {
    await sink.close();
  }
}

/**
 * Returns a sink that puts a header before the first bytes. The header is held back until the first write, so that a
 * job that fails early writes nothing.
 */
export function withHeader(sink: Sink, header?: Uint8Array): Sink {
  let waiting = header;
  return {
    async write(bytes) {
      const first = waiting;
      waiting = undefined;
      if (first) await sink.write(first);
      if (bytes.length > 0) await sink.write(bytes);
    },
  };
}

export const appendingTo = (file: ScratchFile): Sink => ({ write: async (bytes) => void file.append(bytes) });
