import type { Rows } from '../../base/rows.js';
import { Kernel } from '../../kernel/kernel.js';
import { EdgePartitioner, PARTITIONER_BYTES } from '../../operators/graph/edge-partitioner.js';
import { type Chunk, RESULT } from '../../operators/outputs.js';
import { heapFor } from '../../operators/table-scanner.js';
import type { Tally } from '../../rules/tally.js';
import { BlockEncoder, type BlockShuffle, blocksIn } from './block-format.js';

/** A mapper's half of the block shuffle for grandparents. Each chunk that it gives is one record. */
export class EdgeWriter {
  readonly kernel?: Kernel;
  private readonly encoder: BlockEncoder;
  private readonly partitioner: EdgePartitioner;

  constructor(
    { partitions, probe }: BlockShuffle,
    mapper: number,
    usesKernel: boolean,
    private readonly tally: Tally,
  ) {
    this.kernel = Kernel.of(heapFor(PARTITIONER_BYTES, Number(usesKernel), tally), 0);
    this.encoder = new BlockEncoder(probe, mapper);
    this.partitioner = new EdgePartitioner(partitions, this.kernel);
  }

  emit(_table: number, rows: Rows): Iterable<Chunk> {
    const { count } = rows;
    // Only a graph needs the rows' numbers.
    this.tally.read(0, { count, nullKeys: count - this.partitioner.add(rows, 0) });
    return this.partitioner.full ? this.finish() : [];
  }

  /** Edges wait for their blocks to fill. */
  flush(): Chunk[] {
    return [];
  }

  *finish(): Generator<Chunk> {
    for (const [partition, block] of blocksIn(this.partitioner)) {
      yield { channel: RESULT, bytes: this.encoder.encode(partition, 0, block) };
    }
  }
}
