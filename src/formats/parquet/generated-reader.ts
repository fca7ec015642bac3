// Reads a column that has no pages: a partition value from a table's log, or the index that pandas keeps in the footer.
import { BATCH_ROWS } from '../../base/rows.js';
import type { Workspace } from './allocator.js';
import { type CellList, type ColumnReader, LIST_BYTES } from './cell-list.js';
import type { StoredColumn } from './schema.js';

/** Returns the reader of a column that has no pages. `rows` says which of the file's rows are read. */
export function generatedReader(
  generated: NonNullable<StoredColumn['generated']>,
  rows: { first: number; count: number },
  lists: CellList[],
  space: Workspace,
): ColumnReader {
  const values = space.allocate(LIST_BYTES);
  const text = space.area();
  let next = rows.first;
  if ('text' in generated) {
    text.holdTexts([generated.text], values);
    const zeros = space.allocate(4 * BATCH_ROWS);
    space.instance.bytes.fill(0, zeros, zeros + 4 * BATCH_ROWS);
    for (const list of lists) {
      list.setDictionary(values, 1);
      list.lookUp(zeros, space.batchRows);
    }
  }
  return {
    ready: (most) => Math.min(most, rows.first + rows.count - next),
    read(count) {
      if ('step' in generated) {
        const valueAt = (row: number) => String(generated.start + BigInt(row) * generated.step);
        text.holdTexts(
          Array.from({ length: count }, (_, row) => valueAt(next + row)),
          values,
        );
        for (const list of lists) list.take(values, count);
      }
      next += count;
    },
  };
}
