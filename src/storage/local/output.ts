// Writes a file beside its place, and moves it there once it is complete.
import { mkdtempSync, type Stats } from 'node:fs';
import { access, chmod, constants, readdir, readlink, realpath, rename, rm, stat } from 'node:fs/promises';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { failOn } from '../../base/errors.js';
import type { Scope } from '../../base/scope.js';
import { compressed } from '../codecs.js';
import type { Output, Target } from '../file-system.js';
import { isJobOutput, overlaps } from '../names.js';
import { existsError, notJobOutputError, overlapError, refusal } from '../refusals.js';
import { type ClosableSink, fileSink, type Sink, streamSink, withHeader } from '../sink.js';

const statIfAny = (path: string): Promise<Stats | undefined> => stat(path).catch(() => undefined);

/** Follows links, even to a file that does not exist yet, as a shell's `>` does. */
async function realPlace(path: string, hops = 0): Promise<string> {
  const folder = await realpath(dirname(path)).catch(failOn(dirname(path)));
  const link = await readlink(path).catch(() => undefined);
  if (link === undefined) return resolve(folder, basename(path));
  if (hops > 40) throw refusal(path, 'the links go round in a circle', 'Choose another name.');
  return realPlace(resolve(folder, link), hops + 1);
}

const isDescriptor = (path: string): boolean => /^\/(dev\/(stdout|stderr|fd\/\d+)|proc\/self\/fd\/\d+)$/.test(path);

/** A device, a named pipe or a descriptor is written to, never replaced. */
async function isStreamPath(path: string): Promise<boolean> {
  const stats = await statIfAny(path);
  return isDescriptor(path) || (stats !== undefined && !stats.isFile() && !stats.isDirectory());
}

/** `inputs` are the paths as the user gave them and the files that they stand for. */
export async function checkNotAnInput(name: string, existing: Stats | undefined, inputs: string[], place?: string) {
  for (const input of inputs) {
    const stats = await statIfAny(input);
    if (!stats?.isFile() && !stats?.isDirectory()) continue;
    const same = existing?.ino === stats.ino && existing.dev === stats.dev;
    if (same || (place && overlaps(place, await realpath(input)))) throw overlapError(name, input);
  }
}

export async function checkOutput(path: string, inputs: string[], overwrite: boolean, scope: Scope): Promise<Target> {
  const existing = await statIfAny(path);
  if (await isStreamPath(path)) {
    await checkNotAnInput(path, existing, inputs);
    return deviceTarget(path, scope);
  }
  const place = await realPlace(path);
  await checkNotAnInput(path, existing, inputs, place);
  if (existing) {
    if (existing.isDirectory() && !isJobOutput(await readdir(path))) throw notJobOutputError(path);
    if (!overwrite) throw existsError(path);
    await access(path, constants.W_OK).catch(failOn(path));
  } else if (path.endsWith(sep)) {
    throw refusal(path, 'the output is a file, not a folder', 'Take the last slash off.');
  }
  return { place, open: (header, replace) => openDraft(path, place, header, replace, scope).catch(failOn(path)) };
}

const nothing = async (): Promise<void> => {};

/** For a stream that stays open: its rows are in place as soon as they are written. */
export const streamTarget = (sink: Sink): Target => ({
  open: async (header) => ({ ...withHeader(sink, header), close: nothing, commit: nothing }),
});

function deviceTarget(path: string, scope: Scope): Target {
  if (path === '/dev/stdout') return streamTarget(streamSink(process.stdout, path));
  if (path === '/dev/stderr') return streamTarget(streamSink(process.stderr, path));
  return {
    async open(header) {
      const file = fileSink(path, path, 'a');
      // A pipe that nobody reads must not hold up the other clean-ups.
      scope.defer(() => void file.close().catch(nothing));
      return { ...(await encoded(file, path, header)), commit: nothing };
    },
  };
}

async function encoded(file: ClosableSink, path: string, header?: Uint8Array): Promise<ClosableSink> {
  const sink = await compressed(file, path);
  return { ...withHeader(sink, header), close: sink.close };
}

/** A private folder on the same disk holds the draft, and what it replaces until the run has ended. */
async function openDraft(
  path: string,
  place: string,
  header: Uint8Array | undefined,
  overwrite: boolean,
  scope: Scope,
): Promise<Output> {
  const folder = mkdtempSync(join(dirname(place), '.mrjoin-'));
  scope.defer(() => rm(folder, { recursive: true, force: true }));
  const draft = join(folder, 'result');
  const file = fileSink(draft, path);
  scope.defer(file.close);
  const commit = async () => {
    const existing = await statIfAny(place);
    if (existing && !overwrite) throw existsError(path);
    await chmod(draft, existing?.isFile() ? existing.mode : 0o666 & ~process.umask());
    if (existing?.isDirectory()) await rename(place, join(folder, 'replaced'));
    await rename(draft, place);
  };
  return { ...(await encoded(file, path, header)), commit: () => commit().catch(failOn(path)) };
}
