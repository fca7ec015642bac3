// Checks whether a local path may be written, and opens it. A regular file is written as a draft and then renamed,
// while a device or a pipe is written directly.
import {
  accessSync,
  constants,
  lstatSync,
  readdirSync,
  readlinkSync,
  realpathSync,
  type Stats,
  statSync,
} from 'node:fs';
import { basename, dirname, resolve, sep } from 'node:path';
import { failOn, JoinError } from '../../base/errors.js';
import type { Scope } from '../../base/scope.js';
import { compressed } from '../codecs.js';
import type { Output, Target } from '../file-system.js';
import { isJobOutput, overlaps } from '../names.js';
import { existsError, notJobOutputError, overlapError, refusal } from '../refusals.js';
import { type ClosableSink, deviceSink, fileSink, type Sink, streamSink, withHeader } from '../sink.js';
import { naming, statIfAny } from './blocking.js';
import { Draft } from './draft.js';

/**
 * Returns the real path at which an output will be written. It follows symbolic links, even to a file that does not
 * exist yet, as a shell's `>` does.
 */
function realPlace(path: string, hops = 0): string {
  if (!naming(dirname(path), (name) => statSync(name, { throwIfNoEntry: false }))) {
    throw new JoinError('NO_INPUT', 'no such folder to write the output in', 'Create it, or check the path.', {
      file: dirname(path),
    });
  }
  const folder = naming(dirname(path), (name) => realpathSync.native(name));
  if (!statIfAny(path, lstatSync)?.isSymbolicLink()) return resolve(folder, basename(path));
  if (hops > 40) throw refusal(path, 'the links go round in a circle', 'Choose another name.');
  return realPlace(resolve(folder, readlinkSync(path)), hops + 1);
}

const isDescriptor = (path: string): boolean => /^\/(dev\/(stdout|stderr|fd\/\d+)|proc\/self\/fd\/\d+)$/.test(path);

/**
 * Says whether a path is a device, a named pipe or a file descriptor, which is written to directly and never replaced.
 */
const isStream = (path: string, stats?: Stats): boolean =>
  isDescriptor(path) || (stats !== undefined && !stats.isFile() && !stats.isDirectory());

/**
 * Throws if an output is one of the inputs, contains one or lies inside one. `inputs` has the paths as the user gave
 * them and the files that they stand for, so there may be very many.
 */
export function checkNotAnInput(name: string, existing: Stats | undefined, inputs: string[], place?: string): void {
  if (existing && !existing.isFile() && !existing.isDirectory()) return;
  for (const input of inputs) {
    const stats = statIfAny(input);
    // An input that is no local file is a glob, a stream's name or a path on Hadoop, and cannot clash with the output.
    if (!stats) continue;
    const same = existing?.ino === stats.ino && existing.dev === stats.dev;
    const mayNest = place !== undefined && (stats.isDirectory() || (stats.isFile() && existing?.isDirectory()));
    if (same || (mayNest && overlaps(place, realpathSync.native(input)))) throw overlapError(name, input);
  }
}

export function checkOutput(path: string, inputs: string[], overwrite: boolean, scope: Scope): Target {
  const existing = statIfAny(path);
  if (isStream(path, existing)) {
    checkNotAnInput(path, existing, inputs);
    return deviceTarget(path, scope);
  }
  const place = realPlace(path);
  checkNotAnInput(path, existing, inputs, place);
  if (existing) {
    if (existing.isDirectory() && !isJobOutput(readdirSync(path))) throw notJobOutputError(path);
    if (!overwrite) throw existsError(path);
    naming(path, () => accessSync(path, constants.W_OK));
  } else if (path.endsWith(sep)) {
    throw refusal(path, 'a result is one file, not a folder', "Take the last slash off, or add the file's name.");
  }
  return { place, open: (header, replace) => openDraft(path, place, header, replace, scope).catch(failOn(path)) };
}

const nothing = async (): Promise<void> => {};

/**
 * Makes the target for a stream that stays open. It has nothing to commit, as its rows are delivered as soon as they
 * are written.
 */
export const streamTarget = (sink: Sink, close = nothing): Target => ({
  open: async (header) => ({ ...withHeader(sink, header), close, commit: nothing }),
});

function deviceTarget(path: string, scope: Scope): Target {
  if (path === '/dev/stdout') return streamTarget(streamSink(process.stdout, path));
  if (path === '/dev/stderr') return streamTarget(streamSink(process.stderr, path));
  return {
    async open(header) {
      const file = deviceSink(path);
      // Closing the device is not awaited, so that a pipe that nobody reads cannot hold up the other clean-ups.
      scope.defer(() => void file.close().catch(nothing));
      return { ...(await encoded(file, path, header, scope)), commit: nothing };
    },
  };
}

async function encoded(
  file: ClosableSink,
  path: string,
  header: Uint8Array | undefined,
  scope: Scope,
): Promise<ClosableSink> {
  const sink = await compressed(file, path, scope);
  return { ...withHeader(sink, header), close: sink.close };
}

async function openDraft(
  path: string,
  place: string,
  header: Uint8Array | undefined,
  overwrite: boolean,
  scope: Scope,
): Promise<Output> {
  scope.signal.throwIfAborted();
  const draft = new Draft(path, place);
  scope.defer(() => draft.remove());
  const file = fileSink(draft.path, path);
  scope.defer(file.close);
  return {
    ...(await encoded(file, path, header, scope)),
    commit: () => draft.commit(overwrite).catch(failOn(path)),
    rollBack: () => draft.rollBack(),
  };
}
