import { closeSync, openSync, readSync, unlinkSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { asJoinError, JoinError } from '../base/errors.js';

/** The description of an open scratch file, which can be posted to another thread. */
export type OpenFile = Pick<ScratchFile, 'folder' | 'descriptor'>;

/**
 * A private temporary file. It is unlinked as soon as it is open, so that it disappears with the process however that
 * ends.
 */
export class ScratchFile {
  size = 0;
  readonly descriptor: number;

  /** Creates a new scratch file or, if a descriptor is given, wraps one that another thread has opened. */
  constructor(
    readonly folder = tmpdir(),
    descriptor?: number,
  ) {
    this.descriptor = descriptor ?? this.attempt(() => openNameless(folder));
  }

  /** Appends bytes to the file, and returns the position at which they start. */
  append(bytes: Uint8Array): number {
    const start = this.size;
    for (let done = 0; done < bytes.length; ) {
      done += this.attempt(() => writeSync(this.descriptor, bytes, done, bytes.length - done, start + done));
    }
    this.size += bytes.length;
    return start;
  }

  read(position: number, length: number, into: Uint8Array, at = 0): void {
    for (let done = 0; done < length; ) {
      const count = this.attempt(() => readSync(this.descriptor, into, at + done, length - done, position + done));
      if (count === 0)
        throw new JoinError('IO', 'a temporary file was cut short', 'Run it again.', { file: this.folder });
      done += count;
    }
  }

  close(): void {
    closeSync(this.descriptor);
  }

  private attempt(action: () => number): number {
    try {
      return action();
    } catch (error) {
      throw asJoinError(error, this.folder);
    }
  }
}

function openNameless(folder: string): number {
  const path = join(folder, `mrjoin-${process.pid}-${Math.random().toString(36).slice(2)}`);
  const descriptor = openSync(path, 'wx+', 0o600);
  unlinkSync(path);
  return descriptor;
}
