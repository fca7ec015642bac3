// The local files that go to every task. Hadoop fails on a shipped path that a URI would have to escape.
import { mkdtempSync } from 'node:fs';
import { rm, stat, symlink, writeFile } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { quote } from 'shlex';
import { failOn, usageError } from '../../base/errors.js';
import type { Scope } from '../../base/scope.js';
import { isHdfs } from '../../options/settings.js';
import { NODE_FOLDER } from './streaming-command.js';

const isPlain = (path: string): boolean => /^(hdfs:\/\/[\w.:-]*)?[\w./+@=~-]+$/.test(path);

/** The temporary folder, unless its own path is not plain. */
export const shippingParent = ({ tempDir }: Scope): string => (isPlain(resolve(tempDir)) ? resolve(tempDir) : '/tmp');

export function shippingFolder(scope: Scope): string {
  const folder = mkdtempSync(join(shippingParent(scope), 'mrjoin-'));
  scope.defer(() => rm(folder, { recursive: true, force: true }));
  return folder;
}

export class Shipment {
  readonly files: string[] = [];
  private readonly steps: (() => Promise<unknown>)[] = [];

  constructor(private readonly folder: string) {}

  addFile(path: string): void {
    this.files.push(this.pathOf(path));
  }

  /** Returns the name, which is also the file's in a task. */
  addBytes(name: string, parts: Uint8Array[]): string {
    const path = join(this.folder, name);
    this.files.push(path);
    this.steps.push(() => writeFile(path, parts, { mode: 0o700 }).catch(failOn(path)));
    return name;
  }

  /** A plain path for an existing file: its own, or that of a link. */
  pathOf(file: string): string {
    if (isHdfs(file)) {
      if (isPlain(file)) return file;
      throw usageError(`Hadoop cannot ship ${file}`, 'Give it a path of letters, digits, dots and dashes.');
    }
    this.steps.push(() => stat(file).catch(failOn(file)));
    if (isPlain(resolve(file))) return resolve(file);
    const link = join(this.folder, basename(file).replace(/[^\w.-]/g, '-'));
    this.steps.push(() => symlink(resolve(file), link));
    return link;
  }

  async write(): Promise<void> {
    for (const step of this.steps) await step();
  }
}

/** Starts node in a task. In an archive, `node` is the path inside it; without that, the usual places are tried. */
export function launcherScript(node?: string, archive?: string): string {
  const inArchive = node ? [quote(node)] : ['bin/node', '*/bin/node', 'node', '*/node'];
  const places = archive === undefined ? [quote(node ?? 'node')] : inArchive.map((place) => `${NODE_FOLDER}/${place}`);
  return `#!/bin/sh
for node in ${places.join(' ')}; do
  [ ! -d "$node" ] && command -v "$node" > /dev/null && exec "$node" "$@"
done
exit 127
`;
}
