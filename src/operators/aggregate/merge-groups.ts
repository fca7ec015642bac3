// The second phase of aggregation, which merges the partial aggregates of one partition and computes its groups' final
// values.
import { Kernel } from '../../kernel/kernel.js';
import { spoolReader } from '../exchange/entries.js';
import type { ExchangePlan, Spool, Workspace } from '../exchange/exchange.js';
import { rowSplitter } from '../exchange/route-rows.js';
import { splitting } from '../exchange/split.js';
import type { Chunk } from '../outputs.js';
import { GroupTable } from './group-table.js';
import type { Aggregate } from './grouping.js';
import { SpilledKeys } from './key-overflow.js';

/**
 * A value of `string_agg` or `count(distinct)` may take this many times as much in memory as in a saved partial
 * aggregate.
 */
const GROWTH_OF_VALUES = 16;

/** Takes the rows of finished groups. */
export interface GroupSink {
  /**
   * Receives the number of a partition's groups, and of the rows that they stand for, before the groups themselves
   * come.
   */
  count?(groups: number, members: number): void;
  take(rows: Buffer, groups: number): Iterable<Chunk>;
  flush(): Iterable<Chunk>;
}

/** Returns a function that merges any partition's partial aggregates into finished groups, within the plan's memory. */
export function groupMerger(
  aggregates: Aggregate[],
  given: ExchangePlan,
  workspace: Workspace,
  sinkIn: (kernel: Kernel) => GroupSink,
): (states: Spool) => Generator<Chunk> {
  const { job } = given;
  // A small partition is given only the memory that joining its rows would need. A group's aggregates may take more
  // than a row does, so the merge gets at least `spillBytes`.
  const memory = Math.max(given.memory, job.tuning.spillBytes);
  const plan = { ...given, memory };
  const kernel = Kernel.withOwnHeap();
  const read = spoolReader(kernel, job.tuning.windowBytes);
  const share = { ...plan, memory: memory / (aggregates.filter(({ name }) => name === 'count distinct').length + 1) };
  const table = new GroupTable(aggregates, job, kernel, () => new SpilledKeys(share, workspace, read));
  const listsValues = aggregates.some(({ name }) => name === 'count distinct' || name === 'string_agg');
  const sink = sinkIn(kernel);

  function* finish([states]: Spool[]): Generator<Chunk> {
    for (const batch of read(states)) table.merge(batch);
    sink.count?.(table.count, table.members);
    for (const { lines, count } of table.takeLines()) yield* sink.take(lines, count);
    yield* sink.flush();
  }

  const needOf = ([states]: Spool[]): number =>
    (listsValues ? GROWTH_OF_VALUES : 2) * states.bytes + table.bytesEach * states.rows;
  // The partial aggregates of one key are merged as they are read, so they need no more memory than the one aggregate
  // that they become.
  const parts = { needOf, joinInMemory: finish, split: rowSplitter(plan, 'hash'), joinIndivisible: finish };
  const merge = splitting(parts, plan, workspace);
  return (states) => merge([states]);
}
