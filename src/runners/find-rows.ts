// Scans a user's table again to find the file and the line of certain rows, for an error message.
import { JoinError, type Place } from '../base/errors.js';
import type { Rows } from '../base/rows.js';
import { LineCounter, oneBuffer } from '../formats/blocks.js';
import { Kernel } from '../kernel/kernel.js';
import { scannerOf } from '../operators/table-scanner.js';
import { tableBlocks } from '../plan/read-table.js';
import { Tally } from '../rules/tally.js';
import { readOf, type StageContext } from './runner.js';

export interface RowSearch {
  table: number;
  /** The words that the progress bar shows during the search. */
  phase: string;
  /** The scan of the table stops at the end of a block, once at least this many wanted rows have been found. */
  enough: number;
  /** Says whether a row of a batch is wanted. It is called for each row, in the table's order. */
  isWanted(rows: Rows, row: number): boolean;
}

/** Returns the file and the line of each wanted row, in the table's order. */
export async function placesOfRows(
  { table, phase, enough, isWanted }: RowSearch,
  context: StageContext,
): Promise<Place[]> {
  const { job } = context;
  const scanner = scannerOf(job, table, new Tally(job), Kernel.withOwnHeap());
  const counter = new LineCounter();
  const places: Place[] = [];
  for await (const block of tableBlocks(readOf(job, table, phase, context), oneBuffer())) {
    const found: number[] = [];
    let before = 0;
    counter.enter(block);
    try {
      for (const rows of scanner.scan(block)) {
        for (let row = 0; row < rows.count; row++) if (isWanted(rows, row)) found.push(before + row);
        before += rows.count;
      }
    } catch (fault) {
      throw counter.locate(fault);
    }
    const { lines } = scanner;
    const lineOf = (found.length > 0 && scanner.linesOfRows?.(block)) || [];
    for (const row of found) {
      const { file, line } = counter.locate(new JoinError('BAD_ROW', '', '', { line: lineOf[row] })) as Place;
      places.push({ file, line });
    }
    if (places.length >= enough) break;
    counter.leave(lines);
  }
  return places;
}
