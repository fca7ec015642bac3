// The interface that every aggregate function has at run time, and `count`, which is the simplest of them.
//
// An accumulator has the states of all groups, in lists that the group's number indexes, and adds a batch at a time. So
// there is no object for a group, and the loop over a batch's rows is the accumulator's own.
import type { ByteBuffer } from '../../base/byte-buffer.js';
import type { Vector } from '../../expressions/vectors.js';
import type { GroupMemory } from './group-memory.js';
import { appendWhole, type StateReader } from './state-codec.js';

/** The rows of a batch that are to be added to their groups' aggregates. */
export interface GroupedRows {
  rows: Int32Array;
  count: number;
  /** Each row's group. Like a vector, this list and the next are indexed by the row's number. */
  groups: Int32Array;
  /** Each row's number in its table, for `first`, `last` and `string_agg`, which depend on that order. */
  ordinals: Float64Array;
}

export interface Accumulator {
  /**
   * The fixed bytes that each group's running aggregate takes, and then the bytes that all groups take beyond that,
   * such as for text.
   */
  readonly bytesEach: number;
  readonly bytes: number;
  /** Makes room for the given number of groups. Each new group starts with an empty aggregate. */
  resize(groups: number, memory: GroupMemory): void;
  /** Empties the running aggregates of all groups. `groups` is the number of groups that have been used. */
  clear(groups: number): void;
  /**
   * Adds rows to their groups' running aggregates. For `min` and `max`, `shown` may have the original text of each
   * value, which is output.
   */
  add(rows: GroupedRows, value?: Vector, shown?: Vector): void;
  save(group: number, out: ByteBuffer): void;
  /** Merges a partial aggregate that `save` has written into a group. */
  merge(group: number, from: StateReader): void;
  /** Writes the aggregate's value in the internal tab-separated `cells` format. */
  write(group: number, out: ByteBuffer): void;
  /**
   * Returns the lists that hold the states, so that the kernel can work on them directly (see
   * kernel/regions/aggregates.ts). Returns undefined if the kernel cannot perform the given operation on them.
   */
  lane?(use: LaneUse): Lane | undefined;
}

export type LaneUse = 'add' | 'merge' | 'save' | 'write';

export interface Lane {
  lists: [counts: Float64Array, units?: Float64Array, scales?: Uint8Array] | [words: Int32Array];
  /**
   * Tells the kernel which kind of aggregate the lists hold. It is stored at LANE_KIND, and the default of 0 means a
   * count or a sum.
   */
  kind?: number;
}

export function appendCount(out: ByteBuffer, count: number): void {
  if (count > 0x7fffffff) out.appendText(String(count));
  else {
    out.appendNumber(count, 0);
    out.length--;
  }
}

/** The accumulator of `count(*)` and `count(x)`. */
export class Count implements Accumulator {
  readonly bytesEach: number = 8;
  readonly bytes: number = 0;
  counts = new Float64Array(0);

  resize(groups: number, memory: GroupMemory): void {
    this.counts = memory.resized(this.counts, groups);
  }

  clear(groups: number): void {
    this.counts.fill(0, 0, groups);
  }

  add({ rows, count, groups }: GroupedRows, value?: Vector): void {
    const { counts } = this;
    if (!value?.hasNulls) for (let at = 0; at < count; at++) counts[groups[rows[at]]]++;
    else for (let at = 0; at < count; at++) counts[groups[rows[at]]] += 1 - value.nulls[rows[at]];
  }

  save(group: number, out: ByteBuffer): void {
    appendWhole(out, this.counts[group]);
  }

  merge(group: number, from: StateReader): void {
    this.counts[group] += from.whole();
  }

  write(group: number, out: ByteBuffer): void {
    appendCount(out, this.counts[group]);
  }

  lane(): Lane {
    return { lists: [this.counts] };
  }
}
