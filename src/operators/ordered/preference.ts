import type { Keep } from '../job.js';
import { replacesKept } from '../keep.js';
import { ValueBatch } from './batch.js';
import { type Entries, ordinalAt } from './entries.js';

/** A function that returns whether --right-keep prefers the first of two right entries to the second. */
export type Preference = (view: DataView, entry: number, other: number) => boolean;

export function preferenceOf(keep: Keep, table: Entries): Preference {
  const rows = new ValueBatch(2);
  const { starts, ends } = rows;
  const replaces = (view: DataView, later: number, earlier: number): boolean => {
    table.locate(rows, 0, view, later);
    table.locate(rows, 1, view, earlier);
    return replacesKept(keep, view, starts[0], ends[0], view, starts[1], ends[1]);
  };
  return (view, entry, other) =>
    ordinalAt(view, entry) > ordinalAt(view, other) ? replaces(view, entry, other) : !replaces(view, other, entry);
}
