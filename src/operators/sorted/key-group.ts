// Collects the rows of one key, table by table and in bounded memory, and then hands them to a `KeyReducer`. It applies
// --right-keep as the rows arrive.

import { ByteBuffer } from '../../base/byte-buffer.js';
import { NULL_KEY, type Rows } from '../../base/rows.js';
import type { Tally } from '../../rules/tally.js';
import type { SpoolReader } from '../exchange/entries.js';
import type { ExchangePlan, Spool, Workspace } from '../exchange/exchange.js';
import { ROUTE_TAG_BYTES, ROUTE_TAGS, sideOfRoute } from '../graph/route-rows.js';
import type { Job } from '../job.js';
import { compareWithKept } from '../keep.js';
import type { Chunk } from '../outputs.js';
import type { KeyReducer, SortedKey } from './key-reducer.js';
import { NO_SHARE } from './key-reducer.js';
import { RowBuffer } from './row-buffer.js';

export class KeyGroup {
  readonly key: SortedKey = { bytes: new ByteBuffer(), isNull: false, share: NO_SHARE };
  readonly reducer: KeyReducer;
  private readonly buffers: RowBuffer[];
  private readonly needed: boolean[];
  /** The tables in which another row of the current key ties with the best row that --right-keep has found so far. */
  private readonly tied = new Set<number>();
  private readonly tally: Tally;
  private readonly job: Job;
  /**
   * Whether the rows are a self-join's paths from names to ancestors. Those all come from one table, and a tag says on
   * which side of the join each is.
   */
  private readonly hasRoutes: boolean;

  constructor(
    { job, method, memory }: ExchangePlan,
    workspace: Workspace,
    reducerOf: (buffers: RowBuffer[]) => KeyReducer,
  ) {
    this.hasRoutes = method.operator === 'routes' || method.operator === 'edges';
    const sides = this.hasRoutes ? ROUTE_TAGS.length : job.tables.length;
    // A buffer may take twice its limit as it grows, and as much again while it sorts, so each gets a quarter of its
    // share of the memory.
    const limit = Math.min(job.tuning.spillBytes, Math.max(memory / (4 * sides), job.tuning.blockBytes));
    // A self-join's paths from names to ancestors are sorted, so that duplicates lie together. The rows of any other
    // join keep the order of their files.
    const sorts = this.hasRoutes;
    this.buffers = Array.from({ length: sides }, () => new RowBuffer(limit, { ...workspace, sorts }));
    this.reducer = reducerOf(this.buffers);
    this.needed = this.buffers.map((_, side) => this.reducer.needsRows(side) || Boolean(job.tables[side]?.keep?.by));
    this.tally = workspace.tally;
    this.job = job;
  }

  /** Adds a row of the current key. The first row after `reduce` sets the new key. */
  add(table: number, { view, starts, ends, keyStarts, keyEnds }: Rows, row: number): void {
    const { key, job } = this;
    if (key.bytes.length === 0) {
      key.isNull = keyStarts[row] === NULL_KEY;
      if (!key.isNull) key.bytes.append(view, keyStarts[row], keyEnds[row]);
    }
    const [start, end] = [starts[row], ends[row]];
    if (this.hasRoutes) {
      this.buffers[sideOfRoute(view, start)].add(view, start + ROUTE_TAG_BYTES, end);
      return;
    }
    const buffer = this.buffers[table];
    const { keep } = job.tables[table];
    // Rows with a null key do not count as sharing a key, so --right-keep keeps all of them.
    if (keep && buffer.count > 0 && !key.isNull) {
      if (key.share <= 0) this.tally.counts.dropped[table]++;
      if (!this.needed[table]) return;
      const kept = buffer.pageAt(0);
      const order = compareWithKept(keep, view, start, end, kept.view, kept.start(0), kept.end(0));
      if (order === 0) this.tied.add(table);
      if (order <= 0) return;
      this.tied.delete(table);
      buffer.clear();
    }
    if (this.needed[table]) buffer.add(view, start, end);
    else buffer.count++;
  }

  /** Yields the result for the current key, and then clears the group for the next key. */
  *reduce(): Generator<Chunk> {
    if (this.tied.size > 0) this.countTies();
    yield* this.reducer.reduce(this.key);
    for (const buffer of this.buffers) buffer.clear();
    this.key.bytes.length = 0;
  }

  /**
   * Counts the ties of --right-keep for the current key. Every share of a hot key has all of the key's right rows, so
   * only the first share counts them.
   */
  private countTies(): void {
    if (this.key.share <= 0) for (const table of this.tied) this.tally.counts.tied[table]++;
    this.tied.clear();
  }

  /** Reduces a partition that has only one key, or one share of a hot key. */
  *reduceSpools(tables: Spool[], read: SpoolReader, share = NO_SHARE): Generator<Chunk> {
    this.key.share = share;
    for (const [table, spool] of tables.entries()) {
      for (const rows of read(spool)) for (let row = 0; row < rows.count; row++) this.add(table, rows, row);
    }
    yield* this.reduce();
    yield* this.reducer.finish();
  }
}
