import { viewOf } from '../../base/bytes.js';
import type { ByteText } from '../../base/text.js';
import { givesLeftAlone } from '../../rules/join-types.js';
import type { Tally } from '../../rules/tally.js';
import type { Batch } from '../ordered/batch.js';
import { LEFT, type OrderedJob, RIGHT } from '../ordered/ordering.js';
import type { Results } from '../ordered/results.js';
import type { Chunk } from '../outputs.js';

/** The rows of one key. With no `key`, they are rows that can match nothing. */
interface KeyRows {
  key?: ByteText;
  /** For each table, the number of its rows, and the rows themselves. */
  rows: number[];
  batches: Generator<Batch>[];
}

/** Pairs a key's n-th left row with its n-th right row by reading both tables side by side, so it holds neither. */
export function* streamKey(
  job: OrderedJob,
  { key, rows, batches }: KeyRows,
  results: Results,
  tally: Tally,
): Generator<Chunk> {
  const pairs = key === undefined ? 0 : Math.min(...rows);
  if (pairs > 0) tally.counts.ordered.partnersTaken += rows[LEFT] - pairs;
  if (key !== undefined && job.tables[RIGHT].key.length > 0) {
    const sample = pairs > 0 ? tally.matchedSample() : tally.unmatchedSample(rows[LEFT] > 0 ? LEFT : RIGHT);
    sample?.offer(viewOf(Buffer.from(key, 'latin1')), 0, key.length);
  }

  const [left, right] = batches.map((own) => new Cursor(own));
  const writesPairs = !givesLeftAlone(job.type);
  for (let pair = 0; pair < pairs; pair++) {
    results.settle(LEFT, left.advance(), left.row, 1);
    results.settle(RIGHT, right.advance(), right.row, 1);
    if (writesPairs) {
      results.pointAt(LEFT, left.batch, left.row);
      results.pair(right.batch.view, right.batch.entries[right.row]);
    }
    if (results.full) yield* results.drain();
  }
  for (const [table, cursor] of [left, right].entries()) {
    for (let row = pairs; row < rows[table]; row++) {
      results.settle(table, cursor.advance(), cursor.row, 0);
      if (results.full) yield* results.drain();
    }
  }
  yield* results.drain();
}

/** Goes through the rows of some batches one by one. */
class Cursor {
  batch!: Batch;
  row = 0;

  constructor(private readonly batches: Generator<Batch>) {}

  /** Moves to the next row, which must exist, and returns its batch. */
  advance(): Batch {
    if (!this.batch || ++this.row === this.batch.count) [this.batch, this.row] = [this.batches.next().value, 0];
    return this.batch;
  }
}
