// Prepares the local files that Hadoop ships to every task of a job.
import { mkdir, stat, symlink, writeFile } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { failOn, usageError } from '../../base/errors.js';
import { isPlainPath } from '../../storage/hadoop/paths.js';
import { isHadoopPath } from '../../storage/schemes.js';

/**
 * The files to ship with one job. Each gets its path at once, so that --explain can show the command, but none is
 * created until `write` is called.
 */
export class Shipment {
  private readonly steps: (() => Promise<unknown>)[] = [];

  constructor(private readonly folder: string) {}

  /**
   * Schedules a file with these bytes to be written for shipping to the tasks, and returns the path that it will have.
   */
  pathOfBytes(name: string, parts: Iterable<Uint8Array>): string {
    const path = join(this.folder, name);
    this.steps.push(() => writeFile(path, parts, { mode: 0o600 }).catch(failOn(path)));
    return path;
  }

  /**
   * Returns a path by which Hadoop can ship an existing file. If the file's own path has characters that Hadoop cannot
   * handle, this is the path of a symbolic link to it.
   */
  pathOf(file: string): string {
    if (isHadoopPath(file)) {
      if (isPlainPath(file)) return file;
      throw usageError(`Hadoop cannot ship ${file}`, 'Give it a path of letters, digits, dots and dashes.');
    }
    this.steps.push(() => stat(file).catch(failOn(file)));
    if (isPlainPath(resolve(file))) return resolve(file);
    const link = join(this.folder, basename(file).replace(/[^\w.-]/g, '-'));
    this.steps.push(() => symlink(resolve(file), link));
    return link;
  }

  async write(): Promise<void> {
    await mkdir(this.folder, { recursive: true });
    for (const step of this.steps) await step();
  }
}
