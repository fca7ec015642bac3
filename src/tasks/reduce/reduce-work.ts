import { ByteBuffer } from '../../base/byte-buffer.js';
import { compareBytes } from '../../base/bytes.js';
import type { Block } from '../../formats/blocks.js';
import { createHeap } from '../../kernel/heap.js';
import { Kernel } from '../../kernel/kernel.js';
import type { JoinJob } from '../../operators/job.js';
import { type Chunk, Outputs } from '../../operators/outputs.js';
import { KeyJoiner } from '../../operators/sorted/key-joiner.js';
import type { KeyReducer } from '../../operators/sorted/key-reducer.js';
import { RouteJoiner } from '../../operators/sorted/route-joiner.js';
import { RowBag } from '../../operators/sorted/row-bag.js';
import { roundOf } from '../../rules/rounds.js';
import { sideCount, Tally } from '../../rules/tally.js';
import type { Work } from '../run-task.js';
import { heartbeat, mayUseKernel } from '../task.js';
import type { TaskSpec } from '../task-spec.js';
import { WireKey } from '../wire.js';
import { KernelJoiner } from './kernel-joiner.js';
import { shuffleError, WireReader } from './wire-reader.js';

/** Gathers each key's lines, checks that keys only ever rise, and has each whole key reduced. */
export class ReduceWork implements Work<Block> {
  readonly tally: Tally;
  private readonly lines = new WireReader();
  private readonly bags: RowBag[];
  private readonly reducer: KeyReducer;
  private readonly outputs: Outputs;
  private readonly kernelJoiner?: KernelJoiner;
  private readonly needed: boolean[];
  private readonly selfJoin: boolean;
  /** The current key as it is on the wire; empty before the first. */
  private readonly digits = new ByteBuffer();
  private readonly key = new WireKey();

  constructor({ job, round, spread }: Omit<TaskSpec, 'files'>) {
    this.tally = new Tally(job);
    const suitsKernel = job.kind === 'join' && !spread && KernelJoiner.suits(job) && mayUseKernel();
    const kernel = suitsKernel ? Kernel.of(createHeap(0, 1), 0) : undefined;
    const outputs = new Outputs(job, kernel?.output);
    this.outputs = outputs;
    this.kernelJoiner = kernel && new KernelJoiner(job as JoinJob, this.tally, kernel);
    this.bags = Array.from({ length: sideCount(job) }, () => new RowBag(job.tuning.spillBytes, heartbeat));
    this.selfJoin = job.kind === 'self-join';
    this.reducer =
      job.kind === 'join'
        ? new KeyJoiner(job, this.bags, outputs, this.tally, spread?.table)
        : new RouteJoiner(job, round ?? roundOf(job.ancestry, 1), this.bags, outputs, this.tally);
    this.needed = this.bags.map((_, side) => this.reducer.needsRows(side));
  }

  *take({ bytes, fault }: Block): Generator<Chunk> {
    const { kernelJoiner, outputs } = this;
    this.lines.open(bytes);
    kernelJoiner?.open(bytes);
    while (this.gather()) {
      yield* this.endKey();
      if (kernelJoiner && outputs.full) yield* outputs.drain();
      kernelJoiner?.join(this.lines);
      this.startKey();
    }
    if (fault) throw shuffleError(this.lines.line + 1, fault.reason, fault.remedy);
  }

  *finish(): Generator<Chunk> {
    yield* this.endKey();
    yield* this.reducer.finish();
  }

  /** Adds lines of the current key. True if it stopped at a line of the next one. */
  private gather(): boolean {
    const { lines, digits } = this;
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
    const { lines, digits } = this;
    for (const bag of this.bags) bag.clear();
    if (!this.key.decode(lines.view, lines.start, lines.keyEnd)) throw lines.foreign();
    digits.length = 0;
    digits.append(lines.view, lines.start, lines.keyEnd);
    this.addLine();
  }

  private endKey(): Iterable<Chunk> {
    return this.digits.length === 0 ? [] : this.reducer.reduce(this.key);
  }

  private addLine(): void {
    const { view, tag, rowStart, end } = this.lines;
    if (tag.side >= this.bags.length || (tag.key === undefined) !== this.selfJoin) throw this.lines.foreign();
    if (this.needed[tag.side]) this.bags[tag.side].add(view, rowStart, end);
    else this.bags[tag.side].count++;
  }
}
