// The conventions for the names of files, such as which are hidden and which hold a header. They hold on every file
// system.

/**
 * Says whether a file is left out of a table, by Hadoop's rule for marker files, checksums and unfinished work. As in
 * Spark, `_dt=1` is a partition and not hidden, and a file that `hadoop fs -put` is still copying is hidden.
 */
export const isHidden = (name: string): boolean =>
  (name.startsWith('_') && !name.includes('=')) || name.startsWith('.') || name.endsWith('._COPYING_');

export const isGlob = (path: string): boolean => /[*?[{]/.test(path);

/** The name of the part file that holds the header in a job's output folder. The other part files have no header. */
export const HEADER_PART = 'part-0-header';

/** Returns the names of the header parts among a table's files. */
export const headerPartsOf = (files: { name: string }[]): Set<string> =>
  new Set(files.filter(({ name }) => name.endsWith(HEADER_PART)).map(({ name }) => name));

/**
 * Says whether a file has no header of its own, because a header part lies beside it. `tableFiles` has to hold at least
 * the names of the table's header parts.
 */
export function followsHeaderPart(name: string, tableFiles: Set<string>): boolean {
  if (tableFiles.size === 0) return false;
  const sibling = name.slice(0, name.lastIndexOf('/') + 1) + HEADER_PART;
  return sibling !== name && tableFiles.has(sibling);
}

/** The names of the files that a task writes beside its part of the result start with this. */
export const SIDE_PREFIX = '_mrjoin-';

export const isJobOutput = (names: string[]): boolean =>
  names.includes('_SUCCESS') && names.every((name) => /^(\.?part-.*|\.?_SUCCESS(\.crc)?)$/.test(name));

/** Says whether two paths are the same, or one lies inside the other. */
export const overlaps = (a: string, b: string): boolean => {
  const [short, long] = [a, b].map((path) => path.replace(/\/*$/, '/')).sort((x, y) => x.length - y.length);
  return long.startsWith(short);
};
