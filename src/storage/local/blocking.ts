// Helpers for synchronous calls to the file system. Calls that only touch a file's name or mode are made synchronously,
// as going through Node's thread pool costs ten times as much.
import { type Stats, statSync } from 'node:fs';
import { asJoinError } from '../../base/errors.js';

/** Calls a function on a file, and turns any error into a `JoinError` that names the file. */
export function naming<T>(file: string, call: (file: string) => T): T {
  try {
    return call(file);
  } catch (error) {
    throw asJoinError(error, file);
  }
}

export function succeeds(call: () => void): boolean {
  try {
    call();
    return true;
  } catch {
    return false;
  }
}

export function statIfAny(path: string, stat = statSync): Stats | undefined {
  try {
    return stat(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}
