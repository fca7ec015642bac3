import { type Dirent, existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';
import { asJoinError, JoinError } from '../../base/errors.js';
import { takeTurns } from '../../base/turns.js';
import type { FolderListener } from '../file-system.js';
import { isGlob, isHidden } from '../names.js';
import { type LocalFile, localFile } from './read.js';

/** Lists the files that a path, a folder or a glob stands for, in order of name. */
export async function findFiles(input: string, onFolder?: FolderListener): Promise<LocalFile[]> {
  const isPath = !isGlob(input) || existsSync(input);
  const paths = isPath ? [input] : (await import('./glob.js')).expandGlob(input);
  // The files are kept by path to drop duplicates, as `**` matches both a folder and the files in it.
  const files = new Map<string, LocalFile>();

  /**
   * Adds a file, or all the files below a folder. `above` has the real paths of the folders that the path lies in, to
   * detect loops of links. The calls are synchronous, as going through Node's thread pool takes ten times as long.
   */
  const add = async (path: string, above: string[], entry?: Dirent): Promise<void> => {
    await takeTurns();
    // If the directory entry shows a real folder and not a link to one, the calls to `stat` and `realpath` can be
    // skipped.
    const plainName = entry?.isDirectory() ? entry.name : undefined;
    const stats = plainName === undefined ? statSync(path) : undefined;
    if (stats && !stats.isDirectory()) return void files.set(path, localFile(path, stats));
    const folder = plainName === undefined ? realpathSync.native(path) : within(above[above.length - 1], plainName);
    if (above.includes(folder)) {
      const remedy = 'Remove the link, or name the files with a glob.';
      throw new JoinError('BAD_FILE', 'this link points to a folder that contains it, which makes a loop', remedy, {
        file: path,
      });
    }
    const entries = readdirSync(path, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
    onFolder?.(
      path,
      entries.map(({ name }) => name),
      folder,
    );
    for (const inner of entries) {
      if (isHidden(inner.name)) continue;
      await add(entry ? within(path, inner.name) : join(path, inner.name), [...above, folder], inner);
    }
  };
  for (const path of paths.sort()) await add(path, []).catch((error) => Promise.reject(asJoinError(error)));
  return [...files.values()];
}

/** Joins a name to a path that is normalised already. */
const within = (folder: string, name: string): string => (folder.endsWith(sep) ? folder : folder + sep) + name;

export async function filesIn(folder: string): Promise<LocalFile[]> {
  const files: LocalFile[] = [];
  try {
    for (const name of readdirSync(folder).sort()) {
      await takeTurns();
      const path = join(folder, name);
      // Another program's temporary file may be gone by now.
      const stats = statSync(path, { throwIfNoEntry: false });
      if (stats?.isFile()) files.push(localFile(path, stats));
    }
  } catch (error) {
    throw asJoinError(error, folder);
  }
  return files;
}
