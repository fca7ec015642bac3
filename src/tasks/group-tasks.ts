// Merges the partial aggregates of an --agg's right table, and loads its groups for a broadcast with no file in
// between.
import { RIGHT } from '../operators/aggregate/unmatched-groups.js';
import type { Tally } from '../rules/tally.js';
import { joinPartitions, type StoredPartition } from './exchange-tasks.js';
import { load } from './hash-tasks.js';

type Setup = Parameters<typeof load>[0] & { merging: Parameters<typeof joinPartitions>[0] };

export function loadGroups(setup: Setup, tally: Tally) {
  const [merger, loader] = [joinPartitions(setup.merging, tally), load(setup, tally)];
  return {
    ...loader,
    *take(partition: StoredPartition) {
      for (const { bytes } of merger.take(partition) ?? [])
        yield* loader.take({ bytes, table: RIGHT, firstRow: 0 }) ?? [];
    },
  };
}
