import { LEFT, type OrderedJob, RIGHT } from '../../operators/ordered/ordering.js';
import { PartitionJoin } from '../../operators/ordered/partition-join.js';
import { Tally } from '../../rules/tally.js';
import { BlockDecoder, type BlockShuffle, type ReadBytes, shuffleError } from '../blocks/block-format.js';
import { BlockSpool } from '../blocks/block-spool.js';
import type { Work } from '../run-task.js';
import { heartbeat } from '../task.js';

/** A reducer of an as-of or a range join. It takes the whole of its input at once, and joins it partition by partition. */
export function cutWork(job: OrderedJob, { memory }: BlockShuffle): Work<ReadBytes> {
  const tally = new Tally(job);
  const join = new PartitionJoin(job, { memory, heartbeat }, tally);
  return {
    tally,
    *take(read) {
      const decoder = new BlockDecoder(read, LEFT);
      const spools = [LEFT, RIGHT].map(() => new BlockSpool(memory / 4));
      while (decoder.next) {
        const { partition } = decoder.next;
        for (const table of [RIGHT, LEFT])
          for (const block of decoder.blocksOf(partition, table)) spools[table].add(block);
        if (decoder.next?.partition === partition) throw shuffleError('a block is of no table of this job');
        yield* join.run(spools);
        for (const spool of spools) spool.clear();
      }
    },
    finish: () => [],
  };
}
