// Writes a file beside its place, and moves it there once it is complete.
import { createWriteStream, type Stats } from 'node:fs';
import { access, chmod, constants, mkdtemp, readdir, readlink, realpath, rename, rm, stat } from 'node:fs/promises';
import { basename, dirname, join, resolve, sep } from 'node:path';
import type { Writable } from 'node:stream';
import { finished, pipeline } from 'node:stream/promises';
import { failOn, JoinError } from '../base/errors.js';
import { isGzip } from './byte-reader.js';
import { type Sink, streamSink } from './sink.js';

export interface OutputFile extends Sink {
  /** Writes what is left. Every output is closed before any is committed. */
  close(): Promise<void>;
  commit(): Promise<void>;
  /** Removes whatever was not committed. */
  discard(): Promise<void>;
}

export const refusal = (file: string, reason: string, remedy: string): JoinError =>
  new JoinError('OUTPUT_REFUSED', reason, remedy, { file });

export const existsError = (file: string): JoinError =>
  refusal(file, 'the output already exists', 'Give --overwrite to replace it, or choose another name.');

export const overlapError = (file: string, input: string): JoinError =>
  refusal(file, `the output is, holds or lies inside the input ${input}`, 'Write it somewhere else.');

export const notJobOutputError = (file: string): JoinError =>
  refusal(file, "this is a folder, and not a job's output", 'Choose another name. It will not be deleted.');

export const isJobOutput = (names: string[]): boolean =>
  names.includes('_SUCCESS') && names.every((name) => /^(\.?part-.*|\.?_SUCCESS(\.crc)?)$/.test(name));

export const overlaps = (a: string, b: string): boolean => {
  const [short, long] = [a, b].map((path) => path.replace(/\/*$/, sep)).sort((x, y) => x.length - y.length);
  return long.startsWith(short);
};

const statIfAny = (path: string): Promise<Stats | undefined> => stat(path).catch(() => undefined);

/** Follows links, even to a file that does not exist yet, as a shell's `>` does. */
export async function realTarget(path: string, hops = 0): Promise<string> {
  const folder = await realpath(dirname(path)).catch(failOn(dirname(path)));
  const link = await readlink(path).catch(() => undefined);
  if (link === undefined) return resolve(folder, basename(path));
  if (hops > 40) throw refusal(path, 'the links go round in a circle', 'Choose another name.');
  return realTarget(resolve(folder, link), hops + 1);
}

const isDescriptor = (path: string): boolean => /^\/(dev\/(stdout|stderr|fd\/\d+)|proc\/self\/fd\/\d+)$/.test(path);

/** A device, a named pipe or a descriptor is written to, never replaced. */
export async function isStreamPath(path: string): Promise<boolean> {
  const stats = await statIfAny(path);
  return isDescriptor(path) || (stats !== undefined && !stats.isFile() && !stats.isDirectory());
}

/** `inputs` are the paths as the user gave them and the files that they stand for. */
export async function checkNotAnInput(name: string, existing: Stats | undefined, inputs: string[], target?: string) {
  for (const input of inputs) {
    const stats = await statIfAny(input);
    if (!stats?.isFile() && !stats?.isDirectory()) continue;
    const same = existing?.ino === stats.ino && existing.dev === stats.dev;
    if (same || (target && overlaps(target, await realpath(input)))) throw overlapError(name, input);
  }
}

export async function checkOutput(path: string, inputs: string[], overwrite: boolean): Promise<void> {
  const existing = await statIfAny(path);
  if (await isStreamPath(path)) return checkNotAnInput(path, existing, inputs);
  await checkNotAnInput(path, existing, inputs, await realTarget(path));
  if (!existing) {
    if (path.endsWith(sep)) throw refusal(path, 'the output is a file, not a folder', 'Take the last slash off.');
    return;
  }
  if (existing.isDirectory() && !isJobOutput(await readdir(path))) throw notJobOutputError(path);
  if (!overwrite) throw existsError(path);
  await access(path, constants.W_OK).catch(failOn(path));
}

export async function openOutput(path: string, overwrite: boolean): Promise<OutputFile> {
  if (await isStreamPath(path)) {
    const own = { '/dev/stdout': process.stdout, '/dev/stderr': process.stderr }[path];
    const nothing = async () => {};
    if (own) return { ...streamSink(own, path), close: nothing, commit: nothing, discard: nothing };
    const stream = createWriteStream(path, { flags: 'a' });
    return { ...(await writeTo(stream, path)), commit: nothing, discard: async () => void stream.destroy() };
  }

  // A private folder on the same disk holds the draft, and a replaced folder until the rename is done.
  const target = await realTarget(path);
  const folder = await mkdtemp(join(dirname(target), '.mrjoin-')).catch(failOn(path));
  const draft = join(folder, 'result');
  const stream = createWriteStream(draft, { mode: 0o600 });
  const discard = async () => {
    stream.destroy();
    await finished(stream).catch(() => {});
    await rm(folder, { recursive: true, force: true });
  };
  const commit = async () => {
    const existing = await statIfAny(target);
    if (existing && !overwrite) throw existsError(path);
    await chmod(draft, existing?.isFile() ? existing.mode : 0o666 & ~process.umask());
    if (existing?.isDirectory()) await rename(target, join(folder, 'replaced'));
    await rename(draft, target);
  };
  return { ...(await writeTo(stream, path)), commit: () => commit().catch(failOn(path)), discard };
}

async function writeTo(file: Writable, path: string): Promise<Sink & Pick<OutputFile, 'close'>> {
  const gzip = isGzip(path) ? (await import('node:zlib')).createGzip() : undefined;
  const done = gzip ? pipeline(gzip, file) : finished(file);
  done.catch(() => {});
  const entry = gzip ?? file;
  const { write } = streamSink(entry, path);
  return {
    write,
    close: () => {
      entry.end();
      return done.catch(failOn(path));
    },
  };
}
