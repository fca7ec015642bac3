import { type Dirent, readdirSync, statSync } from 'node:fs';
import { basename, isAbsolute, join, relative } from 'node:path';
import { type FileSystemAdapter, globSync } from 'tinyglobby';
import { asJoinError, JoinError } from '../../base/errors.js';
import { isHidden } from '../names.js';

/**
 * Returns the files and the folders that match a glob. tinyglobby silently skips a folder that it cannot read, which
 * would lose rows, so it is given a `readdirSync` that records such errors.
 */
export function expandGlob(pattern: string): string[] {
  const spelledOut = pattern.split('/');
  const absolute = isAbsolute(pattern);
  const isVisible = (path: string): boolean =>
    path.split('/').every((name) => !isHidden(name) || spelledOut.includes(name));

  let failure: JoinError | undefined;
  const readFolder = (folder: string): Entry[] => {
    const name = (absolute ? folder : relative('', folder)).replace(/(.)\/$/, '$1');
    if (failure || !isVisible(name)) return [];
    try {
      return readdirSync(folder, { withFileTypes: true }).map((entry) => followed(entry, folder));
    } catch (error) {
      failure = asJoinError(error, name || '.');
      return [];
    }
  };
  const fs = { readdirSync: readFolder } as unknown as FileSystemAdapter;
  const matches = globSync(pattern, { onlyFiles: false, expandDirectories: false, absolute, fs });
  if (failure) throw failure;

  const visible = matches.filter(isVisible);
  // A match of only `_SUCCESS` is no error, as a job with no rows may leave nothing but that marker file.
  if (visible.length > 0 || matches.some((path) => basename(path) === '_SUCCESS')) return visible;
  const remedy = matches.length > 0 ? 'A name that starts with _ or . must be given in full.' : 'Check the pattern.';
  throw new JoinError('NO_INPUT', 'no file fits this pattern', remedy, { file: pattern });
}

type Entry = Pick<Dirent, 'name' | 'isFile' | 'isDirectory' | 'isSymbolicLink'>;

/**
 * Returns a directory entry with any symbolic link resolved. A broken link counts as a folder, since it may have
 * pointed to one, so it causes an error only if the pattern looks inside it.
 */
function followed(entry: Dirent, folder: string): Entry {
  if (entry.isFile() || entry.isDirectory()) return entry;
  let isFolder: boolean;
  try {
    isFolder = statSync(join(folder, entry.name)).isDirectory();
  } catch {
    isFolder = true;
  }
  return { name: entry.name, isFile: () => !isFolder, isDirectory: () => isFolder, isSymbolicLink: () => false };
}
