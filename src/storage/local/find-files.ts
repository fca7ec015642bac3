import { readdir, realpath, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { failOn, JoinError } from '../../base/errors.js';
import { isGlob, isHidden } from '../names.js';
import { type LocalFile, localFile } from './read.js';

const noMatchError = (pattern: string): JoinError =>
  new JoinError('NO_INPUT', 'no file fits this pattern', 'Check the pattern.', { file: pattern });

/** The files that a path, a folder or a glob stands for, in order of name. */
export async function findFiles(input: string): Promise<LocalFile[]> {
  if (!isGlob(input) || (await stat(input).catch(() => undefined))) return filesAt(input);
  const { glob } = await import('tinyglobby');
  const matches = await glob(input, { onlyFiles: false, expandDirectories: false, absolute: input.startsWith('/') });
  if (matches.length === 0) throw noMatchError(input);
  // `**` matches a folder and the files in it as well.
  const files = await filesOfEach(matches.filter((path) => !hiddenByWildcard(path, input)));
  return [...new Map(files.map((file) => [file.path, file])).values()];
}

function hiddenByWildcard(path: string, pattern: string): boolean {
  const spelledOut = pattern.split('/');
  const folders = path.split('/').filter((segment) => !spelledOut.includes(segment));
  return isHidden(basename(path)) || folders.some(isHidden);
}

/** `above` has the folders that the path lies in. */
async function filesAt(path: string, above: string[] = []): Promise<LocalFile[]> {
  const stats = await stat(path).catch(failOn(path));
  if (!stats.isDirectory()) return [localFile(path, stats)];
  const folder = await realpath(path).catch(failOn(path));
  if (above.includes(folder)) {
    const remedy = 'Remove the link, or name the files with a glob.';
    throw new JoinError('BAD_FILE', 'this links to a folder that it lies in', remedy, { file: path });
  }
  const names = await readdir(path).catch(failOn(path));
  return filesOfEach(
    names.filter((name) => !isHidden(name)).map((name) => join(path, name)),
    [...above, folder],
  );
}

async function filesOfEach(paths: string[], above?: string[]): Promise<LocalFile[]> {
  return (await Promise.all(paths.sort().map((path) => filesAt(path, above)))).flat();
}
