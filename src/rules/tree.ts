// The columns that --tree adds to a table, and what it counts for the report.
import { counted } from '../base/text.js';

export const TREE_COLUMNS = ['root', 'depth', 'path', 'descendants'] as const;

export interface TreeCounts {
  /** The rows whose name and parent are those of an earlier row. */
  repeatedRows: number;
  /** The rows whose child is null. */
  namelessRows: number;
}

export function treeNotes({ repeatedRows, namelessRows }: TreeCounts, file: string): string[] {
  const repeats = `${file} has ${counted(repeatedRows, 'row')} with the name of an earlier row. A name counts once among descendants, but --agg counts each row.`;
  const nameless = `${file} has ${counted(namelessRows, 'row')} with no name, and so with no root, depth or path.`;
  return [...(repeatedRows > 0 ? [repeats] : []), ...(namelessRows > 0 ? [nameless] : [])];
}
