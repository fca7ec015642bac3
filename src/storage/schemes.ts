// The one place that picks a file system for a path.
import type { Scope } from '../base/scope.js';
import type { FileSystem } from './file-system.js';
import { LocalFileSystem } from './local/file-system.js';

export const isHadoopPath = (path: unknown): boolean => typeof path === 'string' && /^hdfs:\//i.test(path);

export async function fileSystemOf(path: string, scope: Scope): Promise<FileSystem> {
  if (!isHadoopPath(path)) return new LocalFileSystem(scope);
  const { HadoopFileSystem } = await import('./hadoop/file-system.js');
  return new HadoopFileSystem(scope);
}
