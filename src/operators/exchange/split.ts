// Joins a partition that is too large for its memory, by partitioning it recursively. Its rows are routed again into
// smaller parts on disk, and each part is joined in the same way. Rows that cannot be split, such as those of a single
// key, go to a slower join that works in bounded memory. So a job never has to start again because of one partition.
import { ByteBuffer } from '../../base/byte-buffer.js';
import type { Chunk } from '../outputs.js';
import type { Exchange, ExchangePlan, Spool, Workspace } from './exchange.js';
import { Spill } from './spill.js';

export const FEWEST_PARTS = 8;
export const MOST_PARTS = 256;

export interface SplittableJoin {
  /** Returns the number of bytes that `joinInMemory` would need for a partition. */
  needOf(tables: Spool[]): number;
  joinInMemory(tables: Spool[]): Iterable<Chunk>;
  /**
   * Divides a partition's rows into about `parts` smaller parts. `depth` is the number of splits that the rows have
   * already been through. Returns a test for the parts that cannot be split again. Every other part has to be smaller
   * than the whole.
   */
  split(tables: Spool[], parts: number, depth: number, into: Exchange): (part: Spool[], number: number) => boolean;
  joinIndivisible(tables: Spool[]): Iterable<Chunk>;
}

/** Returns a function that joins a partition of any size within the plan's memory. */
export function splitting(
  join: SplittableJoin,
  { job, memory }: ExchangePlan,
  { folder, heartbeat }: Workspace,
): (tables: Spool[]) => Generator<Chunk> {
  // Each part should fit in the processor's cache, and should still fit in memory if the split turns out uneven.
  const partBytes = Math.min(memory / 2, 8 * job.tuning.blockBytes);

  function* joinPart(tables: Spool[], depth: number, isIndivisible: boolean): Generator<Chunk> {
    if (tables.every(({ rows }) => rows === 0)) return;
    const need = join.needOf(tables);
    if (need <= memory) return yield* join.joinInMemory(tables);
    if (isIndivisible) return yield* join.joinIndivisible(tables);
    const spill = new Spill(tables.length, { folder, heartbeat });
    try {
      const parts = Math.min(Math.max(Math.ceil(need / partBytes), FEWEST_PARTS), MOST_PARTS);
      const isFinal = join.split(tables, parts, depth, spill);
      for (let number = 0; number < spill.partitions; number++) {
        const part = spill.read(number);
        yield* joinPart(part, depth + 1, isFinal(part, number));
      }
    } finally {
      spill.close();
    }
  }
  return (tables) => joinPart(tables, 0, false);
}

/**
 * Copies all of one table's rows in a partition to an address in a heap, and returns the address at which it ends. The
 * heap must have room for those rows and for SLACK more bytes.
 */
export function readWhole(spool: Spool, heap: Buffer, address: number): number {
  const [block] = spool.blocks(new ByteBuffer(heap.subarray(address)), Infinity);
  return address + (block?.bytes.length ?? 0);
}
