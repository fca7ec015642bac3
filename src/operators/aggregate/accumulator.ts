// The interface that every aggregate function has at run time, and `count`, which is the simplest of them.
//
// An accumulator has the states of all groups, in lists that the group's number indexes, and adds a batch at a time. So
// there is no object for a group, and the loop over a batch's rows is the accumulator's own.
import type { ByteBuffer } from '../../base/byte-buffer.js';
import type { Vector } from '../../expressions/vectors.js';
import type { GroupMemory } from './group-memory.js';
import { appendWhole, type StateReader } from './state-codec.js';

/** The rows of a batch that are to be added. */
export interface GroupedRows {
  rows: Int32Array;
  count: number;
  /** Each row's group. Like a vector, this list and the next are indexed by the row's number. */
  groups: Int32Array;
  /** Each row's place in its table, for the aggregates that go by that order. */
  ordinals: Float64Array;
}

export interface Accumulator {
  /** The most memory that a group takes in the lists, and what all groups take beyond that. */
  readonly bytesEach: number;
  readonly bytes: number;
  /** Makes room for so many groups. A new group has the state of no rows. */
  resize(groups: number, memory: GroupMemory): void;
  /** Gives the first so many groups, which are all that were used, the state of no rows. */
  clear(groups: number): void;
  /** `shown` has the text of each value, where the aggregate has such an expression. */
  add(rows: GroupedRows, value?: Vector, shown?: Vector): void;
  save(group: number, out: ByteBuffer): void;
  /** Adds a state that `save` has written. */
  merge(group: number, from: StateReader): void;
  /** Writes the aggregate's value in the `cells` spelling. */
  write(group: number, out: ByteBuffer): void;
  /**
   * Returns the lists of a state that the kernel knows, which `kernel/regions/aggregates.ts` calls a lane. Returns undefined
   * if the kernel cannot put the state to this use.
   */
  lane?(use: LaneUse): Lane | undefined;
}

export type LaneUse = 'add' | 'merge' | 'save' | 'write';

export interface Lane {
  lists: [counts: Float64Array, units?: Float64Array, scales?: Uint8Array] | [words: Int32Array];
  /** The value of the word LANE_KIND, which is 0 by default. */
  kind?: number;
}

export function appendCount(out: ByteBuffer, count: number): void {
  if (count > 0x7fffffff) out.appendText(String(count));
  else {
    out.appendNumber(count, 0);
    out.length--;
  }
}

/** `count(*)` and `count(x)`. */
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
