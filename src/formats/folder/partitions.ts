// Reads Hive's partition folders. A folder `dt=2024-01-01/` gives every row below it a column `dt`.
import { type ByteText, toByteText } from '../../base/text.js';
import { looseName } from '../../rules/columns.js';
import type { Folder } from '../format.js';

const NULL_PARTITION = '__HIVE_DEFAULT_PARTITION__';

/** Decodes the escapes, such as `%2F`, that Hive writes in a folder's name. Any other `%` stands for itself. */
const unescaped = (text: string): ByteText =>
  /[%\x80-\uffff]/.test(text)
    ? toByteText(text).replace(/%([\da-f]{2})/gi, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)))
    : text;

export type Partition = [name: ByteText, value: ByteText | null];

/** Returns the partition folders that a file lies in, from the top down. An empty value is null, as it is in Hive. */
export function partitionsOf(file: string): Partition[] {
  const partitions: Partition[] = [];
  for (const folder of file.includes('=') ? file.split('/').slice(0, -1) : []) {
    const sign = folder.indexOf('=');
    if (sign <= 0) continue;
    const value = folder.slice(sign + 1);
    partitions.push([
      unescaped(folder.slice(0, sign)),
      value === '' || value === NULL_PARTITION ? null : unescaped(value),
    ]);
  }
  return partitions;
}

/** Returns a file's value for each of these partition columns, or null where its path has no such folder. */
export function partitionValues(file: string, columns: ByteText[]): (ByteText | null)[] {
  const partitions = partitionsOf(file);
  return columns.map(
    (column) => partitions.findLast(([name]) => name === column || looseName(name) === looseName(column))?.[1] ?? null,
  );
}

/**
 * Returns a column's number among those that the files store, or undefined if it is a partition column. In the table,
 * partition columns are numbered after the stored ones, and before the fields of structures.
 */
export function storedColumn(column: number, { stored, partitions }: Folder): number | undefined {
  if (column < stored) return column;
  return column < stored + partitions.length ? undefined : column - partitions.length;
}
