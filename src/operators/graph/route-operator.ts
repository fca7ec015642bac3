// One round of a self-join whose graph is not held in memory. `rules/rounds.ts` says what each round does.

import { PARTITION_SEED } from '../../base/seeds.js';
import { multiplies } from '../../rules/rounds.js';
import type { ExchangePlan, Method, Operator } from '../exchange/exchange.js';
import { Partitioner } from '../exchange/partitioner.js';
import { routingTask } from '../exchange/route-rows.js';
import type { SelfJoinJob } from '../job.js';
import { Outputs } from '../outputs.js';
import { sortedJoiner } from '../sorted/sorted-partitions.js';
import { scannerOf } from '../table-scanner.js';
import { RouteJoiner } from './route-joiner.js';
import { RouteRows } from './route-rows.js';

type Plan = ExchangePlan<Method & { operator: 'routes' }, SelfJoinJob>;

export const routeOperator: Operator<Plan> = {
  router({ job, method, partitions }, { tally, exchange, runBytes }) {
    const partitioner = new Partitioner(partitions, runBytes);
    const routes = new RouteRows(method.round, tally, multiplies(job.ancestry));
    return routingTask(
      (table) => scannerOf(job, table, tally, partitioner.kernel),
      () => partitioner,
      exchange,
      (scanned) => {
        const rows = routes.of(scanned);
        partitioner.chooseByHash(rows, PARTITION_SEED, partitions);
        partitioner.addRows(rows);
      },
    );
  },

  joiner(plan, workspace) {
    const { job, method } = plan;
    const outputs = new Outputs(job, workspace.tally);
    const Joiner = multiplies(job.ancestry)
      ? (require('./quantity-joiner.js') as typeof import('./quantity-joiner.js')).QuantityJoiner
      : RouteJoiner;
    return sortedJoiner(plan, workspace, 'hash', () => ({
      outputs,
      reducerOf: (buffers) => new Joiner(job, method.round, buffers, outputs, workspace.tally),
    }));
  },
};
