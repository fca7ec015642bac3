import { closeSync, existsSync, mkdirSync, openSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { log } from '../log';
import type { Table } from './tables';

/** Raise this when a table or the digest changes, so that older cached files go unused. */
const CACHE_VERSION = 1;
const BATCH_CHARACTERS = 2 ** 16;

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
      writeTable(table, this.scale, partial);
      renameSync(partial, path);
    }
    return path;
  }
}

function writeTable(table: Table, scale: number, path: string): void {
  const file = openSync(path, 'w');
  let batch = table.hasHeader ? `${table.columns.join(table.format === 'csv' ? ',' : '\t')}\n` : '';
  for (const row of table.rows(scale)) {
    batch += `${row}\n`;
    if (batch.length >= BATCH_CHARACTERS) {
      writeFileSync(file, batch);
      batch = '';
    }
  }
  writeFileSync(file, batch);
  closeSync(file);
}
