// Hive's partition folders: `dt=2024-01-01/` gives every row below it a column `dt`.
import { type ByteText, toByteText } from '../../base/text.js';
import { looseName } from '../../rules/columns.js';
import type { Folder } from '../format.js';

const NULL_PARTITION = '__HIVE_DEFAULT_PARTITION__';

/** Hive writes `%2F` for a sign that a path can't hold. A `%` before anything else is itself. */
const unescaped = (text: string): ByteText =>
  toByteText(text).replace(/%([\da-f]{2})/gi, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)));

export type Partition = [name: ByteText, value: ByteText | null];

/** Those of the folders that a file lies in, from the top down. Hive has no empty value: it writes a null for one. */
export function partitionsOf(file: string): Partition[] {
  if (!file.includes('=')) return [];
  return file
    .split('/')
    .slice(0, -1)
    .flatMap((folder): Partition[] => {
      const [, name, value] = /^([^=]+)=(.*)$/s.exec(folder) ?? [];
      return name ? [[unescaped(name), value === '' || value === NULL_PARTITION ? null : unescaped(value)]] : [];
    });
}

/** Returns a file's value for each of these partition columns, or null where its path has no such folder. */
export function partitionValues(file: string, columns: ByteText[]): (ByteText | null)[] {
  const values = new Map(partitionsOf(file).map(([name, value]) => [looseName(name), value]));
  return columns.map((name) => values.get(looseName(name)) ?? null);
}

/**
 * Returns a column's number among those that the files store, or undefined if it is a partition column. In the table,
 * partition columns are numbered after the stored ones, and before the fields of structures.
 */
export function storedColumn(column: number, { stored, partitions }: Folder): number | undefined {
  if (column < stored) return column;
  return column < stored + partitions.length ? undefined : column - partitions.length;
}
