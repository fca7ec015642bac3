// The memory in which one task joins one partition after another, for as-of joins, range joins and --one-to-one.
import { ByteBuffer } from '../../base/byte-buffer.js';
import { createHeap } from '../../kernel/heap.js';
import { Kernel } from '../../kernel/kernel.js';
import type { Tally } from '../../rules/tally.js';
import type { Spool } from '../exchange/exchange.js';
import { readWhole } from '../exchange/split.js';
import { Arena } from '../hash/arena.js';
import type { Chunk } from '../outputs.js';
import type { ValueBatch } from './batch.js';
import { indexRows, LIST_MARGIN } from './build.js';
import type { OrderedBuildSide, Page } from './build-side.js';
import { Entries } from './entries.js';
import { OrderedJoin, type Passes } from './ordered-join.js';
import { LEFT, listBytesPerRow, type OrderedJob, RIGHT } from './ordering.js';

/** The memory in which a partition is joined, with the kernel and the as-of or range join that use it. */
interface Space {
  arena: Arena;
  kernel: Kernel;
  join: OrderedJoin;
}

export class PartitionSpace {
  protected readonly tables: Entries[];
  protected space: Space;
  private readonly blocks = [new ByteBuffer(), new ByteBuffer()];

  constructor(
    protected readonly job: OrderedJob,
    protected readonly memory: number,
    protected readonly tally: Tally,
  ) {
    this.tables = [LEFT, RIGHT].map((table) => new Entries(job, table));
    this.space = this.spaceFor(memory);
  }

  protected bytesToIndex({ bytes, rows }: { bytes: number; rows: number }): number {
    // The arena rounds each page up to 8 bytes, and a page may hold only one row.
    return bytes + rows * (listBytesPerRow(this.job) + 8);
  }

  /** Empties the arena, and makes a larger one if a few very long rows need more than the partition's memory. */
  protected emptyArena(bytes: number): Arena {
    if (this.space.arena.heap.arenaBytes < Arena.sizeFor(bytes + LIST_MARGIN)) this.space = this.spaceFor(bytes);
    this.space.arena.clear();
    return this.space.arena;
  }

  /** Loads a partition's right rows as the build side, into an empty arena that has room for `need` bytes. */
  protected load(spools: Spool[], need: number): OrderedBuildSide {
    const spool = spools[RIGHT];
    const start = this.emptyArena(need).allocate(spool.bytes);
    return this.indexRows([start, readWhole(spool, this.space.kernel.bytes, start)], spool.rows);
  }

  protected indexRows(page: Page, rows: number): OrderedBuildSide {
    const { arena, join } = this.space;
    return indexRows(this.job, join.results.tables[RIGHT], { pages: [page], rows }, arena, this.tally);
  }

  protected batchesOf(spools: Spool[], table: number): Generator<ValueBatch> {
    return this.tables[table].batchesOf(spools[table].blocks(this.blocks[table], this.job.tuning.windowBytes));
  }

  protected *probe(side: OrderedBuildSide, spools: Spool[], passes?: Passes): Generator<Chunk> {
    for (const batch of this.batchesOf(spools, LEFT)) yield* this.space.join.probe(side, batch, passes);
  }

  private spaceFor(bytes: number): Space {
    const heap = createHeap(Arena.sizeFor(bytes + LIST_MARGIN), 1);
    const kernel = Kernel.of(heap, 0);
    const join = new OrderedJoin(this.job, this.tally, kernel);
    return { arena: new Arena(heap), kernel, join };
  }
}
