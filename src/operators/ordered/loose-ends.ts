// Settles the rows of an as-of or a range join whose outcome no one partition knows.
//
// A row that was replicated may have partners in several partitions. Its home partition sends such a "loose end" to the
// driver, which is also told of each replica that found a partner. Once every partition has been joined, the driver
// adds up each row's matches. Under --right-keep, the partitions send a left row's candidates instead, and the driver
// pairs the row with the best of them. That gives a right row one more match, so the left rows are settled first.

import { ByteBuffer } from '../../base/byte-buffer.js';
import { Kernel } from '../../kernel/kernel.js';
import { MARK_SHIFT, REPLICA, REUSED } from '../../kernel/ordered.js';
import { givesLeftAlone } from '../../rules/join-types.js';
import type { Tally } from '../../rules/tally.js';
import type { ScratchFile } from '../../storage/scratch-file.js';
import type { Chunk } from '../outputs.js';
import { ValueBatch } from './batch.js';
import { ordinalAt } from './entries.js';
import { LEFT, type OrderedJob, RIGHT } from './ordering.js';
import { OrdinalSet } from './ordinal-set.js';
import { CANDIDATES, FRAME_HEADER_BYTES, ORDINAL_BYTES, Results } from './results.js';

/**
 * The least memory that is allowed for --right-keep's candidates. With less, their file would be reread for every few
 * rows.
 */
const LEAST_MEMORY = 1 << 14;

/**
 * Counts the rows whose outcome no single partition could decide, and yields the result rows that they give. `file`
 * holds all that the partitions sent to the driver.
 */
export function* settleLooseEnds(job: OrderedJob, memory: number, file: ScratchFile, tally: Tally): Generator<Chunk> {
  const results = new Results(job, tally, Kernel.withOwnHeap());
  const [frame, candidates, located] = [new ByteBuffer(), new ByteBuffer(), new ValueBatch(1)];
  const uses = [new Uses(), new Uses()];

  /**
   * Reads each block of rows whose header has the given kind (a table's number, or CANDIDATES) from the file into
   * `frame`, and yields its length.
   */
  function* frames(kind: number): Generator<number> {
    for (let at = 0, length = 0; at < file.size; at += FRAME_HEADER_BYTES + length) {
      file.read(at, FRAME_HEADER_BYTES, frame.bytes);
      length = frame.view.getUint32(1, true);
      if (frame.view.getUint8(0) !== kind) continue;
      frame.reserve(length);
      file.read(at + FRAME_HEADER_BYTES, length, frame.bytes);
      yield length;
    }
  }

  function* batches(table: number): Generator<ValueBatch> {
    for (const length of frames(table)) yield* results.tables[table].batches(frame.view, 0, length);
  }

  /**
   * Copies the best candidate of each wanted left row to `candidates`, and returns a map from the row's ordinal to the
   * offset of the copy.
   */
  function bestCandidates(isWanted: (ordinal: number) => boolean): Map<number, number> {
    const best = new Map<number, number>();
    candidates.length = 0;
    for (const length of frames(CANDIDATES)) {
      for (let at = 0; at < length; ) {
        const [ordinal, entry] = [frame.view.getFloat64(at, true), at + ORDINAL_BYTES];
        at = results.tables[RIGHT].locate(located, 0, frame.view, entry);
        if (!isWanted(ordinal)) continue;
        const [copy, rival] = [candidates.length, best.get(ordinal)];
        candidates.append(frame.view, entry, at);
        if (rival === undefined || results.prefers?.(candidates.view, copy, rival)) best.set(ordinal, copy);
        else candidates.length = copy;
      }
    }
    return best;
  }

  function* settle(table: number, isWanted: (ordinal: number) => boolean, best?: Map<number, number>) {
    for (const batch of batches(table)) {
      for (let row = 0; row < batch.count; row++) {
        const ordinal = batch.ordinals[row];
        if (batch.flags[row] & REPLICA || !isWanted(ordinal)) continue;
        batch.flags[row] = 0;
        const partner = best?.get(ordinal);
        const count = partner === undefined ? uses[table].of(ordinal) : 1;
        results.settle(table, batch, row, table === LEFT ? Math.min(count, 1) : count);
        if (partner === undefined) continue;
        uses[RIGHT].add(ordinalAt(candidates.view, partner), 1);
        if (givesLeftAlone(job.type)) continue;
        results.pointAt(LEFT, batch, row);
        results.pair(candidates.view, partner);
      }
      if (results.full) yield* results.drain();
    }
  }

  for (const table of [LEFT, RIGHT]) {
    for (const { count, flags, ordinals } of batches(table)) {
      for (let row = 0; row < count; row++) uses[table].add(ordinals[row], flags[row] >> MARK_SHIFT);
    }
  }
  // If the candidates may not all fit in memory, the left rows are divided by ordinal and settled in several passes.
  const shares = results.prefers ? Math.ceil(file.size / Math.max(memory, LEAST_MEMORY)) : 1;
  for (let share = 0; share < shares; share++) {
    const isInShare = (ordinal: number): boolean => ordinal % shares === share;
    yield* settle(LEFT, isInShare, bestCandidates(isInShare));
  }
  yield* settle(RIGHT, () => true);
  yield* results.drain();
}

/** Counts the matches of each row of a table, by its ordinal. A count stops at REUSED, which means two or more. */
class Uses {
  private readonly once = new OrdinalSet();
  private readonly twice = new OrdinalSet();

  add(ordinal: number, uses: number): void {
    if (uses > 0 && this.of(ordinal) + uses >= REUSED) this.twice.add(ordinal);
    if (uses > 0) this.once.add(ordinal);
  }

  of(ordinal: number): number {
    return Number(this.once.has(ordinal)) + Number(this.twice.has(ordinal));
  }
}
