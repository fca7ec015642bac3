// The second phase of aggregation, which merges the partial states of one partition and finishes its groups.
import { ByteBuffer } from '../../base/byte-buffer.js';
import { Kernel } from '../../kernel/kernel.js';
import { spoolReader } from '../exchange/entries.js';
import type { ExchangePlan, Spool, Workspace } from '../exchange/exchange.js';
import { rowSplitter } from '../exchange/route-rows.js';
import { splitting } from '../exchange/split.js';
import type { Chunk } from '../outputs.js';
import { GroupTable } from './group-table.js';
import type { Aggregate } from './grouping.js';
import { SpilledKeys } from './key-overflow.js';

/** A value of `string_agg` or `count(distinct)` may take this many times as much in memory as in a saved state. */
const GROWTH_OF_VALUES = 16;
/** So many bytes of finished rows are handed on at once. They then stay in the cache. */
const ROWS_BYTES = 1 << 16;

/** Takes the rows of finished groups. */
export interface GroupSink {
  /** `rows` has the rows of so many groups, which stand for so many of the rows that were aggregated. */
  take(rows: Buffer, groups: number, members: number): Iterable<Chunk>;
  flush(): Iterable<Chunk>;
}

/** Returns a function that finishes the groups of any spool of states, within the plan's memory. */
export function groupMerger(
  aggregates: Aggregate[],
  plan: ExchangePlan,
  workspace: Workspace,
  sinkIn: (kernel: Kernel) => GroupSink,
): (states: Spool) => Generator<Chunk> {
  const { job, memory } = plan;
  const kernel = Kernel.alone(2 * ROWS_BYTES);
  const sink = sinkIn(kernel);
  const read = spoolReader(kernel, job.tuning.windowBytes);
  const share = { ...plan, memory: memory / (aggregates.filter(({ name }) => name === 'count distinct').length + 1) };
  const table = new GroupTable(aggregates, job, () => new SpilledKeys(share, workspace, read));
  const listsValues = aggregates.some(({ name }) => name === 'count distinct' || name === 'string_agg');
  const rows = new ByteBuffer(kernel.bytes.subarray(0, 2 * ROWS_BYTES));

  function* finish([states]: Spool[]): Generator<Chunk> {
    for (const batch of read(states)) table.merge(batch);
    for (let group = 0; group < table.count; ) {
      const first = group;
      let members = 0;
      for (; group < table.count && rows.length < ROWS_BYTES; group++) {
        table.appendRow(group, rows);
        members += table.rowCounts[group];
      }
      yield* sink.take(rows.take(), group - first, members);
    }
    table.clear();
    yield* sink.flush();
  }

  const needOf = ([states]: Spool[]): number =>
    (listsValues ? GROWTH_OF_VALUES : 2) * states.bytes + table.bytesEach * states.rows;
  // The states of one key are merged as they are read, so they need no more memory than the one state that they become.
  const parts = { needOf, joinInMemory: finish, split: rowSplitter(plan, 'hash'), joinIndivisible: finish };
  const merge = splitting(parts, plan, workspace);
  return (states) => merge([states]);
}
