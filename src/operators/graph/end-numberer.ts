// The first half of --components in memory. Each end of an edge goes to the partition of its name, where the name gets
// a number. A partition's hash table fits in the processor's cache, which one table of all names would not.
import { copyShared, findByte, TAB } from '../../base/bytes.js';
import type { Rows } from '../../base/rows.js';
import { PARTITION_SEED } from '../../base/seeds.js';
import { END_IS_SPELLED, END_KEY } from '../../kernel/edges.js';
import { Kernel } from '../../kernel/kernel.js';
import type { Spool } from '../exchange/exchange.js';
import { type Partitioner, partitionOfKey } from '../exchange/partitioner.js';
import { readWhole } from '../exchange/split.js';
import { aligned, type PartitionSize, slotMask } from './edge-lists.js';
import { appendText } from './texts.js';

/** The names of one partition. Their ids count from 0. */
export interface NumberedNames {
  /**
   * Two 32-bit integers for each occurrence of a name in an edge: a number that identifies that end of that edge, and
   * the name's id.
   */
  ends: Int32Array;
  count: number;
  /** The first spelling in byte order of each name, in the order of their ids. */
  texts: Uint8Array;
}

/**
 * Sends each of a row's two names to its partition, as the kernel's `gatherEnds` does. Returns whether the row has
 * both.
 */
export function gatherEnds(rows: Rows, row: number, number: number, partitioner: Partitioner): boolean {
  const { view, starts, ends, keyStarts, keyEnds } = rows;
  const { entries: out, partitions } = partitioner;
  const gather = (side: number, key: number, keyEnd: number, name: number, nameEnd: number): boolean => {
    if (key >= keyEnd) return false;
    const entry = out.length;
    out.reserve(END_KEY);
    out.view.setInt32(entry, ((2 * number + side) << 1) | END_IS_SPELLED, true);
    out.length += END_KEY;
    appendText(out, view, key, keyEnd);
    appendText(out, view, name, nameEnd);
    partitioner.addItem(partitionOfKey(view, key, keyEnd, PARTITION_SEED, partitions), entry, out.length - entry);
    return true;
  };
  const keyTab = findByte(TAB, view, keyStarts[row], keyEnds[row]);
  const tab = findByte(TAB, view, starts[row], ends[row]);
  const hasChild = gather(0, keyStarts[row], keyTab, starts[row], tab);
  return gather(1, keyTab + 1, keyEnds[row], tab + 1, ends[row]) && hasChild;
}

/**
 * The bytes of list space that numbering names needs for each end of an edge: two 32-bit integers in the list of ends,
 * and two in the list of names.
 */
const LIST_BYTES = 16;

/** Gives ids to the distinct names of one partition after another. Each thread has its own. */
export class EndNumberer {
  private readonly kernel: Kernel;

  /** Returns the bytes that a partition needs for its entries, their lists, a hash table and a copy of the names. */
  static bytesFor({ bytes, rows }: PartitionSize): number {
    return 2 * aligned(bytes) + LIST_BYTES * rows + 4 * (slotMask(rows) + 1);
  }

  constructor(
    largest: PartitionSize,
    private readonly hashMask: number,
  ) {
    this.kernel = Kernel.withOwnHeap(EndNumberer.bytesFor(largest));
  }

  number(spool: Spool): NumberedNames {
    const { bytes, wasm } = this.kernel;
    const { rows } = spool;
    const end = readWhole(spool, bytes, 0);
    const ends = aligned(end);
    const [names, slots] = [ends + 8 * rows, ends + LIST_BYTES * rows];
    const texts = slots + 4 * (slotMask(rows) + 1);
    const count = wasm.numberEnds(0, end, ends, names, slots, slotMask(rows), this.hashMask);
    const textBytes = wasm.copySpellings(names, count, texts);
    return {
      ends: new Int32Array(copyOut(bytes, ends, 8 * rows)),
      count,
      texts: new Uint8Array(copyOut(bytes, texts, textBytes)),
    };
  }
}

/** Copies part of a heap into memory of its own, which can be handed to the driver. */
export const copyOut = (heap: Buffer, start: number, length: number): ArrayBuffer =>
  copyShared(heap.subarray(start, start + length), Buffer.allocUnsafeSlow(length)).buffer as ArrayBuffer;
