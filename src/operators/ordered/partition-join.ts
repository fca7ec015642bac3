// Joins one partition after another on one thread. One that outgrows memory is cut again, on disk.
import { BATCH_ROWS } from '../../base/rows.js';
import { createHeap } from '../../kernel/heap.js';
import type { Tally } from '../../rules/tally.js';
import { ScratchFile } from '../../storage/scratch-file.js';
import { Arena } from '../hash/arena.js';
import type { Chunk } from '../outputs.js';
import type { Batch } from './batch.js';
import { type Bag, Entries } from './entries.js';
import type { HeldSide } from './held-side.js';
import { copyPage, hold, LIST_MARGIN, type Pages } from './hold.js';
import { RangeMatcher } from './in-range.js';
import { OrderedJoin } from './ordered-join.js';
import { LEFT, listBytesPerRow, type OrderedJob, RIGHT } from './ordering.js';
import { OrdinalSet } from './ordinal-set.js';
import { PieceBag, piecesOf, type Spill } from './pieces.js';
import { describe, noteOverlap } from './range-links.js';
import { Router } from './router.js';
import { chooseCuts, Sample } from './sample.js';

/** So many rows are held whatever their size. */
const FEWEST_ROWS = 8;
const [FEWEST_PARTS, MOST_PARTS] = [8, 256];

export interface PartitionRoom {
  /** For a partition's right rows and their lists. */
  memory: number;
  folder?: string;
  /** Called now and then during long work that writes no row. */
  heartbeat?(status: string): void;
}

export class PartitionJoin {
  private readonly join: OrderedJoin;
  private readonly tables: Entries[];
  private arena?: Arena;

  constructor(
    private readonly job: OrderedJob,
    private readonly room: PartitionRoom,
    private readonly tally: Tally,
  ) {
    this.join = new OrderedJoin(job, tally);
    this.tables = [LEFT, RIGHT].map((table) => new Entries(job, table));
  }

  *run(bags: Bag[], depth = 0): Generator<Chunk> {
    if (bags[LEFT].rows + bags[RIGHT].rows === 0) return;
    const fits = this.needOf(bags[RIGHT]) <= this.room.memory || bags[RIGHT].rows <= FEWEST_ROWS;
    yield* fits ? this.joinWhole(bags) : this.joinInParts(bags, depth + 1);
  }

  private needOf({ bytes, rows }: { bytes: number; rows: number }): number {
    // A page may be a single row, and is rounded up.
    return bytes + rows * (listBytesPerRow(this.job) + 8);
  }

  private emptyArena(need: number): Arena {
    const size = Arena.sizeFor(Math.max(need, this.room.memory) + LIST_MARGIN);
    if (!this.arena || this.arena.heap.arenaBytes < size) this.arena = new Arena(createHeap(size, 0));
    this.arena.clear();
    return this.arena;
  }

  private *batchesOf(bags: Bag[], table: number): Generator<Batch> {
    for (const batch of this.tables[table].batchesOf(bags[table])) {
      this.room.heartbeat?.('joining a partition');
      yield batch;
    }
  }

  private hold(pages: Pages, arena: Arena): HeldSide {
    return hold(this.job, this.join.results.tables[RIGHT], pages, arena, this.tally);
  }

  private *joinWhole(bags: Bag[]): Generator<Chunk> {
    const arena = this.emptyArena(this.needOf(bags[RIGHT]));
    const pages: Pages = { pages: [], rows: 0 };
    for (const block of bags[RIGHT]) copyPage(block, arena, pages);
    const side = this.hold(pages, arena);
    for (const batch of this.batchesOf(bags, LEFT)) yield* this.join.probe(side, batch);
    yield* this.join.sweep(side, true);
  }

  private *joinInParts(bags: Bag[], depth: number): Generator<Chunk> {
    const { job, room } = this;
    const need = this.needOf(bags[RIGHT]);
    const parts = Math.min(Math.max(Math.ceil((2 * need) / room.memory), FEWEST_PARTS), MOST_PARTS);
    const sampleOf = (table: number): Sample => {
      const sample = new Sample(parts, bags[table].rows, depth);
      for (const batch of this.batchesOf(bags, table)) sample.offer(batch, this.tables[table]);
      return sample;
    };
    const cuts = chooseCuts(parts, [sampleOf(RIGHT)], this.tables[LEFT].hasHighs ? [sampleOf(LEFT)] : []);
    // Lone rows are in no sample, yet they too need partitions to be dealt into.
    while (cuts.length < FEWEST_PARTS - 1) cuts.push([2 ** 31 - 1, `\n${cuts.length}`, 0, 0, '']);

    const file = new ScratchFile(room.folder);
    try {
      const spills = [LEFT, RIGHT].map((table) => this.spill(new Router(job, table, cuts, this.tally), bags, file));
      for (let partition = 0; partition <= cuts.length; partition++) {
        const part = spills.map((own) => new PieceBag([file], piecesOf(own, partition), job.tuning.windowBytes));
        if (job.ordering.condition.kind === 'as-of') {
          yield* part[RIGHT].rows < bags[RIGHT].rows ? this.run(part, depth) : this.joinWhole(part);
        } else {
          yield* this.needOf(part[RIGHT]) < 0.75 * need ? this.run(part, depth) : this.joinInPasses(part);
        }
      }
    } finally {
      file.close();
    }
  }

  private spill(router: Router, bags: Bag[], file: ScratchFile): Spill[] {
    const spills: Spill[] = [];
    for (const batch of this.batchesOf(bags, router.table.table)) {
      router.add(batch);
      if (router.isFull) spills.push(router.spill(file, 0));
    }
    return [...spills, router.spill(file, 0)];
  }

  /** For ranges that no cut can part, since most of them overlap: all left rows pass as many as fit, again and again. */
  private *joinInPasses(bags: Bag[]): Generator<Chunk> {
    const matched = new OrdinalSet();
    for (let done = 0; done < bags[RIGHT].rows; ) {
      const { side, rows } = this.holdNext(bags, done);
      done += rows;
      if (this.tally.counts.ordered.overlaps === 0) this.findOverlap(side, bags, done);
      const passes = { matched, isLast: done === bags[RIGHT].rows };
      for (const batch of this.batchesOf(bags, LEFT)) yield* this.join.probe(side, batch, passes);
      yield* this.join.sweep(side, true, false);
    }
  }

  /** Calls `visit` with each right row from this one on, until it returns true. */
  private visitFrom(bags: Bag[], first: number, visit: (batch: Batch, row: number) => boolean): void {
    let passed = 0;
    for (const batch of this.batchesOf(bags, RIGHT)) {
      for (let row = Math.max(0, first - passed); row < batch.count; row++) if (visit(batch, row)) return;
      passed += batch.count;
    }
  }

  private holdNext(bags: Bag[], first: number): { side: HeldSide; rows: number } {
    const table = this.tables[RIGHT];
    const size = { bytes: 0, rows: 0 };
    this.visitFrom(bags, first, (batch, row) => {
      const more = { bytes: size.bytes + table.sizeOf(batch, row), rows: size.rows + 1 };
      if (size.rows >= FEWEST_ROWS && this.needOf(more) > this.room.memory) return true;
      Object.assign(size, more);
      return false;
    });
    const arena = this.emptyArena(this.needOf(size));
    const start = arena.allocate(size.bytes);
    let end = start;
    this.visitFrom(bags, first, (batch, row) => {
      end = table.write(batch, row, arena.view, end);
      return end === start + size.bytes;
    });
    return { side: this.hold({ pages: [[start, end]], rows: size.rows }, arena), rows: size.rows };
  }

  /** Between the held ranges and those that are yet to be held. */
  private findOverlap(side: HeldSide, bags: Bag[], first: number): void {
    const matcher = new RangeMatcher(false);
    const groups = new Int32Array(BATCH_ROWS);
    let [isPrepared, found] = [false, 0];
    this.visitFrom(bags, first, (batch, row) => {
      if (row === 0 || !isPrepared) {
        side.groups.find(batch, groups);
        matcher.prepare(side, { batch, groups, values: this.tables[RIGHT].values });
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
