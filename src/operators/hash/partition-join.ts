import type { Rows } from '../../base/rows.js';
import type { Heap } from '../../kernel/heap.js';
import type { Kernel } from '../../kernel/kernel.js';
import { SHARDS } from '../../kernel/records.js';
import type { Tally } from '../../rules/tally.js';
import type { JoinJob } from '../job.js';
import type { Chunk } from '../outputs.js';
import { Arena } from './arena.js';
import { BuildSweep } from './build-sweep.js';
import { type BuildSide, type BuildTable, HashTables, noPages } from './build-table.js';
import { HashJoin } from './hash-join.js';
import { allocateMatchCounts, bytesOfCounts, type MatchCounts } from './match-counts.js';
import { firstRepeat } from './unique-keys.js';

/** Runs all three phases of a hash join on one thread, for one partition after another in the same memory. */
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
    kernel: Kernel,
  ) {
    this.side = {
      heap,
      tables: job.tables.map((_, table) => (table === probeTable ? null : { pages: [], address: 0, isHashed: true })),
    };
    this.tables = new HashTables(new Arena(heap), job.tuning.hashMask, kernel);
    this.hashJoin = new HashJoin(job, this.side, tally, kernel);
    this.sweep = new BuildSweep(job, this.side, tally, kernel);
  }

  *join(batchesOf: (table: number) => Iterable<Rows>): Generator<Chunk> {
    const counts = yield* this.probe(batchesOf);
    yield* this.sweep.sweepAll([counts]);
  }

  /**
   * Builds and probes one partition, but skips the sweep, which would tally the build keys and write their unmatched
   * rows.
   */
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

  /** Throws if the table repeats a key. --validate needs this for the probe side, which otherwise gets no hash table. */
  checkUnique(table: number, batches: Iterable<Rows>): void {
    this.tables.arena.clear();
    this.build(table, batches);
  }

  private build(table: number, batches: Iterable<Rows>): BuildTable {
    const { job, tables } = this;
    const loaded = noPages();
    for (const rows of batches) tables.appendPage(rows, loaded);
    const built = tables.layOut(loaded);
    const { keep } = job.tables[table];
    const { repeats, ties } = tables.fillShards(built, 0, SHARDS, keep);
    const repeat = repeats > 0 && firstRepeat(job, table, built, tables);
    if (repeat) throw repeat;
    if (keep) this.tally.counts.dropped[table] += repeats;
    this.tally.counts.tied[table] += ties;
    return built;
  }
}
