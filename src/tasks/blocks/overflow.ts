import { ByteBuffer } from '../../base/byte-buffer.js';
import { sameBytes, textAt } from '../../base/bytes.js';
import { NULL_KEY, Rows } from '../../base/rows.js';
import { FIRST_OVERFLOW_SEED } from '../../base/seeds.js';
import type { ByteText } from '../../base/text.js';
import { Partitioner } from '../../operators/hash/partitioner.js';
import type { JoinJob } from '../../operators/job.js';
import { type Chunk, Outputs } from '../../operators/outputs.js';
import { KeyJoiner } from '../../operators/sorted/key-joiner.js';
import { NO_SHARE } from '../../operators/sorted/key-reducer.js';
import { RowBag } from '../../operators/sorted/row-bag.js';
import type { Tally } from '../../rules/tally.js';
import { heartbeat } from '../task.js';
import { batchReader } from './block-batches.js';
import { blocksIn, type EntryBlock } from './block-format.js';
import { BlockSpool } from './block-spool.js';

const FAN_OUT = 16;

/** One key, or null for all the rows that have none. */
export interface LoneKey {
  text: ByteText | null;
  share: number;
}

/**
 * Deals with a partition that is too large to hold. One key's rows are joined as the line shuffle would join them, in
 * pages on disk, and the rest go into smaller partitions. So each split gains something, even if no hash can part its rows.
 */
export class Overflow {
  private readonly bags: RowBag[];
  private readonly joiner: KeyJoiner;
  private readonly batchesOf = batchReader();
  private readonly key = new ByteBuffer();
  private readonly rest = new Rows();

  constructor(
    private readonly job: JoinJob,
    probe: number,
    tally: Tally,
  ) {
    this.bags = job.tables.map(() => new RowBag(job.tuning.spillBytes, heartbeat));
    this.joiner = new KeyJoiner(job, this.bags, new Outputs(job), tally, probe);
  }

  /** If one key fills most of a spool, its first row is likely to have it. */
  firstKey(spool: BlockSpool): LoneKey {
    const [{ view, keyStarts, keyEnds }] = this.batchesOf(spool);
    return { text: keyStarts[0] === NULL_KEY ? null : textAt(view, keyStarts[0], keyEnds[0]), share: NO_SHARE };
  }

  /** Joins the rows of `key`, and returns the smaller partitions, each with a spool for every table. */
  *split(sides: Iterable<EntryBlock>[], { text, share }: LoneKey, depth: number): Generator<Chunk, BlockSpool[][]> {
    const parts = Array.from({ length: FAN_OUT }, () => sides.map(() => new BlockSpool(0)));
    const partitioner = new Partitioner(FAN_OUT, FIRST_OVERFLOW_SEED + depth);
    const isNull = text === null;
    this.key.length = 0;
    this.key.appendText(text ?? '');
    for (const [table, blocks] of sides.entries()) {
      const spill = (): void => {
        for (const [part, block] of blocksIn(partitioner)) parts[part][table].add(block);
        heartbeat('splitting a large partition');
      };
      for (const rows of this.batchesOf(blocks)) {
        partitioner.add(this.withoutKey(table, rows, isNull));
        if (partitioner.size >= this.job.tuning.blockBytes) spill();
      }
      spill();
    }
    yield* this.joiner.reduce({ bytes: this.key, isNull, share });
    for (const bag of this.bags) bag.clear();
    return parts;
  }

  finish(): Iterable<Chunk> {
    return this.joiner.finish();
  }

  /** Puts the key's rows into the table's bag, and returns the others. */
  private withoutKey(table: number, { count, view, starts, ends, keyStarts, keyEnds }: Rows, isNull: boolean): Rows {
    const { key, rest } = this;
    const bag = this.bags[table];
    const needsRows = this.joiner.needsRows(table);
    rest.clear().view = view;
    for (let row = 0; row < count; row++) {
      const start = keyStarts[row];
      const hasKey =
        start === NULL_KEY
          ? isNull
          : !isNull && keyEnds[row] - start === key.length && sameBytes(key.view, 0, view, start, key.length);
      if (!hasKey) rest.add(starts[row], ends[row], start, keyEnds[row]);
      else if (needsRows) bag.add(view, starts[row], ends[row]);
      else bag.count++;
    }
    return rest;
  }
}
