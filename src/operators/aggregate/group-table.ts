// The hash table of one task's aggregation: the groups' keys, and the state of each aggregate. It knows nothing of
// joins.
//
// Rows are added by `PartialGroups`, and saved states by `merge`. Groups leave either as saved states or as finished
// lines. The kernel merges and writes the states that it knows, while their lists lie in its memory, and the loops here
// take the rest.
import type { ByteBuffer } from '../../base/byte-buffer.js';
import { LF } from '../../base/bytes.js';
import { FIELD_SEPARATOR } from '../../base/escapes.js';
import { BATCH_ROWS, Rows } from '../../base/rows.js';
import { sum } from '../../base/sum.js';
import type { RowSizes } from '../../base/tuning.js';
import type { Kernel } from '../../kernel/kernel.js';
import * as region from '../../kernel/regions/aggregates.js';
import { type Accumulator, Count } from './accumulator.js';
import { DecimalSum } from './decimal-sum.js';
import { DistinctCount, type KeyOverflow } from './distinct-count.js';
import { DoubleSum } from './double-sum.js';
import { Extreme } from './extreme.js';
import { GroupMemory } from './group-memory.js';
import type { Aggregate } from './grouping.js';
import { KEY_OVERHEAD, KeyTable } from './key-table.js';
import { StateReader } from './state-codec.js';
import { StringAgg } from './string-agg.js';

function accumulatorOf(
  aggregate: Aggregate,
  sizes: RowSizes,
  memory: GroupMemory,
  overflow?: () => KeyOverflow,
): Accumulator {
  const { name, value } = aggregate;
  if (name === 'count') return new Count();
  if (name === 'count distinct') return new DistinctCount(aggregate, sizes.tuning.hashMask, memory, overflow?.());
  if (name === 'string_agg') return new StringAgg(aggregate, sizes.maxRowBytes);
  if (name !== 'sum' && name !== 'avg') return new Extreme(aggregate);
  return value?.type.kind === 'double' ? new DoubleSum(name === 'avg') : new DecimalSum(name === 'avg');
}

const EVERY_ROW = Int32Array.from({ length: BATCH_ROWS }, (_, row) => row);

export class GroupTable {
  readonly memory: GroupMemory;
  readonly keys: KeyTable;
  readonly accumulators: Accumulator[];
  /** The most bytes that a group takes beyond its key and its texts, allowing for lists that have just doubled. */
  readonly bytesEach: number;
  private capacity = 0;
  private readonly reader = new StateReader();
  private readonly text: ByteBuffer;
  private readonly ownRows = new Rows();
  /**
   * The batch of groups that the kernel has written. It is separate from `Kernel.rows`, which a join may still be
   * using.
   */
  private readonly kernelRows: Rows;

  /**
   * Creates an empty table. The first aggregate must be `count(*)`. Without `overflow`, the values of `count(distinct)`
   * all stay in memory.
   */
  constructor(aggregates: Aggregate[], sizes: RowSizes, kernel?: Kernel, overflow?: () => KeyOverflow) {
    this.memory = new GroupMemory(kernel);
    this.keys = new KeyTable(sizes.tuning.hashMask, this.memory);
    this.accumulators = aggregates.map((aggregate) => accumulatorOf(aggregate, sizes, this.memory, overflow));
    this.bytesEach = KEY_OVERHEAD + 2 * sum(this.accumulators.map(({ bytesEach }) => bytesEach));
    this.kernelRows = new Rows(kernel?.rows.view, this.memory.words(region.WRITTEN_STARTS, 4 * BATCH_ROWS));
    this.text = this.memory.buffer(region.GROUP_TEXT, region.GROUP_TEXT_BYTES);
  }

  get count(): number {
    return this.keys.count;
  }

  get bytes(): number {
    return this.accumulators.reduce(
      (all, { bytes }) => all + bytes,
      this.keys.keys.length + this.bytesEach * this.count,
    );
  }

  /** The total number of rows that have been added to all groups. */
  get members(): number {
    const { counts } = this.accumulators[0] as Count;
    let members = 0;
    for (let group = 0, { count } = this; group < count; group++) members += counts[group];
    return members;
  }

  /**
   * Gives every group its running aggregates. It must be called after keys have been added, and before their aggregates
   * are used.
   */
  makeRoom(): void {
    if (this.count <= this.capacity) return;
    this.capacity = 2 ** (32 - Math.clz32(this.count));
    for (const accumulator of this.accumulators) accumulator.resize(this.capacity, this.memory);
  }

  /**
   * Merges a batch of saved partial aggregates into the groups of their keys. It advances each row's start past them.
   */
  merge(rows: Rows): void {
    const { count, view, starts, keyStarts, keyEnds } = rows;
    const { reader, memory } = this;
    this.keys.numberRows(view, keyStarts, keyEnds, { rows: EVERY_ROW, count });
    this.makeRoom();
    reader.view = view;
    for (const accumulator of this.accumulators) {
      const mergeInKernel = rows === memory.kernel?.rows ? this.mergerOf(accumulator, memory.kernel) : undefined;
      for (let row = 0; row < count; row++) {
        if (mergeInKernel) row = mergeInKernel(row, count);
        if (row === count) break;
        reader.at = starts[row];
        accumulator.merge(memory.rowGroups[row], reader);
        starts[row] = reader.at;
      }
    }
  }

  /** Yields each group's key and saved partial aggregate, in batches, and leaves the table empty. */
  takeStates(): Generator<Rows> {
    return this.written(false);
  }

  /** Yields each group as a line of fields, with its key and a cell for each aggregate, and leaves the table empty. */
  *takeLines(): Generator<{ lines: Buffer; count: number }> {
    for (const { count } of this.written(true)) yield { lines: this.text.take(), count };
  }

  clear(): void {
    for (const accumulator of this.accumulators) accumulator.clear(this.count);
    this.keys.clear();
  }

  /**
   * Returns a function that has the kernel merge one aggregate's states from a given row on, and returns the first row
   * that it could not merge. Returns undefined if the kernel cannot merge this aggregate.
   */
  private mergerOf(accumulator: Accumulator, { wasm }: Kernel): ((first: number, count: number) => number) | undefined {
    const [list, units, scales, kind] = this.memory.addressesOf(accumulator.lane?.('merge')) ?? [];
    if (!list) return undefined;
    if (accumulator instanceof DistinctCount)
      return (first, count) => accumulator.inKernel((set) => wasm.mergeDistinct(first, count, set)) ?? first;
    if (kind) return (first, count) => wasm.mergeExtremes(first, count, list, kind);
    return (first, count) => wasm.mergeLane(first, count, list, units, scales);
  }

  /** Writes one batch of groups after another to `text`. */
  private *written(isFinished: boolean): Generator<Rows> {
    const { text, count } = this;
    const { kernel } = this.memory;
    const lanes = this.listLanes(isFinished);
    const results = this.memory.words(0, 2);
    for (let group = 0; group < count; ) {
      text.take();
      const written =
        kernel && lanes ? kernel.wasm.writeGroups(group, count, this.keys.starts.byteOffset, lanes, isFinished) : 0;
      const rows = written ? this.kernelRows : this.writeFrom(group, isFinished);
      if (written) [rows.count, text.length] = [written, results[region.TEXT_END / 4] - text.bytes.byteOffset];
      group += rows.count;
      yield rows;
    }
    this.clear();
  }

  private writeFrom(first: number, isFinished: boolean): Rows {
    const { accumulators, text } = this;
    const { keys, starts, count } = this.keys;
    const rows = this.ownRows.clear();
    const end = Math.min(count, first + BATCH_ROWS);
    for (let group = first; group < end && text.length < region.GROUP_TEXT_BYTES / 2; group++) {
      const key = text.length;
      text.append(keys.view, starts[group], starts[group + 1]);
      const state = text.length;
      for (let at = 0; at < accumulators.length; at++) {
        if (isFinished) {
          text.appendByte(FIELD_SEPARATOR);
          accumulators[at].write(group, text);
        } else accumulators[at].save(group, text);
      }
      rows.add(state, text.length, key, state);
      if (isFinished) text.appendByte(LF);
    }
    rows.view = text.view;
    return text.isInGivenMemory ? this.inKernel(rows) : rows;
  }

  /** Returns the same batch with addresses in place of its offsets into `text`, so that the kernel can partition it. */
  private inKernel({ lists, count }: Rows): Rows {
    const { kernelRows } = this;
    const { byteOffset } = this.text.bytes;
    for (let at = 0; at < lists.length; at++) kernelRows.lists[at] = lists[at] + byteOffset;
    kernelRows.count = count;
    return kernelRows;
  }

  /**
   * Tells the kernel where the aggregates' states lie, and returns the number of aggregates. Returns 0 if it cannot
   * write them all.
   */
  private listLanes(isFinished: boolean): number {
    const { accumulators, memory } = this;
    const lanes = accumulators.map((own) => memory.addressesOf(own.lane?.(isFinished ? 'write' : 'save')));
    if (!this.keys.isInKernel || lanes.includes(undefined) || lanes.length > region.MOST_LANES) return 0;
    memory.words(region.LANES, (lanes.length * region.LANE_BYTES) / 4).set(lanes.flat() as number[]);
    return lanes.length;
  }
}
