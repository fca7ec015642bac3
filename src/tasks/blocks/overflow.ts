import { ByteBuffer } from '../../base/byte-buffer.js';
import { sameBytes } from '../../base/bytes.js';
import { FIRST_OVERFLOW_SEED } from '../../base/seeds.js';
import type { ByteText } from '../../base/text.js';
import type { Tuning } from '../../base/tuning.js';
import type { Chunk } from '../../operators/outputs.js';
import { type KeyReducer, NO_SHARE } from '../../operators/sorted/key-reducer.js';
import { RowBag } from '../../operators/sorted/row-bag.js';
import { heartbeat } from '../task.js';
import type { EntryBlock } from './block-format.js';
import { BlockSpool } from './block-spool.js';

export const FAN_OUT = 16;

/** Each block is valid until the next. */
export type Dealt = Generator<[partition: number, block: EntryBlock]>;

/**
 * Deals with a partition that is too large to hold. One key's rows are joined as the line shuffle would join them, in
 * pages on disk, and the rest go into smaller partitions. So each split gains something, even if no hash can part its rows.
 */
export abstract class Overflow {
  protected readonly bags: RowBag[];
  protected readonly joiner: KeyReducer;
  protected isNull = false;
  private readonly key = new ByteBuffer();

  constructor(
    protected readonly tuning: Tuning,
    bags: number,
    joinerOf: (bags: RowBag[]) => KeyReducer,
  ) {
    this.bags = Array.from({ length: bags }, () => new RowBag(tuning.spillBytes, heartbeat));
    this.joiner = joinerOf(this.bags);
  }

  /** If one key fills most of a spool, its first row is likely to have it. */
  abstract firstKey(spool: BlockSpool): ByteText | null;

  /** Puts the rows that have the key into the bags, and gives the others. */
  protected abstract deal(blocks: Iterable<EntryBlock>, seed: number, table: number): Dealt;

  /** Joins the rows of `key`, or those that have none, and returns the smaller partitions: a spool for every table. */
  *split(
    tables: Iterable<EntryBlock>[],
    key: ByteText | null,
    depth: number,
    share = NO_SHARE,
  ): Generator<Chunk, BlockSpool[][]> {
    const parts = Array.from({ length: FAN_OUT }, () => tables.map(() => new BlockSpool(0)));
    this.isNull = key === null;
    this.key.length = 0;
    this.key.appendText(key ?? '');
    for (const [table, blocks] of tables.entries()) {
      for (const [part, block] of this.deal(blocks, FIRST_OVERFLOW_SEED + depth, table)) {
        parts[part][table].add(block);
        heartbeat('splitting a large partition');
      }
    }
    yield* this.joiner.reduce({ bytes: this.key, isNull: this.isNull, share });
    for (const bag of this.bags) bag.clear();
    return parts.filter((part) => part.some(({ rows }) => rows > 0));
  }

  finish(): Iterable<Chunk> {
    return this.joiner.finish();
  }

  protected isKey(view: DataView, start: number, end: number): boolean {
    const { key } = this;
    return !this.isNull && end - start === key.length && sameBytes(key.view, 0, view, start, key.length);
  }
}
