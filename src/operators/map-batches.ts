import type { Rows } from '../base/rows.js';
import type { Scanner } from '../formats/format.js';

/** Returns the line of one of the batch's rows within its block. It scans the block again, so it is for errors only. */
export type LineOf = (row: number) => number | undefined;

/**
 * Returns a scanner that passes each batch through `change`, which must keep the order of its rows. If it drops
 * some, the caller must replace `linesOfRows`.
 */
export function mapBatches(scanner: Scanner, change: (rows: Rows, lineOf: LineOf) => Rows): Scanner {
  return {
    get lines() {
      return scanner.lines;
    },
    get widest() {
      return scanner.widest;
    },
    linesOfRows: (block) => scanner.linesOfRows?.(block) ?? [],
    *scan(block) {
      let before = 0;
      const lineOf: LineOf = (row) => scanner.linesOfRows?.(block)[before + row];
      for (const rows of scanner.scan(block)) {
        const { count } = rows;
        yield change(rows, lineOf);
        before += count;
      }
    },
  };
}
