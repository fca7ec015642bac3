// The phases of an exchange (a stage that partitions rows) as a worker thread runs them, with its partitions in
// temporary files.
import type { ExchangePlan, Sampling } from '../operators/exchange/exchange.js';
import { operatorOf } from '../operators/exchange/operators.js';
import type { Stores } from '../operators/exchange/spill.js';
import { spoolOf } from '../operators/exchange/spill.js';
import type { TableBlock, Task } from '../operators/task.js';
import { Tally } from '../rules/tally.js';
import { type RoutedRun, type RouteSetup, storingRuns } from './store-runs.js';

export const sample = (plan: ExchangePlan): Task<TableBlock, unknown> =>
  (operatorOf(plan).sampling as Sampling<ExchangePlan, unknown, unknown>).sampler(plan, new Tally(plan.job));

export const route = (setup: RouteSetup, tally: Tally): Task<TableBlock, RoutedRun[]> =>
  storingRuns(setup, tally, (routing) => operatorOf(setup).router(setup, routing));

/**
 * A partition that is ready to be joined: its number, and where each table's rows of it are stored, as `Spill.piecesOf`
 * lists them.
 */
export interface StoredPartition {
  number: number;
  pieces: Float64Array[];
}

export function joinPartitions(
  { stores, ...plan }: ExchangePlan & { stores: Stores },
  tally: Tally,
): Task<StoredPartition> {
  const joiner = operatorOf(plan).joiner(plan, { tally, folder: stores.folder });
  return {
    ...joiner,
    take: ({ number, pieces }) => joiner.take({ number, tables: pieces.map((own) => spoolOf(own, stores)) }),
  };
}
