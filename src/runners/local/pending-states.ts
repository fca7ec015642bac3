// Hands the partial aggregates of an --agg's right table from the stage that has partitioned them to a build stage.
import type { ExchangePlan } from '../../operators/exchange/exchange.js';
import type { Stores } from '../../operators/exchange/spill.js';
import type { StoredPartition } from '../../tasks/exchange-tasks.js';

export interface PendingStates {
  /** The setup of the task that merges a partition. */
  setup: ExchangePlan & { stores: Stores };
  partitions(): Iterable<StoredPartition>;
  /** Advances the progress bar when a partition has been merged. */
  noteDone(partition: StoredPartition): void;
  /** The files in which the partitions lie. */
  files: { close(): void };
}
