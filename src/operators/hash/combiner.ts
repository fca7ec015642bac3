// Leaves rows out of a build table while it is loaded, where the join needs only one row of each key.
//
// That is so under --right-keep, and for the right table of a semi or an anti join, of which only the keys and their
// numbers of rows matter. Like a combiner in MapReduce, each thread has a small hash table of the keys that it has
// loaded. A row whose key is there is only counted, or is dropped if it loses to the row kept so far, so it is never
// copied. The repeats that remain, such as those between threads, meet when the shared hash table is filled.
//
// Which rows remain depends on the number of threads, but whether a table fits in memory must not. So the arena is
// charged for every row. Memory that is never written costs nothing.
import type { Rows } from '../../base/rows.js';
import { HASH_REGION } from '../../kernel/area.js';
import type { Kernel } from '../../kernel/kernel.js';
import { BUCKET_BYTES, NOT_A_KEY_NUMBER, SHARDS } from '../../kernel/records.js';
import { COMBINER_BUCKETS, COMBINER_NEW_KEYS, COMBINER_TABLE, HEADS } from '../../kernel/regions/hash.js';
import { givesLeftAlone } from '../../rules/join-types.js';
import type { JoinJob, Keep } from '../job.js';
import { type HashTables, keepArguments, type LoadedPages } from './build-table.js';
import { NumberLoader } from './number-index.js';

/** A shard of the combiner's table takes no more keys once three quarters of its slots are full. */
const KEYS_PER_SHARD = (0.75 * COMBINER_BUCKETS * (BUCKET_BYTES / 4)) / SHARDS;

/** The combiner gives up if it has left out less than this share of the rows, once it has seen enough of them to tell. */
const LEAST_SHARE = 1 / 128;
const TRIAL_ROWS = 1 << 16;

/**
 * Returns the function with which one thread adds batches to a table's pages. Batches must come in the file's order.
 */
export function pageLoader(job: JoinJob, table: number, tables: HashTables, kernel: Kernel) {
  const { keep, saveUnmatched, unique } = job.tables[table];
  const needsOnlyKeys = table > 0 && givesLeftAlone(job.type) && !saveUnmatched && unique === undefined;
  // A combiner is useless under `--right-keep last`, because every row replaces those before it.
  const combiner = (keep ? keep.which !== 'last' : needsOnlyKeys) ? new Combiner(job, keep, tables, kernel) : undefined;
  const numbers = new NumberLoader(tables.arena, kernel);
  const countsNumbers = needsOnlyKeys && !keep && job.tables.length === 2;
  // A number index needs no hashes, so it is not used where they matter: ties under --right-keep are counted by hash
  // shard, and tests narrow the hash to make keys collide.
  const mayIndex = !combiner && !keep?.by && job.tuning.hashMask === -1;
  return (rows: Rows, loaded: LoadedPages): void => {
    if (countsNumbers) {
      const { count } = rows;
      numbers.takeCounted(rows, loaded.numbers);
      loaded.rows += count - rows.count;
      if (rows.count === 0) return;
    } else if (mayIndex) numbers.note(rows, loaded.numbers);
    else loaded.numbers.largest = NOT_A_KEY_NUMBER;
    if (combiner?.wants(rows)) combiner.appendPage(rows, loaded);
    else tables.appendPage(rows, loaded);
  };
}

class Combiner {
  /** The address of the combiner's hash table, or 0 until that has been made. */
  private table = 0;
  private readonly shardKeys: number[] = Array(SHARDS).fill(0);
  /** The number of keys in the last batch that the combiner's table lacked, for each shard. */
  private readonly newKeys: Int32Array;
  /** The start and end of the memory that has been allocated from the arena, but that no page has used yet. */
  private room = 0;
  private roomEnd = 0;
  private seen = 0;
  private leftOut = 0;

  constructor(
    private readonly job: JoinJob,
    private readonly keep: Keep | undefined,
    private readonly tables: HashTables,
    private readonly kernel: Kernel,
  ) {
    this.newKeys = kernel.words(HASH_REGION + COMBINER_NEW_KEYS, SHARDS);
  }

  /**
   * Says whether to combine this batch. A small build side is not worth the time that clearing the combiner's table
   * takes.
   */
  wants(rows: Rows): boolean {
    const isLarge = this.tables.arena.top > 4 * this.job.tuning.blockBytes;
    return isLarge && rows === this.kernel.rows && (this.seen < TRIAL_ROWS || this.leftOut > LEAST_SHARE * this.seen);
  }

  appendPage({ count }: Rows, loaded: LoadedPages): void {
    const { kernel, tables, shardKeys, newKeys } = this;
    const { wasm } = kernel;
    const keep = keepArguments(this.keep);
    const charged = wasm.measurePage(count);
    this.table ||= tables.emptyTableAt(
      kernel.address + HASH_REGION + COMBINER_TABLE,
      COMBINER_BUCKETS,
      charged / count,
    );
    wasm.hashKeys(count, this.job.tuning.hashMask);
    wasm.findHeads(this.table, kernel.address + HASH_REGION + HEADS, count, false, false);
    const remaining = wasm.combineRows(count, ...keep);
    const page = this.allocate(wasm.measurePage(remaining), charged);
    wasm.writePage(page, remaining, tables.arena.addRows(count, remaining));
    tables.widenAddresses(this.table, this.roomEnd);
    // `insertPage` treats the page's rows as earlier in the file than those already in the hash table, though they are
    // later. That order only breaks ties of --right-keep, and no row in the page ties with one in the hash table.
    if (Math.max(...shardKeys) < KEYS_PER_SHARD) wasm.insertPage(this.table, page, 0, SHARDS, ...keep);
    for (let shard = 0; shard < SHARDS; shard++) {
      shardKeys[shard] += newKeys[shard];
      loaded.shardKeys[shard] += newKeys[shard];
    }
    loaded.pages.push(page);
    loaded.rows += count;
    loaded.leftOut += count - remaining;
    this.seen += count;
    this.leftOut += count - remaining;
  }

  /**
   * Allocates a page of records. The arena is always charged for a full page, but a small page is put into an earlier
   * page's unused space, so that less memory is touched.
   */
  private allocate(bytes: number, charged: number): number {
    const fresh = this.tables.arena.allocate(charged);
    if (bytes > this.roomEnd - this.room) [this.room, this.roomEnd] = [fresh, fresh + charged];
    this.room += bytes;
    return this.room - bytes;
  }
}
