// Turns the aggregate states of a batch of a tree's names into the output cells of --agg.
import { ByteBuffer } from '../../base/byte-buffer.js';
import { LF } from '../../base/bytes.js';
import { FIELD_SEPARATOR } from '../../base/escapes.js';
import { BATCH_ROWS } from '../../base/rows.js';
import { Kernel } from '../../kernel/kernel.js';
import type { Counts } from '../../rules/counts.js';
import type { Finish } from '../computing/computing.js';
import { Projector } from '../computing/projector.js';
import type { TreeJob } from '../job.js';
import { States } from './states.js';

export class AggregateCells {
  private readonly states: States;
  private readonly projector: Projector;
  private readonly lines = new ByteBuffer();
  private count = 0;

  constructor(job: TreeJob, finish: Finish, counts: Counts) {
    this.states = new States(job);
    this.states.resize(BATCH_ROWS);
    this.projector = new Projector(finish, counts, Kernel.withOwnHeap());
  }

  add(view: DataView, state: number): void {
    const { lines, states } = this;
    const { accumulators } = states;
    const group = this.count++;
    states.merge(group, view, state);
    for (let at = 0; at < accumulators.length; at++) {
      accumulators[at].write(group, lines);
      lines.appendByte(at === accumulators.length - 1 ? LF : FIELD_SEPARATOR);
    }
  }

  /** Returns the cells of the aggregates that were added, each followed by a field separator or by a line break. */
  take(): Buffer {
    this.states.clear(this.count);
    this.count = 0;
    return this.projector.take(this.lines.take());
  }
}
