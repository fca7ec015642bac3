// Where bytes live. What they mean is a format's business, and how they are compressed a codec's.
import type { ByteReader } from './byte-reader.js';
import type { Sink } from './sink.js';

/** A file as it was when it was listed. It is plain data, so it can go to another thread or process. */
export interface StoredFile {
  /** What messages call it. */
  name: string;
  path: string;
  /** A pipe has none. */
  size?: number;
  /** Reading fails once the file no longer has this version. */
  version?: string;
}

/** From `start` up to, but not including, `end`. */
export interface ByteRange {
  start: number;
  end: number;
}

/** A listener is told all the names in a folder, the hidden ones too, and the folder's real path if that is at hand. */
export type FolderListener = (folder: string, names: string[], realPath?: string) => void;

export interface FileSystem {
  /** The files that a path, a folder or a glob stands for, in order of name. `onFolder` sees each folder that is read whole. */
  list(pattern: string, onFolder?: FolderListener): Promise<StoredFile[]>;
  /** The files that lie directly in a folder, the hidden ones too. */
  filesIn(folder: string): Promise<StoredFile[]>;
  exists(path: string): Promise<boolean>;
  /** The absolute path of a folder that exists, with no links in it. */
  realPath(folder: string): string;
  /** The bytes as they are stored. A range may reach past the file's end. */
  open(file: StoredFile, range?: ByteRange): Promise<ByteReader>;
  /** Lends `write` a new file. */
  create<T>(path: string, write: (sink: Sink) => Promise<T>): Promise<T>;
  rename(from: string, to: string): Promise<void>;
  /** Removes a file, or a folder and all in it, if it is there. */
  remove(path: string): Promise<void>;
  /** Refuses a path that may not be written. `inputs` are the paths that the user gave, and their files. */
  checkOutput(path: string, inputs: Promise<string[]>, overwrite: boolean): Promise<Target>;
}

/** Where an output will go: checked, but not yet touched. */
export interface Target {
  /** The same for every name of one place. A stream has none, since outputs may share it. */
  readonly place?: string;
  /** If the output is a folder, the names of its parts have `partEnding`. */
  open(header: Uint8Array | undefined, overwrite: boolean, partEnding?: string): Promise<Output>;
}

/** Nothing of it is in its place before `commit`, unless it is a stream. The end of the run removes a draft. */
export interface Output extends Sink {
  /** Writes what is left. Every output is closed before any is committed. */
  close(): Promise<void>;
  commit(): Promise<void>;
  /** Puts back what `commit` replaced, when a later output cannot be committed. */
  rollBack?(): Promise<void>;
}
