// The files that go to every task.
import { mkdir, stat, symlink, writeFile } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { failOn, usageError } from '../../base/errors.js';
import { isPlainPath } from '../../storage/hadoop/paths.js';
import { isHadoopPath } from '../../storage/schemes.js';

/** Gives each file its path at once, so that a command can be shown, and makes the files only when asked. */
export class Shipment {
  private readonly steps: (() => Promise<unknown>)[] = [];

  constructor(private readonly folder: string) {}

  /** The path of a new file. */
  pathOfBytes(name: string, parts: Uint8Array[]): string {
    const path = join(this.folder, name);
    this.steps.push(() => writeFile(path, parts, { mode: 0o600 }).catch(failOn(path)));
    return path;
  }

  /** A plain path for an existing file: its own, or that of a link. */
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
