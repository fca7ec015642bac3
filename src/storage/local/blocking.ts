// Calls that only touch a file's name or mode block, as going through the thread pool costs ten times as much.
import { type Stats, statSync } from 'node:fs';
import { asJoinError } from '../../base/errors.js';

/** Makes a call whose errors are about this file. */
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
