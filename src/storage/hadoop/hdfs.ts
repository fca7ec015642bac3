// HDFS through `hadoop fs`. Each call starts a JVM, so callers batch what they can.
import { randomBytes } from 'node:crypto';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { JoinError } from '../../base/errors.js';
import type { Scope } from '../../base/scope.js';
import { type Sink, streamSink } from '../sink.js';
import { HadoopProcess } from './hadoop-process.js';

export interface Entry {
  uri: string;
  isFolder: boolean;
  size: number;
}

export const pathOf = (uri: string): string =>
  uri
    .replace(/^\w+:(\/\/[^/]*)?/, '')
    .replace(/\/+/g, '/')
    .replace(/(.)\/$/, '$1');

/** `hadoop fs` takes every path for a glob. */
export const literally = (uri: string): string => uri.replace(/[\\*?[\]{}]/g, '\\$&');

const LISTED = /^([d-])\S+\s+\S+\s+.*?\s(\d+) \d{4}-\d\d-\d\d \d\d:\d\d (.*)$/;

export const parseListing = (listing: string): Entry[] =>
  listing.split('\n').flatMap((line) => {
    const [, kind, size, uri] = LISTED.exec(line) ?? [];
    return uri === undefined ? [] : [{ uri, isFolder: kind === 'd', size: Number(size) }];
  });

const onlyMissing = ({ log }: HadoopProcess): boolean => {
  const complaints = log.filter(
    (line) => /^-?\w+: /.test(line) && !line.startsWith('SLF4J') && !line.startsWith('WARNING'),
  );
  return complaints.length > 0 && complaints.every((line) => line.endsWith('No such file or directory'));
};

function failure(process: HadoopProcess, file?: string): JoinError {
  if (onlyMissing(process) && file)
    return new JoinError('NO_INPUT', 'no such file or folder', 'Check the path.', { file });
  return new JoinError(
    'IO',
    `hadoop fs failed: ${process.complaint}`,
    'Check that HDFS is up, and the permissions there.',
    { file },
  );
}

export class Hdfs {
  private readonly leftovers: string[] = [];

  private constructor(private readonly scope: Scope) {
    scope.deferToLast(async () => {
      if (this.leftovers.length > 0)
        await new HadoopProcess(['fs', '-rm', '-r', '-f', '-skipTrash', ...this.leftovers]).succeeded;
    });
  }

  private static readonly byScope = new WeakMap<Scope, Hdfs>();

  static of(scope: Scope): Hdfs {
    const hdfs = Hdfs.byScope.get(scope) ?? new Hdfs(scope);
    Hdfs.byScope.set(scope, hdfs);
    return hdfs;
  }

  /** Returns what it printed. With `mayBeMissing`, a path that does not exist is no error. */
  async run(args: string[], { file, mayBeMissing }: { file?: string; mayBeMissing?: boolean } = {}): Promise<string> {
    const process = this.start(args);
    process.child.stdin.end();
    const [output, succeeded] = await Promise.all([text(process.child.stdout), process.succeeded]);
    if (succeeded || (mayBeMissing && onlyMissing(process))) return output;
    throw failure(process, file);
  }

  /** The bytes of the files that a glob fits, one after another. */
  cat(glob: string, { file, mayBeMissing }: { file?: string; mayBeMissing?: boolean } = {}): Readable {
    const process = this.start(['-cat', glob]);
    async function* bytes(): AsyncGenerator<Buffer> {
      try {
        yield* process.child.stdout;
        if (!(await process.succeeded) && !(mayBeMissing && onlyMissing(process))) throw failure(process, file);
      } finally {
        await process.stop();
      }
    }
    return Readable.from(bytes(), { objectMode: false });
  }

  /** Lends `write` a new file. */
  async put<T>(uri: string, write: (sink: Sink) => Promise<T>): Promise<T> {
    const process = this.start(['-put', '-', uri]);
    const sink = streamSink(process.child.stdin, uri);
    const fail = async (): Promise<never> => {
      await process.succeeded;
      throw failure(process);
    };
    const result = await write({ write: (bytes) => sink.write(bytes).catch(fail) });
    process.child.stdin.end();
    if (!(await process.succeeded)) await fail();
    return result;
  }

  /** Makes a folder that only its owner can enter, and that is removed when the run ends. */
  async privateFolder(parent: string, parentExists: boolean, inside: string[] = []): Promise<string> {
    const folder = `${parent.replace(/\/$/, '')}/_mrjoin-${randomBytes(6).toString('hex')}`;
    if (!parentExists) await this.run(['-mkdir', '-p', parent]);
    this.removeAtEnd(folder);
    await this.run([
      '-D',
      'fs.permissions.umask-mode=077',
      '-mkdir',
      folder,
      ...inside.map((name) => `${folder}/${name}`),
    ]);
    return folder;
  }

  /** It is not stopped by an abort, which waits for it. */
  async rename(from: string, to: string): Promise<void> {
    const process = new HadoopProcess(['fs', '-mv', from, to]);
    if (!(await process.succeeded)) throw failure(process);
  }

  removeAtEnd(glob: string): void {
    this.leftovers.push(glob);
  }

  private start(args: string[]): HadoopProcess {
    this.scope.signal.throwIfAborted();
    const process = new HadoopProcess(['fs', ...args]);
    this.scope.defer(() => process.stop());
    return process;
  }
}
