import { ByteBuffer } from '../../base/byte-buffer.js';
import { compareBytes } from '../../base/bytes.js';
import type { Block } from '../../formats/blocks.js';
import { RouteJoiner } from '../../operators/graph/route-joiner.js';
import type { Job, JoinJob } from '../../operators/job.js';
import { type Chunk, Outputs } from '../../operators/outputs.js';
import { KeyJoiner } from '../../operators/sorted/key-joiner.js';
import type { KeyReducer } from '../../operators/sorted/key-reducer.js';
import { RowBuffer } from '../../operators/sorted/row-buffer.js';
import type { Task } from '../../operators/task.js';
import { roundOf } from '../../rules/rounds.js';
import { Tally } from '../../rules/tally.js';
import { heartbeat } from '../hadoop-env.js';
import { bareKernel } from '../run-bare.js';
import { WireKey } from '../wire.js';
import { KernelJoiner } from './kernel-joiner.js';
import { shuffleError, WireReader } from './wire-reader.js';

/**
 * The task of a reducer that a user runs directly. It gathers each key's lines, checks that the keys come in sorted
 * order, and joins each key once all its lines have been read.
 */
export class LineReducer implements Task<Block> {
  readonly tally: Tally;
  private readonly wire = new WireReader();
  private readonly buffers: RowBuffer[];
  private readonly reducer: KeyReducer;
  private readonly outputs: Outputs;
  private readonly kernelJoiner?: KernelJoiner;
  private readonly needed: boolean[];
  private readonly selfJoin: boolean;
  /** The current key, in the digits that the mapper wrote. It is empty before the first line. */
  private readonly digits = new ByteBuffer();
  private readonly key = new WireKey();

  constructor(job: Job, kernelOf = () => bareKernel('mrjoin-reduce')) {
    this.tally = new Tally(job);
    const kernel = job.kind === 'join' && KernelJoiner.suits(job) ? kernelOf() : undefined;
    const outputs = new Outputs(job, this.tally, kernel);
    this.outputs = outputs;
    this.kernelJoiner = kernel && new KernelJoiner(job as JoinJob, this.tally, kernel);
    // Hadoop delivers a key's lines in any order, and the same job must give the same bytes, so they are sorted.
    this.buffers = [0, 1].map(() => new RowBuffer(job.tuning.spillBytes, { sorts: true, heartbeat }));
    this.selfJoin = job.kind === 'self-join';
    this.reducer =
      job.kind === 'join'
        ? new KeyJoiner(job, this.buffers, outputs, this.tally)
        : new RouteJoiner(job, roundOf(job.ancestry, 1), this.buffers, outputs, this.tally);
    this.needed = this.buffers.map((_, side) => this.reducer.needsRows(side));
  }

  *take({ bytes, fault }: Block): Generator<Chunk> {
    const { kernelJoiner, outputs } = this;
    this.wire.open(bytes);
    kernelJoiner?.open(bytes);
    while (this.gather()) {
      yield* this.endKey();
      if (kernelJoiner && outputs.full) yield* outputs.drain();
      kernelJoiner?.join(this.wire);
      this.startKey();
    }
    if (fault) throw shuffleError(this.wire.line + 1, fault.reason, fault.remedy);
  }

  *flush(): Generator<Chunk> {
    yield* this.endKey();
    yield* this.reducer.finish();
  }

  /**
   * Collects the next input lines for as long as they have the current key. Returns true if it stopped at a line of
   * another key, and false at the end of the block.
   */
  private gather(): boolean {
    const { wire: lines, digits } = this;
    while (lines.next()) {
      const order = compareBytes(lines.view, lines.start, lines.keyEnd, digits.view, 0, digits.length);
      if (order > 0) return true;
      if (lines.start === lines.keyEnd || (order < 0 && !this.key.decode(lines.view, lines.start, lines.keyEnd))) {
        throw lines.foreign();
      }
      if (order < 0) {
        throw shuffleError(
          lines.line,
          'the input is not sorted: this key belongs before the one above it',
          'Put a plain sort, with no options, between the two: mrjoin-map … | sort | mrjoin-reduce',
        );
      }
      this.addLine();
    }
    return false;
  }

  private startKey(): void {
    const { wire: lines, digits } = this;
    for (const buffer of this.buffers) buffer.clear();
    if (!this.key.decode(lines.view, lines.start, lines.keyEnd)) throw lines.foreign();
    digits.length = 0;
    digits.append(lines.view, lines.start, lines.keyEnd);
    this.addLine();
  }

  private endKey(): Iterable<Chunk> {
    return this.digits.length === 0 ? [] : this.reducer.reduce(this.key);
  }

  private addLine(): void {
    const { view, tag, rowStart, end } = this.wire;
    if ((tag.key === undefined) !== this.selfJoin) throw this.wire.foreign();
    if (this.needed[tag.side]) this.buffers[tag.side].add(view, rowStart, end);
    else this.buffers[tag.side].count++;
  }
}
