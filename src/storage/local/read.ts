import { closeSync, constants, promises as files, fstatSync, openSync, readSync, type Stats } from 'node:fs';
import type { FileHandle } from 'node:fs/promises';
import { asJoinError, JoinError } from '../../base/errors.js';
import { takeTurns } from '../../base/turns.js';
import { ByteReader, readChunks, readStream } from '../byte-reader.js';
import { decompressed } from '../codecs.js';
import type { ByteRange, StoredFile } from '../file-system.js';

/** A file that any process of this machine can open. */
export type LocalFile = StoredFile;

/**
 * A file of up to this size is read synchronously, as going through Node's thread pool would cost many times as much as
 * the read.
 */
const SMALL_FILE_BYTES = 1 << 16;

/**
 * Returns a stamp that changes whenever a file does. It includes the ctime, because a writer can set the mtime back, as
 * `cp -p` does.
 */
const versionOf = ({ ino, size, mtimeMs, ctimeMs }: Stats): string => `${ino}:${size}:${mtimeMs}:${ctimeMs}`;

export const localFile = (path: string, stats: Stats): LocalFile =>
  stats.isFile() ? { name: path, path, size: stats.size, version: versionOf(stats) } : { name: path, path };

/** Opens a local file, and decompresses it if its name has the ending of a compression. */
export const openFile = async (file: LocalFile): Promise<ByteReader> => decompressed(await openStored(file), file.path);

export async function openStored(file: LocalFile, range?: ByteRange): Promise<ByteReader> {
  const { name, path, size, version } = file;
  await takeTurns();
  try {
    if (size === undefined && (await isNamedPipe(path))) return await openPipe(file);
    if (size && size <= SMALL_FILE_BYTES)
      return ByteReader.of(name, readSmall(file, size).subarray(range?.start, range?.end));
    return readLarge(file, await files.open(path), range);
  } catch (error) {
    throw version && (error as NodeJS.ErrnoException).code === 'ENOENT' ? changedError(name) : asJoinError(error, name);
  }
}

/**
 * Opens standard input. If the shell has redirected it from a file, reading fails when that file changes, as it does
 * for any other file.
 */
export function openStandardInput(name: string): ByteReader {
  const stats = fstatSync(0);
  // A folder on standard input is refused here, because Node would read it as an empty file.
  if (stats.isDirectory()) throw new JoinError('BAD_FILE', 'this is a folder', 'Give its path.', { file: name });
  if (!stats.isFile()) return readStream(name, process.stdin);
  const file = localFile(name, stats);
  async function* chunks(): AsyncGenerator<Buffer> {
    for await (const chunk of process.stdin) {
      checkUnchanged(file, 0);
      yield chunk;
    }
    checkUnchanged(file, 0);
  }
  return readChunks(name, chunks(), async () => void process.stdin.destroy());
}

export const changedError = (file: string): JoinError =>
  new JoinError(
    'BAD_FILE',
    'the file changed while it was being read',
    'Run the join again when nothing is writing to it, or join a copy.',
    { file },
  );

/**
 * Throws if a file has changed since it was listed. It is called after each read, so that no byte of another version
 * gets into a row.
 */
function checkUnchanged({ name, version }: LocalFile, descriptor: number): void {
  if (version !== undefined && versionOf(fstatSync(descriptor)) !== version) throw changedError(name);
}

function readSmall(file: LocalFile, size: number): Buffer {
  const descriptor = openSync(file.path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    const bytes = Buffer.allocUnsafe(size);
    for (let filled = 0; filled < size; ) {
      const count = readSync(descriptor, bytes, filled, size - filled, filled);
      if (count === 0) throw changedError(file.name);
      filled += count;
    }
    checkUnchanged(file, descriptor);
    return bytes;
  } finally {
    closeSync(descriptor);
  }
}

function readLarge(file: LocalFile, handle: FileHandle, range: ByteRange = { start: 0, end: Infinity }): ByteReader {
  const { name, size } = file;
  let position = range.start;
  const read = async (into: Buffer): Promise<number> => {
    if (position >= range.end) return 0;
    const length = Math.min(into.length, range.end - position);
    const { bytesRead } = await handle.read(into, 0, length, size === undefined ? null : position);
    position += bytesRead;
    checkUnchanged(file, handle.fd);
    if (bytesRead === 0 && position < (size ?? 0)) throw changedError(name);
    return bytesRead;
  };
  return new ByteReader(name, read, () => handle.close());
}

/**
 * Says whether a path is a named pipe that can be read without blocking. That is only so on Linux, as elsewhere such a
 * pipe may report its end before its writer has opened it.
 */
const isNamedPipe = async (path: string): Promise<boolean> =>
  process.platform === 'linux' && (await files.stat(path)).isFIFO();

/**
 * Opens a named pipe without blocking. A blocking read of a pipe that has stalled cannot be cancelled, and would keep
 * the process from ending.
 */
async function openPipe({ name, path }: LocalFile): Promise<ByteReader> {
  const { Socket } = await import('node:net');
  return readStream(
    name,
    new Socket({ fd: openSync(path, constants.O_RDONLY | constants.O_NONBLOCK), writable: false }),
  );
}
