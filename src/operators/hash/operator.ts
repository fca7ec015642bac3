// The partitioned hash join. Rows are routed by the hash of their key. In each partition, all tables but the probe side are
// built into hash tables, and the probe side's rows are streamed past them.
//
// On Hadoop the driver may add two shortcuts. A Bloom filter keeps probe rows that can have no partner out of the shuffle.
// And each hot key gets several partitions of its own, called shares: the key's probe rows are divided among them, and
// its build rows are replicated to all of them.

import { viewOf } from '../../base/bytes.js';
import { NULL_KEY, type Rows } from '../../base/rows.js';
import { PARTITION_SEED } from '../../base/seeds.js';
import { sum } from '../../base/sum.js';
import { NO_PARTITION } from '../../kernel/entries.js';
import { createHeap } from '../../kernel/heap.js';
import { Kernel } from '../../kernel/kernel.js';
import { givesLeftAlone, keepsUnmatchedRows } from '../../rules/join-types.js';
import { dropMisses } from '../exchange/drop-misses.js';
import { spoolReader } from '../exchange/entries.js';
import type { ExchangePlan, Method, Operator, Partition, Routing, Spool, Workspace } from '../exchange/exchange.js';
import { Partitioner } from '../exchange/partitioner.js';
import { hasKey, rankingScanner, routingTask, rowSplitter } from '../exchange/route-rows.js';
import { numberingRows, withRowNumbers } from '../exchange/row-numbers.js';
import type { SplittableJoin } from '../exchange/split.js';
import { splitting } from '../exchange/split.js';
import type { JoinJob } from '../job.js';
import type { Chunk } from '../outputs.js';
import { Outputs } from '../outputs.js';
import { KeyGroup } from '../sorted/key-group.js';
import { KeyJoiner } from '../sorted/key-joiner.js';
import type { BlockScanner, TableBlock, Task } from '../task.js';
import { Arena } from './arena.js';
import { BUILD_ROW_OVERHEAD } from './build-table.js';
import { MATCH_COUNT_BYTES, matchesOf } from './match-counts.js';
import { PartitionJoin } from './partition-join.js';

type Plan = ExchangePlan<Method & { operator: 'hash' }, JoinJob>;

/** The bytes that a partition's hash tables may need however few rows they have. */
const ARENA_MARGIN = 1 << 20;

/**
 * Returns the tables that get a hash table. Under --validate the probe side does too, as only that reveals repeated
 * keys.
 */
const buildTables = ({ job, method }: Plan): number[] =>
  [...job.tables.keys()].filter((table) => table !== method.probe || job.tables[table].unique !== undefined);

export const hashOperator: Operator<Plan> = {
  router,
  joiner,
  streamedTable: (plan) => (buildTables(plan).includes(plan.method.probe) ? undefined : plan.method.probe),
};

function router({ job, method, partitions }: Plan, { tally, exchange, runBytes, filter }: Routing): Task<TableBlock> {
  const { keys = [], shares = 0 } = method.hotKeys ?? {};
  const hotKeys = keys.map((key) => viewOf(Buffer.from(key, 'latin1')));
  const partitioner = new Partitioner(partitions + keys.length * shares, runBytes);
  let batchNumber = 0;

  /** Drops the rows with a null key, unless the result or an unmatched file wants them. */
  function dropNulls({ count, keyStarts }: Rows, table: number, choices: Int32Array): void {
    if (keepsUnmatchedRows(job.type, table) || job.tables[table].saveUnmatched) return;
    for (let row = 0; row < count; row++) if (keyStarts[row] === NULL_KEY) choices[row] = NO_PARTITION;
  }

  /** Sends the batch's rows that have a hot key to one of that key's partitions, and says whether there were any. */
  function chooseShare(rows: Rows, choices: Int32Array, share: number): boolean {
    let found = false;
    for (const [number, key] of hotKeys.entries()) {
      for (let row = 0; row < rows.count; row++) {
        if (choices[row] === NO_PARTITION || !hasKey(rows, row, key)) continue;
        choices[row] = partitions + number * shares + share;
        found = true;
      }
    }
    return found;
  }

  function route(rows: Rows, { table, firstRow }: TableBlock): void {
    tally.read(table, rows);
    const choices = partitioner.chooseByHash(rows, PARTITION_SEED, partitions);
    if (rows.nullKeys > 0) dropNulls(rows, table, choices);
    if (filter && table === method.probe) dropMisses(filter, rows, table, choices, tally);
    // A hot key's probe rows go round-robin to its partitions, and each input split starts at a different one.
    const share = table === method.probe ? ((firstRow % 1_000_003) + batchNumber++) % shares : 0;
    const isReplicated = chooseShare(rows, choices, share) && table !== method.probe;
    partitioner.addRows(rows);
    for (let copy = 1; isReplicated && copy < shares; copy++) {
      for (let row = 0; row < rows.count; row++) {
        choices[row] = choices[row] < partitions ? NO_PARTITION : Math.min(choices[row] + 1, NO_PARTITION);
      }
      partitioner.addRows(rows);
    }
  }

  const scannerFor = (table: number): BlockScanner<Rows> => {
    const scanner = rankingScanner(job, table, tally, partitioner.kernel);
    return job.numbered
      ? numberingRows(scanner, job.tables[table].fields.length > 0, table === 0 && job.rules.ranked)
      : scanner;
  };
  return routingTask(scannerFor, () => partitioner, exchange, route);
}

function joiner(plan: Plan, workspace: Workspace): Task<Partition> {
  const { method, memory, partitions } = plan;
  const { probe, hotKeys } = method;
  const { tally } = workspace;
  const job = plan.job.numbered ? withRowNumbers(plan.job) : plan.job;
  const built = buildTables(plan);
  // The arena is twice the memory limit, because small blocks make small pages, whose overhead may equal their rows'
  // size.
  const heap = createHeap(Arena.sizeFor(2 * memory + ARENA_MARGIN), 1);
  const kernel = Kernel.of(heap, 0);
  const read = spoolReader(kernel, job.tuning.windowBytes);
  const hashJoin = new PartitionJoin(job, probe, heap, tally, kernel);
  const oneKey = new KeyGroup(
    { ...plan, job },
    workspace,
    (buffers) => new KeyJoiner(job, buffers, new Outputs(job, tally), tally, probe),
  );

  const splittable: SplittableJoin = {
    // A row's bytes count twice, because a key that lies inside its row is stored a second time for comparing.
    needOf: (tables) =>
      sum(
        built.map((table) => 2 * tables[table].bytes + tables[table].rows * (BUILD_ROW_OVERHEAD + MATCH_COUNT_BYTES)),
      ),
    joinInMemory(tables) {
      if (built.includes(probe)) hashJoin.checkUnique(probe, read(tables[probe]));
      return hashJoin.join((table) => read(tables[table]));
    },
    split: rowSplitter(plan, 'hash', built),
    joinIndivisible: (tables) => oneKey.reduceSpools(tables, read),
  };
  const join = splitting(splittable, plan, workspace);

  function* joinShare(tables: Spool[], key: DataView, share: number): Generator<Chunk> {
    // Some of a hot key's partitions go to `KeyJoiner`. Only it knows which partition writes the build rows that appear
    // in the result without a partner, and which counts the rows that --right-keep drops.
    const writesBuildRows = tables[probe].rows === 0 || (givesLeftAlone(job.type) && probe !== 0);
    if (writesBuildRows || job.tables[1 - probe].keep || splittable.needOf(tables) > memory)
      return yield* oneKey.reduceSpools(tables, read, share);
    const counts = yield* hashJoin.probe((table) => read(tables[table]));
    if (tables[1 - probe].rows === 0) return;
    // The partition has only the hot key, whose matches are counted under the id of its last build row. All of the
    // key's partitions have copies of the build rows, so only the first partition counts those.
    const rows = tables.map((spool, table) =>
      table === probe ? matchesOf([counts], counts.low.length - 1) : spool.rows,
    );
    const counted = rows.map((_, table) => table === probe || share === 0);
    tally.partOfKey(key, 0, key.byteLength, rows, true, counted);
  }

  return {
    take({ number, tables }) {
      if (!hotKeys || number < partitions) return join(tables);
      const key = hotKeys.keys[Math.floor((number - partitions) / hotKeys.shares)];
      return joinShare(tables, viewOf(Buffer.from(key, 'latin1')), (number - partitions) % hotKeys.shares);
    },
  };
}
