import { viewOf } from '../../base/bytes.js';
import type { ByteText } from '../../base/text.js';
import { Kernel } from '../../kernel/kernel.js';
import { Arena } from '../../operators/hash/arena.js';
import { BUILD_ROW_OVERHEAD } from '../../operators/hash/build-table.js';
import { MATCH_COUNT_BYTES, matchesOf } from '../../operators/hash/match-counts.js';
import { PartitionJoin } from '../../operators/hash/partition-join.js';
import type { JoinJob } from '../../operators/job.js';
import type { Chunk } from '../../operators/outputs.js';
import { heapFor } from '../../operators/table-scanner.js';
import { givesLeftAlone } from '../../rules/join-types.js';
import { Tally } from '../../rules/tally.js';
import type { Work } from '../run-task.js';
import type { Spread } from '../task-spec.js';
import { type BatchesOf, batchReader } from './block-batches.js';
import { BlockDecoder, type BlockShuffle, type EntryBlock, type ReadBytes, shuffleError } from './block-format.js';
import { BlockSpool } from './block-spool.js';
import { RowOverflow } from './row-overflow.js';

/** For what the hash tables take however few their rows are. */
const ARENA_MARGIN = 1 << 20;

/** One reducer's share of a key that is spread over several. */
interface HotKey {
  text: ByteText;
  share: number;
}

/** A reducer's half of the block shuffle: a hash join of one partition after another. */
export class BlockJoiner implements Work<ReadBytes> {
  readonly tally: Tally;
  private readonly join: PartitionJoin;
  private readonly overflow: RowOverflow;
  private readonly batchesOf: BatchesOf;
  /** A repeated key shows only in a hash table, so under --validate the probe side may have to be held too. */
  private readonly heldTables: number[];

  constructor(
    private readonly job: JoinJob,
    private readonly shuffle: BlockShuffle,
    usesKernel: boolean,
    private readonly spread?: Spread,
  ) {
    const { probe, memory } = shuffle;
    this.tally = new Tally(job);
    // Small blocks make small pages, whose own cost is at most that of their rows.
    const heap = heapFor(Arena.sizeFor(2 * memory + ARENA_MARGIN), Number(usesKernel), this.tally);
    const kernel = Kernel.of(heap, 0);
    this.join = new PartitionJoin(job, probe, heap, this.tally, kernel);
    this.overflow = new RowOverflow(job, probe, this.tally);
    this.batchesOf = batchReader(kernel);
    this.heldTables = [...job.tables.keys()].filter((table) => table !== probe);
    if (job.tables[probe].unique !== undefined) this.heldTables.push(probe);
  }

  /** Takes the whole of the reducer's input, as a join pulls its rows. */
  *take(read: ReadBytes): Generator<Chunk> {
    const { probe, memory } = this.shuffle;
    const decoder = new BlockDecoder(read, probe);
    const spools = this.job.tables.map(() => new BlockSpool(memory / 4 / this.heldTables.length));
    while (decoder.next) {
      const { partition } = decoder.next;
      for (const table of this.heldTables)
        for (const block of decoder.blocksOf(partition, table)) spools[table].add(block);
      const probeBlocks = this.heldTables.includes(probe) ? spools[probe] : decoder.blocksOf(partition, probe);
      const hot = this.hotKeyOf(partition);
      if (hot) yield* this.joinShare(spools, probeBlocks, hot, decoder.next?.partition === partition);
      else yield* this.joinPartition(spools, probeBlocks, 0);
      if (decoder.next?.partition === partition) throw shuffleError('a block is of no table of this job');
      for (const spool of spools) spool.clear();
    }
  }

  finish(): Iterable<Chunk> {
    return this.overflow.finish();
  }

  private hotKeyOf(partition: number): HotKey | undefined {
    const number = partition - this.shuffle.partitions;
    if (!this.spread || number < 0) return undefined;
    const { keys, shares } = this.spread;
    return { text: keys[Math.floor(number / shares)], share: number % shares };
  }

  private *joinPartition(spools: BlockSpool[], probeBlocks: Iterable<EntryBlock>, depth: number): Generator<Chunk> {
    const { probe } = this.shuffle;
    const sides = this.sidesOf(spools, probeBlocks);
    if (this.fits(spools)) {
      if (this.heldTables.includes(probe)) this.join.checkUnique(probe, this.batchesOf(probeBlocks));
      return yield* this.join.join((table) => this.batchesOf(sides[table]));
    }
    const [largest] = this.heldTables.map((table) => spools[table]).sort((a, b) => b.bytes - a.bytes);
    const parts = yield* this.overflow.split(sides, this.overflow.firstKey(largest), depth);
    for (const spool of spools) spool.clear();
    for (const part of parts) {
      yield* this.joinPartition(part, part[probe], depth + 1);
      for (const spool of part) spool.clear();
    }
  }

  private *joinShare(
    spools: BlockSpool[],
    probeBlocks: Iterable<EntryBlock>,
    hot: HotKey,
    hasProbeRows: boolean,
  ): Generator<Chunk> {
    const { probe } = this.shuffle;
    const sides = this.sidesOf(spools, probeBlocks);
    // Only the key joiner knows which of the shares is to write the build side's rows by themselves.
    const mayOweBuildRows = !hasProbeRows || (givesLeftAlone(this.job.type) && probe !== 0);
    if (mayOweBuildRows || !this.fits(spools)) return void (yield* this.overflow.split(sides, hot.text, 0, hot.share));
    const counts = yield* this.join.probe((table) => this.batchesOf(sides[table]));
    if (spools[1 - probe].rows === 0) return;
    // The first build row leads the share's one key. Every share has those rows, so only the first counts them.
    const rows = spools.map((spool, table) => (table === probe ? matchesOf([counts], 0) : spool.rows));
    const counted = rows.map((_, table) => table === probe || hot.share === 0);
    const key = viewOf(Buffer.from(hot.text, 'latin1'));
    this.tally.partOfKey(key, 0, key.byteLength, rows, true, counted);
  }

  private sidesOf(spools: BlockSpool[], probeBlocks: Iterable<EntryBlock>): Iterable<EntryBlock>[] {
    return spools.map((spool, table) => (table === this.shuffle.probe ? probeBlocks : spool));
  }

  /** A key that is part of its row is held a second time, to be compared. */
  private fits(spools: BlockSpool[]): boolean {
    const needOf = ({ bytes, rows }: BlockSpool) => 2 * bytes + rows * (BUILD_ROW_OVERHEAD + MATCH_COUNT_BYTES);
    return this.heldTables.reduce((need, table) => need + needOf(spools[table]), 0) <= this.shuffle.memory;
  }
}
