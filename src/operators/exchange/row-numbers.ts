// Partitions forget the order of a table's rows. Where the result has to keep that order, each row is led by its number as
// one more field, each result row is led by the numbers of its rows, and a sort by those restores the order.

import { ByteBuffer } from '../../base/byte-buffer.js';
import { textAt } from '../../base/bytes.js';
import { BETWEEN_FIELDS, FIELD_SEPARATOR } from '../../base/escapes.js';
import { NULL_KEY, Rows } from '../../base/rows.js';
import type { Piece } from '../../rules/layout.js';
import { sortableText } from '../../values/values.js';
import type { JoinJob } from '../job.js';
import type { BlockScanner } from '../task.js';
import { appendSortableNumber } from './sortable-numbers.js';

/** Stands for the number of a missing row, and sorts after every real one. */
const NO_ROW = '~';

/** With `byKey`, text that sorts the row by its key comes before its number, and null keys come last. */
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

/** The job as it is for rows that have come through `numberingRows`. */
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
