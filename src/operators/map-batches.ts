import type { Rows } from '../base/rows.js';
import type { Block } from '../formats/blocks.js';
import type { Scanner } from '../formats/format.js';

/** Returns the line of one of the batch's rows within its block. It scans the block again, so it is for errors only. */
export type LineOf = (row: number) => number | undefined;

/** Functions that a wrapped scanner calls before the first batch of each block, and after its last. */
export interface BlockHooks {
  start(block: Block): void;
  end(): void;
}

/**
 * Returns a scanner that passes each batch through `change`, which must keep the order of its rows. If it drops
 * some, the caller must replace `linesOfRows`.
 */
export function mapBatches(
  scanner: Scanner,
  change: (rows: Rows, lineOf: LineOf) => Rows,
  hooks?: BlockHooks,
): Scanner {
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
      hooks?.start(block);
      for (const rows of scanner.scan(block)) {
        const { count } = rows;
        yield change(rows, lineOf);
        before += count;
      }
      hooks?.end();
    },
  };
}
