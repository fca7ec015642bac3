// When --agg aggregates the right table before the join, one stage partitions the partial aggregates, and a later one
// merges them into a hash table. This type is what the first stage hands to the second.
import type { ExchangePlan } from '../../operators/exchange/exchange.js';
import type { Stores } from '../../operators/exchange/spill.js';
import type { StoredPartition } from '../../tasks/exchange-tasks.js';

export interface PendingStates {
  /** The settings of the task that merges the partial aggregates in one partition. */
  setup: ExchangePlan & { stores: Stores };
  partitions(): Iterable<StoredPartition>;
  /** Advances the progress bar when a partition has been merged. */
  noteDone(partition: StoredPartition): void;
  /** The files in which the partitions lie. */
  files: { close(): void };
}
