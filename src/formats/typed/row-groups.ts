// Decides which of a file's row groups are read, and which of Hadoop's splits reads each.
import type { ByteRange } from '../../storage/file-system.js';
import type { FormatSpec } from '../format.js';

/** Returns the row groups of a file that may hold a wanted row, or undefined if all of them are read. */
export const keptGroupsOf = (format: FormatSpec, file: string): ByteRange[] | undefined =>
  'keptGroups' in format && format.keptGroups && Object.hasOwn(format.keptGroups, file)
    ? format.keptGroups[file]
    : undefined;

/** Returns whether a row group's middle lies in a split. As in Hadoop's own reader, that split reads the row group. */
export const hasMiddleIn = ({ start, end }: ByteRange, split: ByteRange): boolean =>
  (start + end) / 2 >= split.start && (start + end) / 2 < split.end;
