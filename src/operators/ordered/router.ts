// Sends each row to its home partition, and as a guest to any other that may need it.

import { ByteBuffer } from '../../base/byte-buffer.js';
import { copyBytes } from '../../base/bytes.js';
import { GUEST, HAS_CUT_KEY, LONE, SHARED } from '../../kernel/held.js';
import { HIGH, LOW } from '../../rules/ordered/ranges.js';
import type { Tally } from '../../rules/tally.js';
import type { ScratchFile } from '../../storage/scratch-file.js';
import type { Partitioned } from '../hash/partitioner.js';
import type { Batch } from './batch.js';
import { Cuts, type Point } from './cuts.js';
import { addFlag, Entries, flagsAt, ordinalAt } from './entries.js';
import { type OrderedJob, RIGHT, wantsLoneRows } from './ordering.js';
import type { Spill } from './pieces.js';

const NONE = -1;
const MOST_BLOCKS = 8;
const FEWEST_ROWS = 32;

// An item of the list is an entry that goes to a partition: these words.
const PARTITION = 0;
const START = 4;
const SIZE = 8;
const FLAG = 12;
const ITEM_BYTES = 16;

/** The items of an as-of join's right rows that stand out, for each cut. */
class Extremes {
  /** The greatest below the cut and the least from it on, in the partitions on its two sides. */
  readonly below: Int32Array;
  readonly above: Int32Array;
  /** The first and the last in the file of those that have the cut's very value. */
  readonly first: Int32Array;
  readonly last: Int32Array;

  constructor(cuts: number) {
    [this.below, this.above, this.first, this.last] = [0, 1, 2, 3].map(() => new Int32Array(cuts).fill(NONE));
  }
}

/** Gathers one table's entries in the order that they come, and sorts them by partition when they are taken. */
export class Router {
  /** Added since the last `take`. */
  rows = 0;
  private size = 0;
  readonly table: Entries;
  private readonly cuts: Cuts;
  private readonly partitions: number;
  private readonly gathered = new ByteBuffer();
  private readonly list = new ByteBuffer();
  private readonly sorted = new ByteBuffer();
  private readonly sendsLoneRows: boolean;
  private extremes?: Extremes;
  private dealt = 0;

  constructor(
    private readonly job: OrderedJob,
    table: number,
    cuts: Point[],
    private readonly tally: Tally,
  ) {
    this.table = new Entries(job, table);
    this.cuts = new Cuts(cuts);
    this.partitions = cuts.length + 1;
    this.sendsLoneRows = wantsLoneRows(job, table);
    if (table === RIGHT && job.ordering.condition.kind === 'as-of') this.extremes = new Extremes(cuts.length);
  }

  /** A take has a few guests however small it is, so it needs some rows too. */
  get isFull(): boolean {
    return this.size >= MOST_BLOCKS * this.job.tuning.blockBytes && this.rows >= FEWEST_ROWS;
  }

  /** Takes the entries, and appends them to the file that has this number. */
  spill(file: ScratchFile, number: number): Spill {
    const { bytes, ...sizes } = this.take();
    return { ...sizes, file: number, position: file.append(bytes) };
  }

  add(batch: Batch): void {
    const { cuts, table } = this;
    const { flags } = batch;
    this.rows += batch.count;
    for (let row = 0; row < batch.count; row++) {
      if (flags[row] & LONE) {
        if (this.sendsLoneRows) this.gather(batch, row, this.nextInTurn(batch.ordinals[row]));
        continue;
      }
      cuts.findKey(batch, row);
      if (cuts.from === cuts.to) {
        this.gather(batch, row, cuts.from);
        continue;
      }
      flags[row] |= HAS_CUT_KEY;
      const home = cuts.partitionOf(batch, row, LOW, table.values);
      const item = this.gather(batch, row, home);
      if (this.extremes) this.rank(this.extremes, batch, row, home, item);
      if (!table.hasHighs || home === cuts.to || cuts.compare(home, batch, row, HIGH, table.values) >= 0) continue;
      const last = cuts.partitionOf(batch, row, HIGH, table.values);
      for (let partition = home + 1; partition <= last; partition++) this.invite(item, partition);
    }
  }

  /** Valid until the next call. */
  take(): Partitioned {
    const { gathered, sorted, partitions } = this;
    if (this.extremes) this.inviteNeighbours(this.extremes);
    const { view, length } = this.list;
    const offsets = new Int32Array(partitions + 1);
    const rowCounts = new Int32Array(partitions);
    for (let item = 0; item < length; item += ITEM_BYTES) {
      const partition = view.getInt32(item + PARTITION, true);
      if (partition === NONE) continue;
      offsets[partition + 1] += view.getInt32(item + SIZE, true);
      rowCounts[partition]++;
    }
    for (let partition = 0; partition < partitions; partition++) offsets[partition + 1] += offsets[partition];
    sorted.reserve(offsets[partitions]);
    this.scatter(offsets.slice());
    sorted.length = offsets[partitions];
    [gathered.length, this.list.length, this.size, this.rows, this.dealt] = [0, 0, 0, 0, 0];
    this.extremes &&= new Extremes(partitions - 1);
    return { bytes: sorted.take(), offsets, rowCounts };
  }

  private scatter(next: Int32Array): void {
    const { view, length } = this.list;
    const [from, to] = [this.gathered.view, this.sorted.view];
    for (let item = 0; item < length; item += ITEM_BYTES) {
      const partition = view.getInt32(item + PARTITION, true);
      if (partition === NONE) continue;
      const size = view.getInt32(item + SIZE, true);
      copyBytes(from, view.getInt32(item + START, true), size, to, next[partition]);
      if (view.getInt32(item + FLAG, true) !== 0) addFlag(to, next[partition], GUEST);
      next[partition] += size;
    }
  }

  /** A lone row meets no other, so any partition will do. The turns start at one that the rows themselves choose. */
  private nextInTurn(ordinal: number): number {
    this.dealt = (this.dealt || ordinal % 1_000_003) + 1;
    return this.dealt % this.partitions;
  }

  /** Returns its item. */
  private gather(batch: Batch, row: number, partition: number): number {
    const { gathered } = this;
    const start = gathered.length;
    this.table.append(batch, row, gathered);
    return this.addItem(partition, start, gathered.length - start, 0);
  }

  private addItem(partition: number, start: number, size: number, flag: number): number {
    const { list } = this;
    list.reserve(ITEM_BYTES);
    const { view, length } = list;
    view.setInt32(length + PARTITION, partition, true);
    view.setInt32(length + START, start, true);
    view.setInt32(length + SIZE, size, true);
    view.setInt32(length + FLAG, flag, true);
    list.length += ITEM_BYTES;
    this.size += size;
    return length;
  }

  private entryOf(item: number): number {
    return this.list.view.getInt32(item + START, true);
  }

  private invite(item: number, partition: number): void {
    addFlag(this.gathered.view, this.entryOf(item), SHARED);
    this.addItem(partition, this.entryOf(item), this.list.view.getInt32(item + SIZE, true), GUEST);
  }

  private comesBefore(item: number, other: number): boolean {
    return this.table.compare(this.gathered.view, this.entryOf(item), this.entryOf(other)) < 0;
  }

  private rank({ below, above, first, last }: Extremes, batch: Batch, row: number, home: number, item: number): void {
    const { cuts } = this;
    if (home < cuts.to && (below[home] === NONE || this.comesBefore(below[home], item))) below[home] = item;
    if (home === cuts.from) return;
    const cut = home - 1;
    if (above[cut] === NONE || this.comesBefore(item, above[cut])) above[cut] = item;
    if (cuts.compare(cut, batch, row, LOW, this.table.values) !== 0) return;

    let middle = item;
    if (first[cut] === NONE || this.comesBefore(middle, first[cut])) [first[cut], middle] = [middle, first[cut]];
    if (middle !== NONE && (last[cut] === NONE || this.comesBefore(last[cut], middle)))
      [last[cut], middle] = [middle, last[cut]];
    if (middle !== NONE) this.giveUp(middle);
  }

  /** Between the first and the last row of one value, none is anyone's partner. */
  private giveUp(item: number): void {
    const { view } = this.gathered;
    const entry = this.entryOf(item);
    const isHome = !(flagsAt(view, entry) & GUEST);
    if (isHome) this.tally.counts.sides[RIGHT].unmatched++;
    addFlag(view, entry, LONE);
    this.list.view.setInt32(
      item + PARTITION,
      isHome && this.sendsLoneRows ? this.nextInTurn(ordinalAt(view, entry)) : NONE,
      true,
    );
  }

  /** A partition gets the nearest row of its key on either side, however many partitions away that is. */
  private inviteNeighbours({ below, above }: Extremes): void {
    const { keyEnds } = this.cuts;
    const { condition } = this.job.ordering;
    const direction = condition.kind === 'as-of' && condition.direction;
    for (let cut = 0; cut < below.length && direction !== 'forward'; cut++) {
      if (below[cut] === NONE && keyEnds[cut - 1] === keyEnds[cut]) below[cut] = below[cut - 1];
      if (below[cut] !== NONE) this.invite(below[cut], cut + 1);
    }
    for (let cut = above.length - 1; cut >= 0 && direction !== 'backward'; cut--) {
      if (above[cut] === NONE && keyEnds[cut] > cut + 1) above[cut] = above[cut + 1];
      if (above[cut] !== NONE) this.invite(above[cut], cut);
    }
  }
}
