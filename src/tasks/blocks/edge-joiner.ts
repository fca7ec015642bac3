import { copyShared } from '../../base/bytes.js';
import { EdgeLists, type PartitionSize } from '../../operators/graph/edge-lists.js';
import { Grandparents } from '../../operators/graph/grandparents.js';
import { bytesOfPairs, PairWriter, usualPairs } from '../../operators/graph/pair-writer.js';
import type { SelfJoinJob } from '../../operators/job.js';
import type { Chunk } from '../../operators/outputs.js';
import { Tally } from '../../rules/tally.js';
import type { Work } from '../run-task.js';
import { BlockDecoder, type BlockShuffle, type ReadBytes, shuffleError } from './block-format.js';
import { BlockSpool } from './block-spool.js';
import { EdgeOverflow } from './edge-overflow.js';

/** The entries are held twice, in the spool and beside their lists, and those take at most half of the memory. */
const sizeWithin = (memory: number): PartitionSize => ({
  mostBytes: Math.ceil(memory / 4),
  mostRows: Math.ceil(memory / 160),
});

/** A reducer's half of the block shuffle for grandparents. */
export class EdgeJoiner implements Work<ReadBytes> {
  readonly tally: Tally;
  private readonly size: PartitionSize;
  private readonly lists: EdgeLists;
  private readonly grandparents: Grandparents;
  private readonly overflow: EdgeOverflow;

  constructor(
    job: SelfJoinJob,
    private readonly shuffle: BlockShuffle,
    kernel: boolean,
  ) {
    const tally = new Tally(job);
    const pairs = usualPairs(job);
    this.tally = tally;
    this.size = sizeWithin(shuffle.memory);
    this.lists = new EdgeLists({ ...this.size, kernel }, bytesOfPairs(pairs), job.tuning.hashMask, tally);
    this.grandparents = new Grandparents(this.lists, new PairWriter(job, this.lists, this.lists.spare, pairs, tally));
    this.overflow = new EdgeOverflow(job, tally);
  }

  *take(read: ReadBytes): Generator<Chunk> {
    const decoder = new BlockDecoder(read, this.shuffle.probe);
    const spool = new BlockSpool(this.size.mostBytes);
    while (decoder.next) {
      const { partition, table } = decoder.next;
      if (table !== 0) throw shuffleError('a block is of no table of this job');
      for (const block of decoder.blocksOf(partition, table)) spool.add(block);
      yield* this.join(spool, 0);
    }
  }

  finish(): Iterable<Chunk> {
    return [];
  }

  /** Empties the spool. */
  private *join(spool: BlockSpool, depth: number): Generator<Chunk> {
    if (!this.fits(spool)) {
      const parts = yield* this.overflow.split([spool], this.overflow.firstKey(spool), depth);
      spool.clear();
      yield* this.overflow.finish();
      for (const [part] of parts) yield* this.join(part, depth + 1);
      return;
    }
    let length = 0;
    for (const { bytes } of spool) {
      copyShared(bytes, this.lists.bytes, length);
      length += bytes.length;
    }
    this.lists.link(length, spool.rows);
    spool.clear();
    yield* this.grandparents.write();
  }

  private fits({ bytes, rows }: BlockSpool): boolean {
    return bytes <= this.size.mostBytes && rows <= this.size.mostRows;
  }
}
