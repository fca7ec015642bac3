// The one place that picks a file system for a path.
import type { Scope } from '../base/scope.js';
import type { FileSystem } from './file-system.js';
import { LocalFileSystem } from './local/file-system.js';

/**
 * Matches the paths that are handed to Hadoop: those with any scheme but `file:`, `http:` and `https:`. A `file:` path
 * would mean a different disk to each task.
 */
const HADOOP_PATH = /^(?!file:|https?:)([a-z][a-z\d+.-]+:\/\/|(hdfs|viewfs):\/)/i;

export const isHadoopPath = (path: unknown): boolean => typeof path === 'string' && HADOOP_PATH.test(path);

export async function fileSystemOf(path: string, scope: Scope): Promise<FileSystem> {
  if (!isHadoopPath(path)) return new LocalFileSystem(scope);
  return (await import('./hadoop/file-system.js')).hadoopFileSystem(scope);
}
