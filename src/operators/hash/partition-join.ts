import type { Rows } from '../../base/rows.js';
import type { Heap } from '../../kernel/heap.js';
import type { Kernel } from '../../kernel/kernel.js';
import { SHARDS } from '../../kernel/records.js';
import type { Tally } from '../../rules/tally.js';
import type { JoinJob } from '../job.js';
import { Keeper } from '../keep.js';
import type { Chunk } from '../outputs.js';
import { Arena } from './arena.js';
import { BuildSweep } from './build-sweep.js';
import { type BuildSide, type BuildTable, HashTables, noPages } from './build-table.js';
import { HashJoin } from './hash-join.js';
import { allocateMatchCounts, bytesOfCounts, type MatchCounts } from './match-counts.js';
import { chooseRecords, dropOtherRecords } from './thin.js';
import { firstRepeat } from './unique-keys.js';

/** A whole hash join on one thread, for one partition after another in the same memory. */
export class PartitionJoin {
  private readonly side: BuildSide;
  private readonly tables: HashTables;
  private readonly hashJoin: HashJoin;
  private readonly sweep: BuildSweep;

  constructor(
    private readonly job: JoinJob,
    private readonly probeTable: number,
    heap: Heap,
    private readonly tally: Tally,
    kernel?: Kernel,
  ) {
    this.side = {
      heap,
      tables: job.tables.map((_, table) => (table === probeTable ? null : { pages: [], address: 0 })),
    };
    this.tables = new HashTables(new Arena(heap), job.tuning.hashMask, kernel);
    this.hashJoin = new HashJoin(job, this.side, tally, kernel);
    this.sweep = new BuildSweep(job, this.side, tally, kernel);
  }

  *join(batchesOf: (table: number) => Iterable<Rows>): Generator<Chunk> {
    const counts = yield* this.probe(batchesOf);
    yield* this.sweep.sweepAll([counts]);
  }

  /** All of a join but the sweep, so the build side's keys are not tallied, nor its rows written by themselves. */
  *probe(batchesOf: (table: number) => Iterable<Rows>): Generator<Chunk, MatchCounts> {
    const { job, side, tables, probeTable } = this;
    tables.arena.clear();
    for (const table of job.tables.keys()) {
      if (table !== probeTable) side.tables[table] = this.build(table, batchesOf(table));
    }
    const counts = allocateMatchCounts(tables.arena);
    bytesOfCounts(counts).fill(0);
    for (const rows of batchesOf(probeTable)) yield* this.hashJoin.probe(rows, counts);
    yield* this.hashJoin.flush();
    return counts;
  }

  /** For --validate on the probe side, which a join builds no table of. */
  checkUnique(table: number, batches: Iterable<Rows>): void {
    this.tables.arena.clear();
    this.build(table, batches);
  }

  private build(table: number, batches: Iterable<Rows>): BuildTable {
    const { job, tables } = this;
    const loaded = noPages();
    for (const rows of batches) tables.appendPage(rows, loaded);
    const built = tables.layOut(loaded);
    if (tables.fillShards(built, 0, SHARDS) === 0) return built;
    const repeat = firstRepeat(job, table, built, tables);
    if (repeat) throw repeat;
    const { keep } = job.tables[table];
    if (keep) {
      chooseRecords(tables, built.address, built.pages, new Keeper(keep));
      this.tally.counts.dropped[table] += dropOtherRecords(tables.arena, built.pages);
    }
    return built;
  }
}
