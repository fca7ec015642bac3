// The interface to a file system, which only lists, reads and writes bytes. Formats decide what the bytes mean, and
// codecs how they are compressed.
import type { ByteReader } from './byte-reader.js';
import type { Sink } from './sink.js';

/** A file as it was when it was listed. It is plain data, so it can go to another thread or process. */
export interface StoredFile {
  /** The name by which messages refer to the file. */
  name: string;
  path: string;
  /** The file's size in bytes. A pipe has no size. */
  size?: number;
  /** A stamp that changes whenever the file does. Reading fails once the file no longer has this version. */
  version?: string;
}

/** A range of bytes in a file, from `start` up to but not including `end`. */
export interface ByteRange {
  start: number;
  end: number;
}

/**
 * A callback for each folder that is listed. It gets all the names in the folder, the hidden ones too, and the folder's
 * real path if that is already known.
 */
export type FolderListener = (folder: string, names: string[], realPath?: string) => void;

export interface FileSystem {
  /**
   * Lists the files that a path, a folder or a glob stands for, in order of name. `onFolder` is called for each folder
   * that is read whole.
   */
  list(pattern: string, onFolder?: FolderListener): Promise<StoredFile[]>;
  /** Lists the files that lie directly in a folder, including the hidden ones. */
  filesIn(folder: string): Promise<StoredFile[]>;
  exists(path: string): Promise<boolean>;
  /** Returns the absolute path of an existing folder, with all symbolic links resolved. */
  realPath(folder: string): string;
  /** Opens a file's bytes as they are stored, without decompressing them. A range may reach past the file's end. */
  open(file: StoredFile, range?: ByteRange): Promise<ByteReader>;
  /** Creates a file, calls `write` with a sink for it, and closes the file afterwards. */
  create<T>(path: string, write: (sink: Sink) => Promise<T>): Promise<T>;
  rename(from: string, to: string): Promise<void>;
  /** Removes a file, or a folder with all its contents. It is no error if the path does not exist. */
  remove(path: string): Promise<void>;
  /**
   * Checks that an output may be written at a path, and throws if not. `inputs` has the input paths that the user gave,
   * and the files that they stand for.
   */
  checkOutput(path: string, inputs: Promise<string[]>, overwrite: boolean): Promise<Target>;
}

/** The destination of an output, which has been checked but not yet opened. */
export interface Target {
  /**
   * The canonical path of the destination, which is the same for all names of one file. A stream has none, since
   * outputs may share a stream.
   */
  readonly place?: string;
  /** Opens the output for writing. If it is a folder, the names of its part files end in `partEnding`. */
  open(header: Uint8Array | undefined, overwrite: boolean, partEnding?: string): Promise<Output>;
}

/**
 * An output that is being written. Unless it is a stream, it is written as a draft, which appears at its destination
 * only on `commit`. A draft that is never committed is removed when the run ends.
 */
export interface Output extends Sink {
  /** Writes any buffered bytes. Every output of a run is closed before any is committed. */
  close(): Promise<void>;
  commit(): Promise<void>;
  /** Undoes `commit` by restoring the file that it replaced. This is called when a later output cannot be committed. */
  rollBack?(): Promise<void>;
}
