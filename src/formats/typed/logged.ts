import type { ByteText } from '../../base/text.js';
import type { Column } from './types.js';

/** The columns that a table's log declares. The data files need not have them all, and may still have dropped ones. */
export interface LoggedColumns {
  columns: Column[];
  /** The positions of the partition columns, whose values are in the log and are the same in all of a file's rows. */
  partitions: number[];
  /**
   * The values of the partition columns, by file name. Values that a whole folder shares are under the folder's name.
   */
  values: Record<string, (ByteText | null)[]>;
}

export const folderOf = (file: string): string => file.slice(0, file.lastIndexOf('/') + 1);

export const partitionValuesOf = ({ values }: Pick<LoggedColumns, 'values'>, file: string): (ByteText | null)[] =>
  values[file] ?? values[folderOf(file)] ?? [];

export const withoutPartitions = ({ columns, partitions }: LoggedColumns): LoggedColumns => ({
  columns: columns.filter((_, place) => !partitions.includes(place)),
  partitions: [],
  values: {},
});
