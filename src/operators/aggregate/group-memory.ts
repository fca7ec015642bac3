// Allocates the lists of an aggregation's hash table.
//
// The lists start in a region of the kernel's memory, so that both the kernel and the TypeScript code can work on them.
// A list that outgrows the region moves to ordinary memory, and only the TypeScript code works on it from then on.
import { ByteBuffer } from '../../base/byte-buffer.js';
import { BATCH_ROWS } from '../../base/rows.js';
import { AGGREGATES_REGION } from '../../kernel/area.js';
import type { Kernel } from '../../kernel/kernel.js';
import * as region from '../../kernel/regions/aggregates.js';

type List = Float64Array | Int32Array | Uint8Array;
type ListMaker<Own> = new (buffer: ArrayBufferLike, byteOffset: number, length: number) => Own;

/**
 * The kernels that already hold an aggregation's hash table. Each has room for only one, which goes to the first
 * aggregation that asks.
 */
const claimed = new WeakSet<Kernel>();

export class GroupMemory {
  readonly kernel?: Kernel;
  /** The group of each row of a batch. */
  readonly rowGroups: Int32Array;
  /** The rows of a batch that the kernel is to work on. */
  readonly chosenRows: Int32Array;
  private used = 0;

  constructor(kernel?: Kernel) {
    this.kernel = kernel && !claimed.has(kernel) ? kernel : undefined;
    if (kernel) claimed.add(kernel);
    this.rowGroups = this.words(region.ROW_GROUPS, BATCH_ROWS);
    this.chosenRows = this.words(region.CHOSEN_ROWS, BATCH_ROWS);
  }

  words(place: number, count: number): Int32Array {
    return this.kernel?.words(AGGREGATES_REGION + place, count) ?? new Int32Array(count);
  }

  buffer(place: number, length: number): ByteBuffer {
    return new ByteBuffer(this.kernel?.region(AGGREGATES_REGION + place, length));
  }

  /** Returns whether a list lies in the kernel's memory. If so, its address there is its `byteOffset`. */
  reaches({ buffer }: ArrayBufferView): boolean {
    return buffer === this.kernel?.rows.view.buffer;
  }

  /**
   * Returns the addresses of an aggregate's three lists and its kind, or undefined unless all its lists are in the
   * kernel's memory.
   */
  addressesOf(lane?: { lists: (List | undefined)[]; kind?: number }): number[] | undefined {
    if (!lane?.lists.every((list) => list && this.reaches(list))) return undefined;
    return [...[0, 1, 2].map((at) => lane.lists[at]?.byteOffset ?? 0), lane.kind ?? 0];
  }

  /**
   * Allocates a list of zeros, in the kernel's memory if it fits. That memory is never reclaimed, which wastes little
   * because lists double as they grow.
   */
  zeros<Own extends List>(like: Own, length: number): Own {
    const { kernel, used } = this;
    const bytes = 8 * Math.ceil((length * like.BYTES_PER_ELEMENT) / 8);
    const Maker = like.constructor as ListMaker<Own>;
    if (!kernel || used + bytes > region.GROUP_LISTS_BYTES) return new Maker(new ArrayBuffer(bytes), 0, length);
    this.used += bytes;
    const { buffer, byteOffset } = kernel.region(AGGREGATES_REGION + region.GROUP_LISTS + used, bytes).fill(0);
    return new Maker(buffer, byteOffset, length);
  }

  /** Returns a longer copy of a list, padded with zeros. */
  resized<Own extends List>(list: Own, length: number): Own {
    const longer = this.zeros(list, length);
    longer.set(list);
    return longer;
  }
}

/** The allocator that puts an aggregation's lists in ordinary memory, where only TypeScript code can work on them. */
export const OWN_MEMORY = new GroupMemory();
