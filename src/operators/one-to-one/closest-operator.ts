// Runs an as-of join under --one-to-one that does not fit in memory, or that is on Hadoop. Any row of a key may decide
// the partner of any other, so rows are partitioned by the hash of their key alone, and a key is never divided among
// partitions.
import { PARTITION_SEED } from '../../base/seeds.js';
import { NO_PARTITION } from '../../kernel/entries.js';
import { UNMATCHABLE } from '../../kernel/ordered.js';
import type { ExchangePlan, Method, Operator } from '../exchange/exchange.js';
import { Partitioner } from '../exchange/partitioner.js';
import { routingTask } from '../exchange/route-rows.js';
import { splitting } from '../exchange/split.js';
import { Entries } from '../ordered/entries.js';
import { orderedScanner } from '../ordered/operator.js';
import { LEFT, type OrderedJob, RIGHT, wantsUnmatchedRows } from '../ordered/ordering.js';
import { OneToOnePartitions } from './partition-join.js';
import { chooseByKey, gather } from './routing.js';

type Plan = ExchangePlan<Method, OrderedJob>;

export const closestOperator: Operator<Plan> = {
  router({ job, partitions }, { tally, exchange, runBytes }) {
    const partitioner = new Partitioner(partitions, runBytes);
    const tables = [LEFT, RIGHT].map((table) => new Entries(job, table));
    return routingTask(
      (table) => orderedScanner(job, table, tally, partitioner.kernel),
      () => partitioner,
      exchange,
      (batch, { table }) => {
        const choices = chooseByKey(batch, partitioner, PARTITION_SEED, partitions);
        const isSent = wantsUnmatchedRows(job, table);
        for (let row = 0; row < batch.count; row++) {
          // A row that can match nothing may go to any partition. It is sent only if the job writes that table's
          // unmatched rows.
          if (batch.flags[row] & UNMATCHABLE) choices[row] = isSent ? batch.ordinals[row] % partitions : NO_PARTITION;
        }
        gather(batch, choices, tables[table], partitioner);
      },
    );
  },

  joiner(plan, workspace) {
    const join = splitting(new OneToOnePartitions(plan.job, plan.memory, workspace.tally), plan, workspace);
    return { take: ({ tables }) => join(tables) };
  },
};
