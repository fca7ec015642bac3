// Joins one partition of an as-of or a range join after another, and splits those that do not fit in memory.

import type { Exchange, Spool } from '../exchange/exchange.js';
import { Partitioner } from '../exchange/partitioner.js';
import { FEWEST_PARTS, MOST_PARTS, type SplittableJoin } from '../exchange/split.js';
import type { Chunk } from '../outputs.js';
import type { ValueBatch } from './batch.js';
import type { OrderedBuildSide } from './build-side.js';
import { RangeMatcher } from './in-range.js';
import { LEFT, RIGHT } from './ordering.js';
import { OrdinalSet } from './ordinal-set.js';
import { PartitionSpace } from './partition-space.js';
import { Probe } from './probe.js';
import { describe, noteOverlap } from './range-links.js';
import { Router } from './router.js';
import { chooseSplitPoints, Sample } from './sample.js';

/** A partition with at most this many right rows is joined in memory, however long the rows are. */
const FEWEST_ROWS = 8;

export class OrderedPartitions extends PartitionSpace implements SplittableJoin {
  private partitioner?: Partitioner;

  needOf(spools: Spool[]): number {
    return spools[RIGHT].rows <= FEWEST_ROWS ? 0 : this.bytesToIndex(spools[RIGHT]);
  }

  *joinInMemory(spools: Spool[]): Generator<Chunk> {
    const side = this.load(spools, this.bytesToIndex(spools[RIGHT]));
    yield* this.probe(side, spools);
    yield* this.space.join.sweep(side, true);
  }

  split(spools: Spool[], parts: number, depth: number, into: Exchange): (part: Spool[]) => boolean {
    const { job } = this;
    const sampleOf = (table: number): Sample => {
      const sample = new Sample(parts, spools[table].rows, depth + 1);
      for (const batch of this.batchesOf(spools, table)) sample.offer(batch, this.tables[table]);
      return sample;
    };
    const points = chooseSplitPoints(parts, [sampleOf(RIGHT)], this.tables[LEFT].hasHighs ? [sampleOf(LEFT)] : []);
    // Rows that can match nothing are in no sample, yet they too need several partitions to go to.
    while (points.length < FEWEST_PARTS - 1) points.push([2 ** 31 - 1, `\n${points.length}`, 0, 0, '']);

    this.partitioner ??= new Partitioner(MOST_PARTS, 2 * job.tuning.blockBytes);
    this.partitioner.partitions = points.length + 1;
    for (const table of [LEFT, RIGHT]) {
      const router = new Router(job, table, points, this.partitioner, this.tally);
      for (const batch of this.batchesOf(spools, table)) {
        router.add(batch);
        if (router.isFull) into.write(table, router.take());
      }
      into.write(table, router.take());
    }
    return job.ordering.condition.kind === 'as-of'
      ? (part) => part[RIGHT].rows >= spools[RIGHT].rows
      : (part) => this.bytesToIndex(part[RIGHT]) >= 0.75 * this.bytesToIndex(spools[RIGHT]);
  }

  joinIndivisible(spools: Spool[]): Iterable<Chunk> {
    return this.job.ordering.condition.kind === 'as-of' ? this.joinInMemory(spools) : this.joinInPasses(spools);
  }

  /**
   * Joins a partition whose ranges overlap too much to be split. Each pass makes a build side of as many right rows as
   * fit in memory, and probes it with all left rows.
   */
  private *joinInPasses(spools: Spool[]): Generator<Chunk> {
    const matched = new OrdinalSet();
    for (let done = 0; done < spools[RIGHT].rows; ) {
      const { side, rows } = this.indexNextPart(spools, done);
      done += rows;
      if (this.tally.counts.ordered.overlaps === 0) this.findOverlap(side, spools, done);
      const passes = { matched, isLast: done === spools[RIGHT].rows };
      yield* this.probe(side, spools, passes);
      yield* this.space.join.sweep(side, true, false);
    }
  }

  /** Calls `visit` with each right row of the partition from number `first` on, until it returns true. */
  private visitFrom(spools: Spool[], first: number, visit: (batch: ValueBatch, row: number) => boolean): void {
    let passed = 0;
    for (const batch of this.batchesOf(spools, RIGHT)) {
      for (let row = Math.max(0, first - passed); row < batch.count; row++) if (visit(batch, row)) return;
      passed += batch.count;
    }
  }

  private indexNextPart(spools: Spool[], first: number): { side: OrderedBuildSide; rows: number } {
    const table = this.tables[RIGHT];
    const size = { bytes: 0, rows: 0 };
    this.visitFrom(spools, first, (batch, row) => {
      const more = { bytes: size.bytes + table.sizeOf(batch, row), rows: size.rows + 1 };
      if (size.rows >= FEWEST_ROWS && this.bytesToIndex(more) > this.memory) return true;
      Object.assign(size, more);
      return false;
    });
    const arena = this.emptyArena(this.bytesToIndex(size));
    const start = arena.allocate(size.bytes);
    let end = start;
    this.visitFrom(spools, first, (batch, row) => {
      end = table.write(batch, row, arena.view, end);
      return end === start + size.bytes;
    });
    return { side: this.indexRows([start, end], size.rows), rows: size.rows };
  }

  /** Looks for an overlap between the ranges of the build side and the right ranges that later passes will take. */
  private findOverlap(side: OrderedBuildSide, spools: Spool[], first: number): void {
    const probe = new Probe(this.space.kernel, this.tables[RIGHT].values, this.job.tuning.hashMask);
    const matcher = new RangeMatcher(false, probe);
    let [isPrepared, found] = [false, 0];
    this.visitFrom(spools, first, (batch, row) => {
      if (row === 0 || !isPrepared) {
        probe.load(side, batch);
        matcher.prepare();
        [isPrepared, found] = [true, row];
      }
      if (row === found) found = matcher.find(row);
      if (matcher.counts[row] === 0) return false;
      noteOverlap(
        this.job,
        this.tally,
        describe(side.table.at(side.view, matcher.partners[0]), 0),
        describe(batch, row),
      );
      return true;
    });
    side.marks.fill(0);
  }
}
