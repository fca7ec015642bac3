// Numbers a table's rows, for a result that has to keep their order although partitioning loses it. Each row gets its
// number as an extra first field, each result row starts with the numbers of the rows that it was made from, and a
// later sort by those numbers restores the order.

import { ByteBuffer } from '../../base/byte-buffer.js';
import { textAt } from '../../base/bytes.js';
import { BETWEEN_FIELDS, FIELD_SEPARATOR } from '../../base/escapes.js';
import { NULL_KEY, Rows } from '../../base/rows.js';
import type { Piece } from '../../rules/layout.js';
import { sortableText } from '../../values/values.js';
import type { JoinJob } from '../job.js';
import type { BlockScanner } from '../task.js';
import { appendSortableNumber } from './sortable-numbers.js';

/** The text that stands for the number of the missing row in an outer join. It sorts after every real row number. */
const NO_ROW = '~';

/**
 * Wraps a scanner, so that each row starts with its number. With `byKey`, the row's key comes before the number in a
 * sortable form, with null keys last.
 */
export function numberingRows(scanner: BlockScanner<Rows>, hasFields: boolean, byKey = false): BlockScanner<Rows> {
  const [copies, numbered] = [new ByteBuffer(), new Rows()];
  let next = 0;
  return {
    get lines() {
      return scanner.lines;
    },
    *scan(block) {
      next = Math.max(next, block.firstRow);
      for (const { count, view, starts, ends, keyStarts, keyEnds } of scanner.scan(block)) {
        copies.length = 0;
        numbered.clear();
        for (let row = 0; row < count; row++) {
          const key = keyStarts[row] === NULL_KEY ? NULL_KEY : copies.length;
          if (key !== NULL_KEY) copies.append(view, keyStarts[row], keyEnds[row]);
          const start = copies.length;
          if (byKey) copies.appendText(key === NULL_KEY ? '1' : `0${sortableText(textAt(copies.view, key, start))}`);
          appendSortableNumber(copies, next++);
          if (hasFields) {
            copies.appendByte(FIELD_SEPARATOR);
            copies.append(view, starts[row], ends[row]);
          }
          numbered.add(start, copies.length, key, start);
        }
        numbered.view = copies.view;
        yield numbered;
      }
    },
  };
}

/** Returns the job with its fields and its layout adjusted for rows that `numberingRows` has numbered. */
export function withRowNumbers(job: JoinJob): JoinJob {
  const { pieces, fieldCounts } = job.layout;
  const numbers = fieldCounts.map(
    (_, table): Piece => ({
      sources: [{ table, field: 0 }],
      filler: NO_ROW,
      closer: table === fieldCounts.length - 1 ? BETWEEN_FIELDS : ' ',
    }),
  );
  const shifted = pieces.map((piece) => ({
    ...piece,
    sources: piece.sources.map(({ table, field }) => ({ table, field: field + 1 })),
  }));
  return {
    ...job,
    layout: { ...job.layout, pieces: [...numbers, ...shifted], fieldCounts: fieldCounts.map((count) => count + 1) },
    tables: job.tables.map(({ keep, fields, ...table }) => ({
      ...table,
      fields: [{ ranges: [], spelling: job.spelling, filler: '' }, ...fields],
      keep: keep?.by ? { ...keep, by: { ...keep.by, field: keep.by.field + 1 } } : keep,
    })),
  };
}
