import { BATCH, PICKED, WRITTEN } from '../../kernel/area.js';
import { LINK_BYTES, NAME_BYTES, NAME_LINKS, NEXT_LINK } from '../../kernel/edges.js';
import { Kernel } from '../../kernel/kernel.js';
import { multiplies } from '../../rules/rounds.js';
import type { Tally } from '../../rules/tally.js';
import type { Spool } from '../exchange/exchange.js';
import { readWhole } from '../exchange/split.js';
import type { SelfJoinJob } from '../job.js';
import { KernelSamples } from '../kernel-samples.js';

/** The size of a partition. An edge counts as a row in each of its two partitions. */
export type PartitionSize = Pick<Spool, 'bytes' | 'rows'>;

/** Returns the mask of a hash table that is large enough for at least half of its slots to stay free. */
export const slotMask = (rows: number): number => -1 >>> Math.clz32(2 * rows + 1);

export const aligned = (bytes: number): number => 8 * Math.ceil(bytes / 8);

/**
 * Holds one partition's names, each with a list of its distinct edges to children and another to parents. Each thread
 * has its own.
 */
export class EdgeLists {
  readonly kernel: Kernel;
  readonly view: DataView;
  /**
   * The heap addresses at which the current partition's list of names starts and ends. Its edges lie before that list.
   */
  names = 0;
  namesEnd = 0;
  /** The address of the extra scratch memory that the caller asked for, which the edge lists never touch. */
  readonly spare: number;

  /**
   * Returns the bytes that a partition needs for its entries, names and links, and for the hash tables of names and of
   * links.
   */
  static bytesFor({ bytes, rows }: PartitionSize): number {
    return aligned(bytes) + rows * (NAME_BYTES + LINK_BYTES) + 8 * (slotMask(rows) + 1);
  }

  constructor(
    partitionBytes: number,
    spareBytes: number,
    private readonly job: SelfJoinJob,
    private readonly tally: Tally,
  ) {
    this.spare = aligned(partitionBytes);
    this.kernel = Kernel.withOwnHeap(this.spare + spareBytes);
    this.view = this.kernel.rows.view;
  }

  /** Reads a partition, lists each name's edges, and counts the names for the report. */
  link(spool: Spool): void {
    const { kernel, job } = this;
    const end = readWhole(spool, kernel.bytes, 0);
    this.names = aligned(end);
    const links = this.names + spool.rows * NAME_BYTES;
    const slots = links + spool.rows * LINK_BYTES;
    this.namesEnd = kernel.wasm.linkEdges(
      0,
      end,
      this.names,
      links,
      slots,
      slotMask(spool.rows),
      job.tuning.hashMask,
      multiplies(job.ancestry),
    );
    this.tally.counts.graph.edges += kernel.results[WRITTEN / 4];
    this.tallyNames();
  }

  firstLink(name: number, side: number): number {
    return this.view.getInt32(name + NAME_LINKS + 4 * side, true);
  }

  nextLink(link: number): number {
    return this.view.getInt32(link + NEXT_LINK, true);
  }

  private tallyNames(): void {
    const { kernel, tally, names, namesEnd } = this;
    const { sides, graph } = tally.counts;
    const samples = new KernelSamples(kernel, tally, [0, 1]);
    const counts = kernel.words(PICKED);
    graph.names += (namesEnd - names) / NAME_BYTES;
    for (let from = names; from < namesEnd; from += BATCH * NAME_BYTES) {
      samples.makeRoom();
      kernel.wasm.tallyNames(from, Math.min(from + BATCH * NAME_BYTES, namesEnd));
      for (let side = 0; side < 2; side++) {
        sides[side].matched += counts[side];
        sides[side].unmatched += counts[2 + side];
      }
      graph.roots += counts[4];
      graph.parentsWithNoRow += counts[5];
    }
    samples.close();
  }
}
