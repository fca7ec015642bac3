// Computes `count(distinct x)` exactly, in bounded memory.
//
// One key table holds the values of all groups, each led by its group's number. A partial aggregate (a state) lists a
// group's values. If the table outgrows its memory while states are merged, its keys go to a temporary file, and it
// starts afresh. That file is then split by hash, as a partition of the exchange would be, and the distinct keys of
// each part are counted. The kernel works on the same lists while they lie in its memory.
import { ByteBuffer } from '../../base/byte-buffer.js';
import { BATCH_ROWS } from '../../base/rows.js';
import type { Expression } from '../../expressions/expression.js';
import type { Vector } from '../../expressions/vectors.js';
import {
  DISTINCT,
  GROUP_BYTES,
  SET_BYTES,
  SET_COUNT,
  SLACK,
  VALUE_TEXT_BYTES,
} from '../../kernel/regions/aggregates.js';
import { type Accumulator, appendCount, type GroupedRows, type Lane, type LaneUse } from './accumulator.js';
import { type CellWriter, keyWriter } from './cell-texts.js';
import type { GroupMemory } from './group-memory.js';
import type { Aggregate } from './grouping.js';
import { KeyTable } from './key-table.js';
import { appendBytes, appendWhole, type StateReader } from './state-codec.js';

/** Disk storage for the distinct values that do not fit in memory. */
export interface KeyOverflow {
  readonly memory: number;
  readonly isEmpty: boolean;
  add(keys: KeyTable): void;
  /** Calls `visit` once with the start of each distinct key, and forgets them all. */
  drain(visit: (view: DataView, start: number) => void): void;
}

export class DistinctCount implements Accumulator {
  readonly bytesEach = 12;
  private counts = new Float64Array(0);
  /**
   * Each group's values form a linked list, which starts at `lasts` and follows `previous`. Both hold a value's number
   * plus one, or 0 for none.
   */
  private lasts = new Int32Array(0);
  private previous = new Int32Array(0);
  private readonly table: KeyTable;
  /** The addresses and sizes of this accumulator's lists, in the layout that the kernel reads. */
  private readonly set: Int32Array;
  private readonly key = new ByteBuffer();
  private readonly writeKey: CellWriter;

  constructor(
    { value }: Aggregate,
    hashMask: number,
    private readonly memory: GroupMemory,
    private readonly overflow?: KeyOverflow,
  ) {
    const text = memory.kernel && memory.zeros(new Uint8Array(0), VALUE_TEXT_BYTES + SLACK);
    const keys = new ByteBuffer(text && Buffer.from(text.buffer, text.byteOffset, VALUE_TEXT_BYTES));
    this.table = new KeyTable(hashMask, memory, keys);
    this.set = memory.zeros(this.lasts, SET_BYTES / 4);
    this.writeKey = keyWriter((value as Expression).type);
  }

  get bytes(): number {
    return this.table.bytes;
  }

  resize(groups: number, memory: GroupMemory): void {
    this.counts = memory.resized(this.counts, groups);
    this.lasts = memory.resized(this.lasts, groups);
  }

  clear(groups: number): void {
    this.counts.fill(0, 0, groups);
    this.lasts.fill(0, 0, groups);
    this.table.clear();
  }

  add({ rows, count, groups }: GroupedRows, value: Vector): void {
    for (let at = 0; at < count; at++) {
      const row = rows[at];
      if (value.hasNulls && value.nulls[row]) continue;
      this.key.length = GROUP_BYTES;
      this.writeKey(this.key, value, row);
      this.addKey(groups[row]);
    }
  }

  save(group: number, out: ByteBuffer): void {
    const { keys, starts } = this.table;
    appendWhole(out, this.counts[group]);
    for (let next = this.lasts[group]; next > 0; next = this.previous[next - 1])
      appendBytes(out, keys.view, starts[next - 1] + GROUP_BYTES, starts[next]);
  }

  merge(group: number, from: StateReader): void {
    const { key, table, overflow } = this;
    for (let left = from.whole(); left > 0; left--) {
      key.length = GROUP_BYTES;
      key.append(from.view, from.bytes(), from.at);
      this.addKey(group);
      if (overflow && table.bytes > overflow.memory) overflow.add(table);
    }
  }

  write(group: number, out: ByteBuffer): void {
    const { overflow, counts } = this;
    if (overflow && !overflow.isEmpty) {
      overflow.add(this.table);
      counts.fill(0);
      overflow.drain((view, start) => counts[view.getInt32(start, true)]++);
    }
    appendCount(out, counts[group]);
  }

  /**
   * Returns the lists of `count(distinct)` for the kernel to work on, after recording their current addresses and sizes
   * in `set`, where the kernel reads them.
   */
  lane(use: LaneUse): Lane | undefined {
    const { table, memory, counts, lasts, set } = this;
    if (use === 'write') return (this.overflow?.isEmpty ?? true) ? { lists: [counts] } : undefined;
    if (!memory.kernel) return undefined;
    if (use !== 'save') table.reserve(BATCH_ROWS);
    const { slots, starts, keys } = table;
    if (this.previous.length < starts.length) this.previous = memory.resized(this.previous, starts.length);
    const lists = [counts, lasts, this.previous, slots, starts, keys.bytes];
    if (!lists.every((list) => memory.reaches(list))) return undefined;
    set.set([
      ...lists.map(({ byteOffset }) => byteOffset),
      slots.length - 2,
      table.hashMask,
      slots.length / 4,
      table.count,
    ]);
    return { lists: [set], kind: DISTINCT };
  }

  /**
   * Runs a kernel call that adds values, and returns its result. Returns undefined if the lists are not in the kernel's
   * memory.
   */
  inKernel(call: (set: number) => number): number | undefined {
    const { set, table, overflow } = this;
    if (!this.memory.addressesOf(this.lane('add'))) return undefined;
    const result = call(set.byteOffset);
    table.catchUp(set[SET_COUNT / 4]);
    if (overflow && table.bytes > overflow.memory) overflow.add(table);
    return result;
  }

  private addKey(group: number): void {
    const { key, table } = this;
    const known = table.count;
    key.view.setInt32(0, group, true);
    if (table.numberOf(key.view, 0, key.length) < known) return;
    if (known >= this.previous.length) this.previous = this.memory.resized(this.previous, table.starts.length);
    this.previous[known] = this.lasts[group];
    this.lasts[group] = known + 1;
    this.counts[group]++;
  }
}
