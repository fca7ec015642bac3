// Keeps the rows that did not change out of a diff's exchange, where the old table fits in memory.
//
// The old table is built into a hash table, as in a broadcast join, and each new row is looked up in it. If the key has
// only one old row, and that has the same bytes, the new row is dropped. Any other new row is routed to its partition.
// Either way, the lookup marks the old row. A sweep at the end then routes all old rows, except those that met one
// equal row and nothing else.
//
// A new row may have been dropped before a second one showed that its key repeats. The sweep makes up for that by
// sending the equal old row as a new row too. So a partition gets either all the rows of a key or none, and needs to
// know nothing of this shortcut.
import { MATCHED_ROWS } from '../../kernel/area.js';
import { Kernel } from '../../kernel/kernel.js';
import { PAGE_ROWS } from '../../kernel/records.js';
import { NEW, OLD } from '../../rules/diff/comparison.js';
import type { ExchangePlan, Routing } from '../exchange/exchange.js';
import type { BuildSide } from '../hash/build-table.js';
import { Lookups } from '../hash/lookups.js';
import { scannerOf } from '../table-scanner.js';
import { scanning, type TableBlock, type Task } from '../task.js';
import { RowSender } from './row-sender.js';

export interface HeldTable {
  side: BuildSide;
  thread: number;
}

/** Makes the task that scans the new table. */
export function newRowRouter(plan: ExchangePlan & HeldTable, routing: Routing): Task<TableBlock> {
  const { job, side, thread } = plan;
  const { tally } = routing;
  const kernel = Kernel.of(side.heap, thread);
  const lookups = new Lookups(side, job.tuning.hashMask, kernel);
  const sender = new RowSender(kernel, plan.partitions, routing);
  return {
    ...scanning(
      () => scannerOf(job, NEW, tally, kernel),
      (rows) => {
        tally.read(NEW, rows);
        lookups.find(rows, true);
        rows.count = kernel.wasm.dropHeldRows(rows.count, lookups.heads[OLD].byteOffset, rows === kernel.rows);
        sender.add(NEW, rows);
      },
    ),
    flush() {
      sender.flush(NEW);
      return [];
    },
  };
}

/** Makes the task that sweeps pages of the old table, once every new row has been looked up. */
export function oldRowRouter(plan: ExchangePlan & HeldTable, routing: Routing): Task<number[]> {
  const kernel = Kernel.of(plan.side.heap, plan.thread);
  const { wasm, rows, results } = kernel;
  const sender = new RowSender(kernel, plan.partitions, routing);
  return {
    take(pages) {
      const withDroppedRows: number[] = [];
      for (const page of pages) {
        rows.count = wasm.listUnsettledRows(page, false);
        if (results[MATCHED_ROWS / 4] > 0) withDroppedRows.push(page);
        const settled = rows.view.getInt32(page + PAGE_ROWS, true) - rows.count;
        for (const side of routing.tally.counts.sides) side.matched += settled;
        sender.add(OLD, rows);
      }
      sender.flush(OLD);
      for (const page of withDroppedRows) {
        rows.count = wasm.listUnsettledRows(page, true);
        sender.add(NEW, rows);
      }
      sender.flush(NEW);
    },
  };
}
