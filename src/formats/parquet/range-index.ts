// pandas does not store an index of evenly spaced integers. It only notes the range's ends in the footer.
import { toByteText } from '../../base/text.js';
import { INT64 } from '../typed/types.js';
import type { StoredColumn } from './schema.js';

/**
 * Returns the column for a pandas RangeIndex, if it has a name. An index with no name just numbers the rows. As in
 * pyarrow, an index whose length differs from the file's is taken for a stale note, and is ignored.
 */
export function rangeIndexOf(
  note: string | undefined,
  columns: StoredColumn[],
  rows: number,
): StoredColumn | undefined {
  const [, index = ''] = /"index_columns": ?\[(\{"kind": ?"range".*?\d\})\]/.exec(note ?? '') ?? [];
  const [, quotedName] = /"name": ?("(?:[^"\\]|\\.)*")/.exec(index) ?? [];
  // JSON.parse would round the ends of a range of large ids.
  const ends = /"start": ?(-?\d+), ?"stop": ?(-?\d+), ?"step": ?(-?[1-9]\d*)\}$/.exec(index);
  if (!quotedName || !ends) return undefined;
  const name = toByteText(JSON.parse(quotedName));
  const [start, stop, step] = ends.slice(1).map(BigInt);
  const length = (stop - start + step - (step > 0n ? 1n : -1n)) / step;
  if (Math.max(Number(length), 0) !== rows || columns.some((column) => column.name === name)) return undefined;
  const type = [start, stop].every((end) => Number.isSafeInteger(Number(end))) ? INT64 : { ...INT64, extreme: true };
  return { name, type, level: 0, repeat: 0, parts: [], leaves: [], generated: { start, step } };
}
