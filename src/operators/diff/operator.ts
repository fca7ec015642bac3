// Runs a diff by partitioning both tables. It sends rows to partitions as a join does, by the hash of their key or,
// under --sorted, by its range. Each partition is then compared by `PartitionDiff`.
import type { Rows } from '../../base/rows.js';
import { PARTITION_SEED } from '../../base/seeds.js';
import type { Operator } from '../exchange/exchange.js';
import { Partitioner } from '../exchange/partitioner.js';
import { keySampling, routingTask } from '../exchange/route-rows.js';
import { splitting } from '../exchange/split.js';
import { rangeRouter } from '../sorted/sorted-partitions.js';
import { scannerOf } from '../table-scanner.js';
import type { TableBlock } from '../task.js';
import { type DiffPlan, PartitionDiff } from './partition-diff.js';

export const diffOperator: Operator<DiffPlan> = {
  router(plan, { tally, exchange, runBytes }) {
    const partitioner = new Partitioner(plan.partitions, runBytes);
    const route = (rows: Rows, { table }: TableBlock): void => {
      tally.read(table, rows);
      partitioner.chooseByHash(rows, PARTITION_SEED, plan.partitions);
      partitioner.addRows(rows);
    };
    const scannerFor = (table: number) => scannerOf(plan.job, table, tally, partitioner.kernel);
    return routingTask(scannerFor, () => partitioner, exchange, route);
  },

  joiner(plan, workspace) {
    const compare = splitting(new PartitionDiff(plan, workspace), plan, workspace);
    return { take: ({ tables }) => compare(tables) };
  },
};

export const sortedDiffOperator: Operator<DiffPlan> = {
  sampling: keySampling<DiffPlan>(({ job }, table, tally, kernel) => scannerOf(job, table, tally, kernel)),
  router: (plan, routing) =>
    rangeRouter(
      plan,
      routing,
      (table, kernel) => scannerOf(plan.job, table, routing.tally, kernel),
      (table, rows) => routing.tally.read(table, rows),
    ),
  joiner: diffOperator.joiner,
};
