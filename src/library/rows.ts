// Splits a batch of the result's bytes into JavaScript strings, for each line or for each cell.
import { isUtf8 } from 'node:buffer';
import { JoinError } from '../base/errors.js';
import { ESCAPE, NULL_CELL, unescapeCell } from '../base/escapes.js';

export function linesOf(batch: Buffer): string[] {
  if (isUtf8(batch)) return batch.toString('utf8', 0, batch.length - 1).split('\n');
  throw new JoinError(
    'BAD_FILE',
    'a row has bytes that are not UTF-8, and a string cannot hold them',
    'Give the `encoding` option, or have run() write the bytes to `output` as they are.',
  );
}

/** Splits a batch of tab-separated lines in the internal row format into rows of unescaped cells. */
export function cellsOf(batch: Buffer, nullMarker: string): string[][] {
  const rows = linesOf(batch).map((line) => line.split('\t'));
  if (!batch.includes(ESCAPE)) return rows;
  return rows.map((cells) => cells.map((cell) => (cell === NULL_CELL ? nullMarker : unescapeCell(cell))));
}
