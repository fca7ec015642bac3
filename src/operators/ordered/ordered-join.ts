// Joins batches of left rows to the build side of an as-of or a range join, in the left rows' own order. A `Probe`
// looks their keys up, a `Matcher` finds their partners, and `Results` writes and counts them. After the last left row,
// a sweep of the build side counts the right rows and writes those that are unmatched.

import type { Kernel } from '../../kernel/kernel.js';
import { HAS_SPLIT_KEY, LOOSE, MARK_SHIFT, NO_GROUP, REUSED, UNMATCHABLE } from '../../kernel/ordered.js';
import { givesLeftAlone } from '../../rules/join-types.js';
import type { Tally } from '../../rules/tally.js';
import { OneToOneMatcher } from '../one-to-one/matcher.js';
import type { Chunk } from '../outputs.js';
import { AsOfMatcher } from './as-of.js';
import type { ValueBatch } from './batch.js';
import type { OrderedBuildSide } from './build-side.js';
import { addFlag, flagsAt } from './entries.js';
import { RangeMatcher } from './in-range.js';
import { KeepOneMatcher } from './keep-one.js';
import type { Matcher } from './matcher.js';
import { LEFT, type OrderedJob, RIGHT, wantsUnmatchedRows } from './ordering.js';
import type { OrdinalSet } from './ordinal-set.js';
import { Probe } from './probe.js';
import { Results } from './results.js';

/**
 * The state of a join whose right rows do not fit in memory. Each pass probes one portion of them with all left rows.
 */
export interface Passes {
  /** The left rows that found a partner in an earlier pass. */
  matched: OrdinalSet;
  isLast: boolean;
}

/**
 * Runs the probe of an as-of or a range join, and then the pass that finds its unmatched build rows. Each thread has
 * its own, and all may share one build side.
 */
export class OrderedJoin {
  readonly results: Results;
  readonly matcher: Matcher;
  readonly left: Probe;
  private readonly writesPairs: boolean;
  private readonly diagnoses: boolean;
  /**
   * The index of the next partner in the matcher's list, and how many of the current row's partners are not yet
   * written.
   */
  private next = 0;
  private unwritten = 0;

  /** The kernel must share its heap with the build side. */
  constructor(
    private readonly job: OrderedJob,
    private readonly tally: Tally,
    kernel: Kernel,
  ) {
    const { condition } = job.ordering;
    this.results = new Results(job, tally, kernel);
    this.left = new Probe(kernel, this.results.tables[LEFT].values, job.tuning.hashMask);
    this.writesPairs = !givesLeftAlone(job.type);
    const { prefers } = this.results;
    if (job.oneToOne) this.matcher = new OneToOneMatcher(job, tally, this.left);
    else if (condition.kind === 'as-of') this.matcher = new AsOfMatcher(job, condition, tally, this.left);
    else if (prefers) this.matcher = new KeepOneMatcher(this.left, prefers, this.results);
    else this.matcher = new RangeMatcher(this.writesPairs, this.left);
    this.diagnoses = job.diagnose && job.tables[RIGHT].key.length > 0;
  }

  *probe(side: OrderedBuildSide, rows: ValueBatch, passes?: Passes): Generator<Chunk> {
    const { results } = this;
    const batch = this.left.load(side, rows);
    if (this.diagnoses && !passes) this.noteLeftKeys(side, batch);
    // Under --right-keep, the best partner of one pass need not be the best of all, so the driver has to choose.
    if (passes && results.prefers) for (let row = 0; row < batch.count; row++) batch.flags[row] |= LOOSE;
    this.matcher.prepare();
    for (let row = 0; row < batch.count; ) {
      const to = this.matcher.find(row);
      for (this.next = 0; row < to; ) {
        row = this.joinRows(side.view, batch, row, to, passes);
        if (results.full) yield* results.drain();
      }
    }
  }

  flush(): Generator<Chunk> {
    return this.results.drain();
  }

  /** Counts the right rows, and writes those that are unmatched. Call it after the last left row. */
  *sweep(side: OrderedBuildSide, isPartition = false, hasAllRowsOfKeys = true): Generator<Chunk> {
    const { entries, marks, view, table, image } = side;
    if (this.diagnoses && hasAllRowsOfKeys) this.noteRightKeys(side);
    const refusesRow =
      this.job.ordering.refusesReuse !== undefined && marks.subarray(0, entries.length).includes(REUSED);
    if (!isPartition && !refusesRow && !wantsUnmatchedRows(this.job, RIGHT)) {
      const rowsByMark = [0, 0, 0];
      for (let position = 0; position < entries.length; position++) rowsByMark[marks[position]]++;
      const { sides, ordered } = this.tally.counts;
      sides[RIGHT].matched += entries.length - rowsByMark[0];
      sides[RIGHT].unmatched += rowsByMark[0];
      ordered.reused += rowsByMark[REUSED];
      this.countUnmatchedKeys(side);
    } else {
      for (let position = 0; position < entries.length; position++) {
        if (marks[position] !== 0) addFlag(view, entries[position], marks[position] << MARK_SHIFT);
      }
      for (const [start, end] of image.pages) {
        for (const batch of table.batches(view, start, end)) {
          this.sweepRows(batch);
          if (this.results.full) yield* this.results.drain();
        }
      }
    }
    yield* this.results.drain();
  }

  /** Adds each key's unmatched right rows to the report's count by key, if the report has one. */
  private countUnmatchedKeys({ starts, marks, view, groups }: OrderedBuildSide): void {
    const counter = this.tally.keyCounter(RIGHT);
    for (let group = 0; counter && group < starts.length - 1; group++) {
      let rows = 0;
      for (let position = starts[group]; position < starts[group + 1]; position++) if (marks[position] === 0) rows++;
      if (rows > 0) counter.add(view, ...groups.keyOf(group), rows);
    }
  }

  private sweepRows(batch: ValueBatch): void {
    for (let row = 0; row < batch.count; row++) this.results.settle(RIGHT, batch, row, batch.flags[row] >> MARK_SHIFT);
  }

  /**
   * Writes the results of the left rows from `from` up to `to`. Stops early if the output is full, and returns the row
   * to resume at.
   */
  private joinRows(view: DataView, batch: ValueBatch, from: number, to: number, passes?: Passes): number {
    const { results } = this;
    const { counts, partners } = this.matcher;
    const whole = passes ? undefined : results.wholePairs;
    for (let row = from; row < to; row++) {
      if (this.unwritten === 0) {
        if (whole) {
          row = whole.write(batch, row, to, this.matcher, this.next);
          this.next = whole.next;
          if (row === to || results.full) return row;
        }
        this.settle(batch, row, counts[row] > 0, passes);
        this.unwritten = this.writesPairs ? counts[row] : 0;
        if (this.unwritten > 0) results.pointAt(LEFT, batch, row);
      }
      while (this.unwritten > 0) {
        results.pair(view, partners[this.next++]);
        if (--this.unwritten > 0 && results.full) return row;
      }
      if (results.full) return row + 1;
    }
    return to;
  }

  private settle(batch: ValueBatch, row: number, isFound: boolean, passes?: Passes): void {
    if (passes && !passes.isLast) {
      if (isFound) passes.matched.add(batch.ordinals[row]);
    } else {
      this.results.settle(LEFT, batch, row, isFound || passes?.matched.has(batch.ordinals[row]) ? 1 : 0);
    }
  }

  /**
   * Marks the build side's keys that occur in a left batch, and samples the keys that it lacks, for the report's
   * examples.
   */
  private noteLeftKeys(side: OrderedBuildSide, { count, view, flags, keyStarts, keyEnds }: ValueBatch): void {
    const { groups } = this.left;
    const sample = this.tally.unmatchedSample(LEFT);
    const firstGroupMark = side.entries.length;
    for (let row = 0; row < count; row++) {
      if (groups[row] !== NO_GROUP) side.mark(firstGroupMark + groups[row]);
      else if (!(flags[row] & (UNMATCHABLE | HAS_SPLIT_KEY))) sample?.offer(view, keyStarts[row], keyEnds[row]);
    }
  }

  private noteRightKeys({ starts, entries, marks, view, groups }: OrderedBuildSide): void {
    const samples = [this.tally.unmatchedSample(RIGHT), this.tally.matchedSample()];
    for (let group = 0; group < starts.length - 1; group++) {
      const isMet = Math.min(marks[entries.length + group], 1);
      if (isMet || !(flagsAt(view, entries[starts[group]]) & HAS_SPLIT_KEY)) {
        samples[isMet]?.offer(view, ...groups.keyOf(group));
      }
    }
  }
}
