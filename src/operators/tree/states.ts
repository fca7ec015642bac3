// The states of a tree's aggregates, for groups that the caller numbers.
import type { ByteBuffer } from '../../base/byte-buffer.js';
import { sum } from '../../base/sum.js';
import type { Accumulator } from '../aggregate/accumulator.js';
import { OWN_MEMORY } from '../aggregate/group-memory.js';
import { GroupTable } from '../aggregate/group-table.js';
import { StateReader } from '../aggregate/state-codec.js';
import type { TreeJob } from '../job.js';

/** Holds, merges and saves the aggregate states of numbered groups. Without --agg, every state is empty. */
export class States {
  readonly accumulators: Accumulator[];
  private readonly reader = new StateReader();

  constructor(job: TreeJob) {
    this.accumulators = new GroupTable(job.tree.aggregation?.aggregates ?? [], job).accumulators;
  }

  get bytesEach(): number {
    return sum(this.accumulators.map(({ bytesEach }) => bytesEach));
  }

  /** The memory that the groups take in addition to the fixed `bytesEach` for each group. */
  get bytes(): number {
    return sum(this.accumulators.map(({ bytes }) => bytes));
  }

  resize(groups: number): void {
    for (const accumulator of this.accumulators) accumulator.resize(groups, OWN_MEMORY);
  }

  clear(groups: number): void {
    for (const accumulator of this.accumulators) accumulator.clear(groups);
  }

  merge(group: number, view: DataView, start: number): void {
    const { accumulators, reader } = this;
    reader.view = view;
    reader.at = start;
    for (let at = 0; at < accumulators.length; at++) accumulators[at].merge(group, reader);
  }

  save(group: number, out: ByteBuffer): void {
    const { accumulators } = this;
    for (let at = 0; at < accumulators.length; at++) accumulators[at].save(group, out);
  }
}
