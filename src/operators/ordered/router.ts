// Routes the rows of an as-of or a range join. Each row has one home partition, where it is counted. A range is also
// replicated to every later partition that it reaches into. An as-of join replicates only the right row that lies
// nearest to each split point, as a left row near the edge of its partition may have its partner just beyond it.

import { ITEM_SIZE, ITEM_START, NO_PARTITION } from '../../kernel/entries.js';
import { HAS_SPLIT_KEY, LOOSE, REPLICA, UNMATCHABLE } from '../../kernel/ordered.js';
import { HIGH, LOW } from '../../rules/ordered/ranges.js';
import type { Tally } from '../../rules/tally.js';
import type { Run } from '../exchange/exchange.js';
import type { Partitioner } from '../exchange/partitioner.js';
import type { ValueBatch } from './batch.js';
import { addFlag, Entries, flagsAt, ordinalAt } from './entries.js';
import { type OrderedJob, RIGHT, wantsUnmatchedRows } from './ordering.js';
import { type Point, SplitPoints } from './split-points.js';

const NONE = -1;
const FEWEST_ROWS = 32;

/** The right rows that lie nearest to each split point of an as-of join, as numbers of the partitioner's items. */
class Extremes {
  /** For each split point, the greatest row of the partition before it and the least row of the partition after it. */
  readonly below: Int32Array;
  readonly above: Int32Array;
  /** For each split point, the first and the last row in the file whose value equals the point's. */
  readonly first: Int32Array;
  readonly last: Int32Array;

  constructor(points: number) {
    [this.below, this.above, this.first, this.last] = [0, 1, 2, 3].map(() => new Int32Array(points).fill(NONE));
  }
}

export class Router {
  readonly table: Entries;
  /** The number of rows that have been added since the last call of `take`. */
  private rows = 0;
  private readonly points: SplitPoints;
  private readonly partitions: number;
  private readonly sendsUnmatchedRows: boolean;
  private extremes?: Extremes;
  private turn = 0;

  /**
   * Creates a router, which sends one table's rows to their partitions. Routers may share a partitioner, if each is
   * emptied before another gets rows.
   */
  constructor(
    private readonly job: OrderedJob,
    table: number,
    points: Point[],
    private readonly partitioner: Partitioner,
    private readonly tally: Tally,
  ) {
    this.table = new Entries(job, table);
    this.points = new SplitPoints(points);
    this.partitions = points.length + 1;
    this.sendsUnmatchedRows = wantsUnmatchedRows(job, table);
    if (table === RIGHT && job.ordering.condition.kind === 'as-of') this.extremes = new Extremes(points.length);
  }

  get isEmpty(): boolean {
    return this.rows === 0;
  }

  /**
   * Whether the gathered rows should be written as a run. Every run replicates the rows next to the split points, so a
   * run needs a minimum of rows, or the replicas would outnumber them.
   */
  get isFull(): boolean {
    return this.partitioner.isFull && this.rows >= FEWEST_ROWS;
  }

  add(batch: ValueBatch): void {
    const { points, table } = this;
    const { flags } = batch;
    this.rows += batch.count;
    for (let row = 0; row < batch.count; row++) {
      if (flags[row] & UNMATCHABLE) {
        if (this.sendsUnmatchedRows) this.gather(batch, row, this.roundRobin(batch.ordinals[row]));
        continue;
      }
      points.findKey(batch, row);
      if (points.from === points.to) {
        this.gather(batch, row, points.from);
        continue;
      }
      flags[row] |= HAS_SPLIT_KEY;
      const home = points.partitionOf(batch, row, LOW, table.values);
      const item = this.gather(batch, row, home);
      if (this.extremes) this.noteNearest(this.extremes, batch, row, home, item);
      if (!table.hasHighs || home === points.to || points.compare(home, batch, row, HIGH, table.values) >= 0) continue;
      const last = points.partitionOf(batch, row, HIGH, table.values);
      for (let partition = home + 1; partition <= last; partition++) this.replicate(item, partition);
    }
  }

  /** Returns the gathered rows as a run, whose bytes are valid until the next call. */
  take(): Run {
    if (this.extremes) this.replicateNeighbours(this.extremes);
    this.extremes &&= new Extremes(this.partitions - 1);
    [this.rows, this.turn] = [0, 0];
    return this.partitioner.take();
  }

  /**
   * Chooses a partition, round robin, for a row that can match nothing. Each run starts at a partition that follows
   * from its first such row, which makes the choice the same on any number of threads.
   */
  private roundRobin(ordinal: number): number {
    this.turn = (this.turn || ordinal % 1_000_003) + 1;
    return this.turn % this.partitions;
  }

  /** Gives a row to the partitioner, and returns the number of its item. */
  private gather(batch: ValueBatch, row: number, partition: number): number {
    const { entries } = this.partitioner;
    const start = entries.length;
    this.table.append(batch, row, entries);
    return this.partitioner.addItem(partition, start, entries.length - start);
  }

  private entryOf(item: number): number {
    return this.partitioner.wordOf(item, ITEM_START);
  }

  private replicate(item: number, partition: number): void {
    const { partitioner } = this;
    addFlag(partitioner.entries.view, this.entryOf(item), LOOSE);
    partitioner.addItem(partition, this.entryOf(item), partitioner.wordOf(item, ITEM_SIZE), REPLICA);
  }

  private comesBefore(item: number, other: number): boolean {
    return this.table.compare(this.partitioner.entries.view, this.entryOf(item), this.entryOf(other)) < 0;
  }

  /** Records a right row if it lies nearer to a split point of its partition than any row so far. */
  private noteNearest(
    { below, above, first, last }: Extremes,
    batch: ValueBatch,
    row: number,
    home: number,
    item: number,
  ): void {
    const { points } = this;
    if (home < points.to && (below[home] === NONE || this.comesBefore(below[home], item))) below[home] = item;
    if (home === points.from) return;
    const point = home - 1;
    if (above[point] === NONE || this.comesBefore(item, above[point])) above[point] = item;
    if (points.compare(point, batch, row, LOW, this.table.values) !== 0) return;

    let middle = item;
    if (first[point] === NONE || this.comesBefore(middle, first[point]))
      [first[point], middle] = [middle, first[point]];
    if (middle !== NONE && (last[point] === NONE || this.comesBefore(last[point], middle)))
      [last[point], middle] = [middle, last[point]];
    if (middle !== NONE) this.ruleOut(middle);
  }

  /**
   * Counts a right row as unmatched, and takes it out of the join. Among rows with the same value only the first and
   * the last can match, and the caller has found that this row lies between them.
   */
  private ruleOut(item: number): void {
    const { view } = this.partitioner.entries;
    const entry = this.entryOf(item);
    const isInGivenMemory = !(flagsAt(view, entry) & REPLICA);
    if (isInGivenMemory) this.tally.counts.sides[RIGHT].unmatched++;
    addFlag(view, entry, UNMATCHABLE);
    const isSent = isInGivenMemory && this.sendsUnmatchedRows;
    this.partitioner.moveItem(item, isSent ? this.roundRobin(ordinalAt(view, entry)) : NO_PARTITION);
  }

  /**
   * Replicates into each partition the nearest right row of the same key on each side that the join looks to, however
   * many partitions away that row is.
   */
  private replicateNeighbours({ below, above }: Extremes): void {
    const { keyEnds } = this.points;
    const { condition } = this.job.ordering;
    const direction = condition.kind === 'as-of' && condition.direction;
    for (let point = 0; point < below.length && direction !== 'forward'; point++) {
      if (below[point] === NONE && keyEnds[point - 1] === keyEnds[point]) below[point] = below[point - 1];
      if (below[point] !== NONE) this.replicate(below[point], point + 1);
    }
    for (let point = above.length - 1; point >= 0 && direction !== 'backward'; point--) {
      if (above[point] === NONE && keyEnds[point] > point + 1) above[point] = above[point + 1];
      if (above[point] !== NONE) this.replicate(above[point], point);
    }
  }
}
