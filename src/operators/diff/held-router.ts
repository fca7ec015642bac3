// Keeps the rows that did not change out of a diff's exchange, where the old table fits in memory.
//
// The old table is built into a hash table, as in a broadcast join. A new row that has the bytes of its key's only old
// row is then dropped, and any other new row is routed to its partition. Both leave a mark on the old row. A sweep at the
// end routes every old row but those that met one equal row and nothing else. If a row was dropped and its key turns out
// to repeat, the sweep sends the old row once more in its place. So a partition gets either all the rows of a key or
// none, and needs to know nothing of this shortcut.
import type { Rows } from '../../base/rows.js';
import { PARTITION_SEED } from '../../base/seeds.js';
import { Kernel } from '../../kernel/kernel.js';
import { PAGE_ROWS } from '../../kernel/records.js';
import { NEW, OLD } from '../../rules/diff/comparison.js';
import type { ExchangePlan, Routing } from '../exchange/exchange.js';
import { Partitioner } from '../exchange/partitioner.js';
import { routingTask } from '../exchange/route-rows.js';
import type { BuildSide } from '../hash/build-table.js';
import { Lookups } from '../hash/lookups.js';
import { scannerOf } from '../table-scanner.js';
import type { TableBlock, Task } from '../task.js';

export interface HeldTable {
  side: BuildSide;
  thread: number;
}

function addByHash(partitioner: Partitioner, rows: Rows): void {
  partitioner.chooseByHash(rows, PARTITION_SEED, partitioner.partitions);
  partitioner.addRows(rows);
}

/** Makes the task that scans the new table. */
export function newRowRouter(plan: ExchangePlan & HeldTable, { tally, exchange, runBytes }: Routing): Task<TableBlock> {
  const { job, side, thread } = plan;
  const kernel = Kernel.of(side.heap, thread);
  const lookups = new Lookups(side, job.tuning.hashMask, kernel);
  const partitioner = new Partitioner(plan.partitions, runBytes);
  const route = (rows: Rows): void => {
    tally.read(NEW, rows);
    lookups.find(rows, true);
    rows.count = kernel.wasm.dropHeldRows(rows.count, lookups.heads[OLD].byteOffset, rows === kernel.rows);
    addByHash(partitioner, rows);
  };
  return routingTask(
    () => scannerOf(job, NEW, tally, kernel),
    () => partitioner,
    exchange,
    route,
  );
}

/** Makes the task that sweeps pages of the old table, once every new row has been looked up. */
export function oldRowRouter(plan: ExchangePlan & HeldTable, { tally, exchange, runBytes }: Routing): Task<number[]> {
  const { wasm, rows } = Kernel.of(plan.side.heap, plan.thread);
  const partitioner = new Partitioner(plan.partitions, runBytes);
  return {
    take(pages) {
      for (const table of [OLD, NEW]) {
        for (const page of pages) {
          rows.count = wasm.listUnsettledRows(page, table === NEW);
          addByHash(partitioner, rows);
          if (partitioner.isFull) exchange.write(table, partitioner.take());
          const settled = table === OLD ? rows.view.getInt32(page + PAGE_ROWS, true) - rows.count : 0;
          for (const side of tally.counts.sides) side.matched += settled;
        }
        if (!partitioner.isEmpty) exchange.write(table, partitioner.take());
      }
    },
  };
}
