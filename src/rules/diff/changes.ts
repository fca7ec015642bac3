// The counts and examples that a diff adds to a tally. Added and removed rows are counted as the unmatched rows of the
// new and the old table.
import type { ByteText } from '../../base/text.js';
import type { SampleChange } from './diff-report.js';

export interface DiffCounts {
  changed: number;
  repeatedKeys: number;
  /** For each compared column, the number of rows in which it changed. */
  columns: number[];
}

export const noDiffCounts = (): DiffCounts => ({ changed: 0, repeatedKeys: 0, columns: [] });

/** A row that differs, or the first row of a key that repeats. */
export interface Example extends Omit<SampleChange, 'change'> {
  kind: SampleChange['change'] | 'repeated';
  /** Text whose byte order is the order of the rows' keys. The examples with the lowest keys are kept. */
  rank: ByteText;
}

const KEPT: Record<Example['kind'], number> = { changed: 5, removed: 5, added: 5, repeated: 1 };

/**
 * Keeps a few changed, removed, added and repeated rows for a diff's report. It keeps those with the lowest keys, so
 * that the choice does not depend on how the work was divided among threads or tasks.
 */
export class DiffExamples {
  private readonly lists: Record<Example['kind'], Example[]> = { changed: [], removed: [], added: [], repeated: [] };

  wants(kind: Example['kind'], rank: ByteText): boolean {
    const list = this.lists[kind];
    return list.length < KEPT[kind] || rank < list[list.length - 1].rank;
  }

  add(example: Example): void {
    const list = this.lists[example.kind];
    list.splice(list.findLastIndex(({ rank }) => rank <= example.rank) + 1, 0, example);
    list.splice(KEPT[example.kind]);
  }

  toJSON(): Example[] {
    return Object.values(this.lists).flat();
  }
}
