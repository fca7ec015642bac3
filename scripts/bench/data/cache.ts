import { existsSync, mkdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { log } from '../log';
import type { Table } from './tables';

/** Raise this when a table or the digest changes, so that older cached files go unused. */
const CACHE_VERSION = 2;

/** A folder of generated tables, all at one scale. */
export class DataCache {
  readonly folder: string;

  constructor(
    root: string,
    private readonly scale: number,
  ) {
    this.folder = join(root, `v${CACHE_VERSION}-scale-${scale}`);
    mkdirSync(this.folder, { recursive: true });
  }

  /** The table's file, which is made first if it is missing. */
  pathOf(table: Table): string {
    const path = join(this.folder, table.file);
    if (!existsSync(path)) {
      log(`making ${path}`);
      // An interrupted run must not leave half a table under the real name.
      const partial = `${path}.${process.pid}.partial`;
      table.write(partial, this.scale);
      renameSync(partial, path);
    }
    return path;
  }
}
