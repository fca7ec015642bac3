// The second scan of a --tree's table, which reads the result's columns, with each row's name as its key.
import { findByte, TAB } from '../../base/bytes.js';
import { JoinError } from '../../base/errors.js';
import { NULL_KEY, type Rows } from '../../base/rows.js';
import type { Kernel } from '../../kernel/kernel.js';
import { Tally } from '../../rules/tally.js';
import { numberingRows } from '../exchange/row-numbers.js';
import type { TreeJob } from '../job.js';
import { mapBatches } from '../map-batches.js';
import { scannerOf } from '../table-scanner.js';
import type { BlockScanner } from '../task.js';

/**
 * Returns the scanner for a tree's second scan, which the job's first table must describe. A row with no name gets a
 * null key.
 */
export function namedRowScanner(job: TreeJob, kernel: Kernel): BlockScanner<Rows> {
  // This scan gets a tally that is thrown away, as the first scan has already counted the table's oddities for the
  // report.
  const scanner = mapBatches(scannerOf(job, 0, new Tally(job), kernel), (rows) => {
    const { count, view, keyStarts, keyEnds } = rows;
    for (let row = 0; row < count; row++) {
      keyEnds[row] = findByte(TAB, view, keyStarts[row], keyEnds[row]);
      if (keyEnds[row] > keyStarts[row]) continue;
      keyStarts[row] = keyEnds[row] = NULL_KEY;
      rows.nullKeys++;
    }
    return rows;
  });
  return job.tree.isSorted ? numberingRows(scanner, job.tables[0].fields.length > 0) : scanner;
}

export const changedTableError = (): JoinError =>
  new JoinError(
    'BAD_FILE',
    'the table changed while it was being read',
    'Run the job again once nothing writes to it, or on a copy.',
  );
