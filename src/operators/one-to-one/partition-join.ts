// Joins the partitions of an as-of join under --one-to-one, one after another, and splits those that do not fit in
// memory.
//
// The right rows are held and indexed, as in any as-of join, and the left rows are read twice, as `left-values.ts`
// explains. A split never divides a key, so a key that is too large by itself is refused.
import { sameBytes, textAt, viewOf } from '../../base/bytes.js';
import { JoinError } from '../../base/errors.js';
import { FIRST_OVERFLOW_SEED } from '../../base/seeds.js';
import { type ByteText, counted, figure, quoted } from '../../base/text.js';
import { UNMATCHABLE } from '../../kernel/ordered.js';
import { readableKey } from '../../rules/keys.js';
import type { Exchange, Spool } from '../exchange/exchange.js';
import { Partitioner } from '../exchange/partitioner.js';
import { MOST_PARTS, type SplittableJoin } from '../exchange/split.js';
import type { ValueBatch } from '../ordered/batch.js';
import { intsAt, type OrderedBuildSide, type Place } from '../ordered/build-side.js';
import { LEFT, LEFT_VALUE_BYTES, PAIRING_BYTES, RIGHT } from '../ordered/ordering.js';
import { PartitionSpace } from '../ordered/partition-space.js';
import type { Chunk } from '../outputs.js';
import { keyPairer } from './key-pairer.js';
import { addValuePage, groupValues, inexactBytes } from './left-values.js';
import type { OneToOneMatcher } from './matcher.js';
import { chooseByKey, gather } from './routing.js';

const MIB = 2 ** 20;
/**
 * The bytes to allow for padding in the arena: a fixed amount for all the lists, and some for each left row, as a page
 * may hold only one row.
 */
const ROUNDING = { lists: 256, perRow: 8 };

// A split sets two parts aside for rows that no further split would divide: those that can match nothing, and those of
// one key.
const UNMATCHABLE_PART = 0;
const FIRST_KEY_PART = 1;
const OWN_PARTS = 2;

export class OneToOnePartitions extends PartitionSpace implements SplittableJoin {
  private partitioner?: Partitioner;

  /**
   * Returns the memory that a partition needs. `textBytes` is for the left values that fixed point can't hold exactly,
   * whose text is kept. If the caller has not measured it, the size of all left rows is taken as its upper bound.
   */
  needOf([left, right]: Spool[], textBytes = left.bytes): number {
    const held = this.bytesToIndex(right);
    if (left.rows === 0 || right.rows === 0) return held;
    const values = textBytes + left.rows * (LEFT_VALUE_BYTES + ROUNDING.perRow) + 4 * right.rows;
    return held + values + (left.rows + right.rows) * PAIRING_BYTES + ROUNDING.lists;
  }

  *joinInMemory(spools: Spool[], need = this.needOf(spools)): Generator<Chunk> {
    const side = this.load(spools, need);
    if (spools[LEFT].rows > 0 && spools[RIGHT].rows > 0) this.pair(side, spools);
    yield* this.probe(side, spools);
    yield* this.space.join.sweep(side, true);
  }

  /**
   * Splits a partition by key. The larger table's first key gets a part to itself, so every split makes progress, and a
   * hot key is soon alone.
   */
  split(spools: Spool[], parts: number, depth: number, into: Exchange): (part: Spool[], number: number) => boolean {
    this.partitioner ??= new Partitioner(OWN_PARTS + MOST_PARTS, 2 * this.job.tuning.blockBytes);
    const { partitioner } = this;
    partitioner.partitions = OWN_PARTS + parts;
    const larger = spools[LEFT].bytes > spools[RIGHT].bytes ? LEFT : RIGHT;
    const first = this.firstKey(spools, larger) ?? this.firstKey(spools, 1 - larger);
    const key = viewOfKey(first ?? '');
    for (const table of [LEFT, RIGHT]) {
      for (const batch of this.batchesOf(spools, table)) {
        const choices = chooseByKey(batch, partitioner, FIRST_OVERFLOW_SEED + depth, parts);
        for (let row = 0; row < batch.count; row++) {
          if (batch.flags[row] & UNMATCHABLE) choices[row] = UNMATCHABLE_PART;
          else choices[row] = hasKey(batch, row, key) ? FIRST_KEY_PART : OWN_PARTS + choices[row];
        }
        gather(batch, choices, this.tables[table], partitioner);
        if (partitioner.isFull) into.write(table, partitioner.take());
      }
      into.write(table, partitioner.take());
    }
    return (_, number) => number < OWN_PARTS;
  }

  /** Joins a part that can't be split further, as all its rows have one key or none of them can match. */
  joinIndivisible(spools: Spool[]): Iterable<Chunk> {
    const key = this.firstKey(spools, LEFT);
    if (key === undefined) return this.passUnmatched(spools);
    let textBytes = 0;
    for (const batch of this.batchesOf(spools, LEFT)) textBytes += inexactBytes(this.tables[LEFT], batch);
    const need = this.needOf(spools, textBytes);
    if (need > Math.max(this.memory, MIB)) throw this.tooLarge(key, spools, need);
    return this.joinInMemory(spools, need);
  }

  /** Chooses the partners of all left rows, and hands them to the matcher. */
  private pair(side: OrderedBuildSide, spools: Spool[]): void {
    const { arena, join } = this.space;
    const leftTable = join.results.tables[LEFT];
    const pages: Place[] = [];
    for (const batch of this.batchesOf(spools, LEFT)) {
      join.left.load(side, batch);
      pages.push(addValuePage(join.left, leftTable, arena));
    }
    const lists = groupValues(pages, leftTable, side, arena);
    const scratch = arena.allocate(lists.scratchBytes);
    keyPairer(this.job, { side, lists, leftTable, scratch }, this.tally)(0, side.starts.length - 1);
    (join.matcher as OneToOneMatcher).chosen = intsAt(arena.heap, lists.partners);
  }

  /**
   * Writes and counts all rows of a part as unmatched, without holding them in memory. The part must have no left row
   * that can match.
   */
  private *passUnmatched(spools: Spool[]): Generator<Chunk> {
    const { results } = this.space.join;
    const key = this.firstKey(spools, RIGHT);
    if (key) this.tally.unmatchedSample(RIGHT)?.offer(viewOfKey(key), 0, key.length);
    for (const table of [LEFT, RIGHT]) {
      for (const batch of this.batchesOf(spools, table)) {
        for (let row = 0; row < batch.count; row++) results.settle(table, batch, row, 0);
        if (results.full) yield* results.drain();
      }
    }
    yield* results.drain();
  }

  /** Returns the key of the table's first row that can match. */
  private firstKey(spools: Spool[], table: number): ByteText | undefined {
    for (const { count, flags, view, keyStarts, keyEnds } of this.batchesOf(spools, table)) {
      const row = flags.subarray(0, count).findIndex((own) => !(own & UNMATCHABLE));
      if (row >= 0) return textAt(view, keyStarts[row], keyEnds[row]);
    }
    return undefined;
  }

  private tooLarge(key: ByteText, [left, right]: Spool[], need: number): JoinError {
    const { tables, rules } = this.job;
    const hasKey = tables[LEFT].key.length > 0;
    const rows = `${counted(left.rows, 'left row')} and ${counted(right.rows, 'right row')}`;
    const sizes = `takes ${figure(Math.ceil(need / MIB))} MB, and there is room for ${figure(Math.floor(this.memory / MIB))} MB`;
    return new JoinError(
      'JOB_FAILED',
      `--one-to-one has to pair the ${rows} ${hasKey ? `of the key ${quoted(readableKey(key, rules))} ` : ''}together, which ${sizes}`,
      `Raise --memory, up to 2g, and on Hadoop the tasks' memory too. Or ${hasKey ? 'add a column to' : 'divide the rows by an equal key with'} --on, or --select fewer of the right table's columns.`,
    );
  }
}

const viewOfKey = (key: ByteText): DataView => viewOf(Buffer.from(key, 'latin1'));

const hasKey = ({ view, keyStarts, keyEnds }: ValueBatch, row: number, key: DataView): boolean =>
  keyEnds[row] - keyStarts[row] === key.byteLength && sameBytes(key, 0, view, keyStarts[row], key.byteLength);
