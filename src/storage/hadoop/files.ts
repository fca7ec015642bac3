// Lists, reads and writes files on any file system that Hadoop knows, through the run's one JVM.
import { randomBytes } from 'node:crypto';
import { posix } from 'node:path';
import { JoinError } from '../../base/errors.js';
import type { Scope } from '../../base/scope.js';
import { figure } from '../../base/text.js';
import { type ByteReader, readChunks } from '../byte-reader.js';
import type { ByteRange, FileSystem, FolderListener, StoredFile } from '../file-system.js';
import { changedError } from '../local/read.js';
import { isGlob, isHidden } from '../names.js';
import type { ClosableSink, Sink } from '../sink.js';
import { HadoopClient } from './client.js';
import type { Field } from './fields.js';
import { mostListedFiles } from './limits.js';
import { pathOf, rootOf } from './paths.js';

/** A file on Hadoop, whose `version` is the time at which it was last modified. */
export type HadoopFile = Required<StoredFile>;

export interface Entry extends HadoopFile {
  isFolder: boolean;
}

const FOLDERS_AT_ONCE = 64;

/** Many readers want only the start of a file, so reads begin small and grow. */
const FIRST_READ_BYTES = 1 << 17;
const LARGEST_READ_BYTES = 1 << 23;

/** Returns the fields that describe a range of a file to adapter/mrjoin/FileRange.java. */
export const rangeFields = (file: HadoopFile, { start, end }: ByteRange): Field[] => [
  file.path,
  file.size,
  file.version,
  start,
  end - start,
];

const isMissing = (error: unknown): boolean => error instanceof JoinError && error.code === 'NO_INPUT';

export class HadoopFiles implements Pick<FileSystem, 'list' | 'open' | 'create' | 'rename' | 'remove'> {
  private static readonly byScope = new WeakMap<Scope, HadoopFiles>();

  private readonly listed = new Map<string, HadoopFile>();
  private moves = 0;

  private constructor(private readonly client: HadoopClient) {}

  static of(scope: Scope): HadoopFiles {
    const files = HadoopFiles.byScope.get(scope) ?? new HadoopFiles(HadoopClient.of(scope));
    HadoopFiles.byScope.set(scope, files);
    return files;
  }

  async list(pattern: string, onFolder?: FolderListener): Promise<HadoopFile[]> {
    const exact = await this.stat(pattern);
    const most = mostListedFiles(this.client.properties);
    const [files, folders]: Entry[][] = [[], []];
    const add = (entries: Entry[]): void => {
      for (const entry of entries) (entry.isFolder ? folders : files).push(entry);
      if (files.length > most) throw tooManyFilesError(pattern, most);
    };
    add(exact ? [exact] : await this.glob(pattern));
    while (folders.length > 0) {
      const some = folders.splice(-FOLDERS_AT_ONCE);
      await Promise.all(some.map(async ({ path }) => add(await this.visibleIn(path, onFolder))));
    }
    for (const file of files) this.listed.set(file.name, file);
    return files.sort((a, b) => (a.name < b.name ? -1 : 1));
  }

  /** Returns a file as `list` found it, with its size and version. */
  asListed(name: string): HadoopFile {
    return this.listed.get(name) as HadoopFile;
  }

  async stat(uri: string): Promise<Entry | undefined> {
    try {
      return (await this.entries('stat', uri))[0];
    } catch (error) {
      if (!isMissing(error)) throw error;
    }
  }

  /** Returns a folder's entries, the hidden ones too. A folder that does not exist has none. */
  async children(uri: string): Promise<Entry[]> {
    try {
      return (await this.entries('list', uri)).sort((a, b) => (a.name < b.name ? -1 : 1));
    } catch (error) {
      if (!isMissing(error)) throw error;
      return [];
    }
  }

  async open(file: StoredFile, range?: ByteRange): Promise<ByteReader> {
    return readChunks(file.name, this.chunks(file as HadoopFile, range), async () => {});
  }

  /** Returns a reader of all the files' bytes, one file after another. */
  openAll(name: string, files: HadoopFile[]): ByteReader {
    const each = files.map((file) => this.chunks(file));
    async function* all(): AsyncGenerator<Buffer> {
      for (const chunks of each) yield* chunks;
    }
    return readChunks(name, all(), async () => {});
  }

  /** Yields the bytes of a range of a file in chunks. From the second chunk on, it requests one chunk ahead. */
  async *chunks(file: HadoopFile, range: ByteRange = { start: 0, end: file.size }): AsyncGenerator<Buffer> {
    const end = Math.min(range.end, file.size);
    let ahead: Promise<Buffer> | undefined;
    for (let start = range.start, size = FIRST_READ_BYTES; start < end; ) {
      const next = this.read(file, { start, end: Math.min(end, start + size) });
      // The error of a read ahead is ignored here. It is thrown when that chunk is due, if the reader gets that far.
      next.catch(() => {});
      if (ahead) yield await ahead;
      ahead = start === range.start ? undefined : next;
      if (!ahead) yield await next;
      start += size;
      size = Math.min(4 * size, LARGEST_READ_BYTES);
    }
    if (ahead) yield await ahead;
  }

  async create<T>(path: string, write: (sink: Sink) => Promise<T>): Promise<T> {
    const sink = await this.sink(path);
    const result = await write(sink);
    await sink.close();
    return result;
  }

  /**
   * Creates a file, and returns a sink for it. If the caller does not close the sink, it is closed when the run ends.
   */
  async sink(path: string): Promise<ClosableSink> {
    await this.client.request('create', [path]);
    return {
      write: async (bytes) => void (await this.client.request('write', [path, bytes])),
      close: async () => void (await this.client.request('close', [path])),
    };
  }

  /** Renames a file or a folder. Unlike Hadoop's own rename, this fails if `to` exists. */
  async rename(from: string, to: string): Promise<void> {
    await this.client.request('rename', [from, to], to);
  }

  /** Renames `to` to `aside`, and then `from` to `to`. If the second rename fails, the first is undone. */
  async replace(from: string, to: string, aside: string): Promise<void> {
    await this.client.request('replace', [from, to, aside], to);
  }

  /**
   * Moves the part files of a folder into another, after any that are there. That takes one rename if the other folder
   * does not exist yet. Parts are copied where Hadoop can't rename them, as from one file system to another.
   */
  async moveParts(from: string, to: string): Promise<void> {
    const isRenamed = (source: string, target: string): Promise<boolean> =>
      this.rename(source, target).then(
        () => true,
        (error) => (error instanceof JoinError && error.code !== 'JOB_FAILED' ? false : Promise.reject(error)),
      );
    if (await isRenamed(from, to)) return;
    const prefix = `part-y${++this.moves}`;
    for (const part of await this.list(from)) {
      const path = `${to}/${posix.basename(part.path).replace('part', prefix)}`;
      if (await isRenamed(part.path, path)) continue;
      await this.create(path, async (sink) => {
        for await (const chunk of this.chunks(part)) await sink.write(chunk);
      });
    }
  }

  async remove(path: string): Promise<void> {
    await this.client.request('remove', [path]);
  }

  /** Makes a folder that only its owner can enter, and that is removed when the run ends. */
  async temporaryFolder(parent: string): Promise<string> {
    const folder = posix.join(pathOf(parent), `_mrjoin-${randomBytes(6).toString('hex')}`);
    await this.client.request('makeTemporary', [rootOf(parent) + folder], parent);
    return rootOf(parent) + folder;
  }

  /** Returns `/tmp` and the user's home folder on the default file system, with its scheme and host. */
  async defaultFolders(): Promise<{ temp: string; home: string }> {
    const [temp, home] = (await this.client.request('qualify', ['/tmp'])).map(String);
    return { temp, home };
  }

  private async read(file: HadoopFile, range: ByteRange): Promise<Buffer> {
    try {
      return (await this.client.request('read', rangeFields(file, range), file.name))[0];
    } catch (error) {
      throw isMissing(error) ? changedError(file.name) : error;
    }
  }

  /**
   * Returns the entries that match a glob. A hidden name, such as one that starts with `_` or `.`, matches only if the
   * pattern spells it out.
   */
  private async glob(pattern: string): Promise<Entry[]> {
    const given = pathOf(pattern).split('/');
    const matches = await this.entries(isGlob(pattern) ? 'glob' : 'stat', pattern);
    if (matches.length === 0)
      throw new JoinError('NO_INPUT', 'no file fits this pattern', 'Check the pattern.', { file: pattern });
    return matches.filter(({ path }) =>
      pathOf(path)
        .split('/')
        .every((name) => !isHidden(name) || given.includes(name)),
    );
  }

  private async visibleIn(folder: string, onFolder?: FolderListener): Promise<Entry[]> {
    const children = await this.entries('list', folder);
    const names = children.map(({ path }) => path.slice(path.lastIndexOf('/') + 1));
    onFolder?.(folder, names);
    return children.filter((_, index) => !isHidden(names[index]));
  }

  /**
   * Asks the JVM for the entries at a path. They are named with the scheme and the host exactly as `uri` has them, and
   * not as Hadoop normalises them.
   */
  private async entries(verb: 'stat' | 'list' | 'glob', uri: string): Promise<Entry[]> {
    const fields = await this.client.request(verb, [uri]);
    const root = rootOf(uri);
    return Array.from({ length: fields.length / 4 }, (_, index) => {
      const [own, isFolder, size, version] = fields.slice(4 * index, 4 * index + 4).map(String);
      const path = root + own;
      return { name: path, path, size: Number(size), version, isFolder: isFolder === 'true' };
    });
  }
}

const tooManyFilesError = (table: string, most: number): JoinError =>
  new JoinError(
    'BAD_FILE',
    `this table has more than ${figure(most)} files, which is the most that the driver lists`,
    "Pick some of its folders with a glob, or compact its files. Or raise -D mrjoin.max.files, and Node's heap with NODE_OPTIONS=--max-old-space-size.",
    { file: table },
  );
