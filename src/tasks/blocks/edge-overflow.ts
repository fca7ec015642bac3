import { ByteBuffer } from '../../base/byte-buffer.js';
import { hashBytes, sameBytes, TAB, viewOf } from '../../base/bytes.js';
import { FIRST_OVERFLOW_SEED } from '../../base/seeds.js';
import { BY_CHILD } from '../../kernel/edges.js';
import { Entry } from '../../operators/graph/entry.js';
import { textEnd, textStart } from '../../operators/graph/texts.js';
import type { SelfJoinJob } from '../../operators/job.js';
import { type Chunk, Outputs } from '../../operators/outputs.js';
import { NO_SHARE } from '../../operators/sorted/key-reducer.js';
import { RouteJoiner } from '../../operators/sorted/route-joiner.js';
import { RowBag } from '../../operators/sorted/row-bag.js';
import { roundOf } from '../../rules/rounds.js';
import type { Tally } from '../../rules/tally.js';
import { heartbeat } from '../task.js';
import { BlockSpool } from './block-spool.js';

const FAN_OUT = 16;

/** A smaller partition, and the entries that wait to be its next block. */
interface Part {
  spool: BlockSpool;
  held: ByteBuffer;
  rows: number;
}

/**
 * Deals with a partition of edges that is too large to hold. One name's edges are joined as the line shuffle would join
 * them, in pages on disk, and the rest go into smaller partitions. So each split gains something, whatever the hash does.
 */
export class EdgeOverflow {
  private readonly bags: RowBag[];
  private readonly joiner: RouteJoiner;
  private readonly key = new ByteBuffer();
  private readonly line = new ByteBuffer();

  constructor(
    private readonly job: SelfJoinJob,
    tally: Tally,
  ) {
    this.bags = [0, 1].map(() => new RowBag(job.tuning.spillBytes, heartbeat));
    this.joiner = new RouteJoiner(job, roundOf(job.ancestry, 1), this.bags, new Outputs(job), tally);
  }

  /** Empties the spool, and returns the smaller partitions. If one name fills most of it, its first entry likely has it. */
  *split(spool: BlockSpool, depth: number): Generator<Chunk, BlockSpool[]> {
    const parts = Array.from({ length: FAN_OUT }, () => ({
      spool: new BlockSpool(0),
      held: new ByteBuffer(),
      rows: 0,
    }));
    this.key.length = 0;
    for (const { bytes } of spool) {
      const entry = new Entry(viewOf(bytes));
      for (let at = 0; at < bytes.length; at = entry.end) this.deal(entry.read(at), parts, FIRST_OVERFLOW_SEED + depth);
      heartbeat('splitting a large partition');
    }
    spool.clear();
    for (const part of parts) spill(part);
    yield* this.joiner.reduce({ bytes: this.key, isNull: false, share: NO_SHARE });
    yield* this.joiner.finish();
    for (const bag of this.bags) bag.clear();
    return parts.map((part) => part.spool).filter(({ rows }) => rows > 0);
  }

  private deal(entry: Entry, parts: Part[], seed: number): void {
    const { key } = this;
    const { view } = entry;
    const own = entry.side === BY_CHILD ? entry.childKey : entry.parentKey;
    const start = textStart(view, own);
    const end = textEnd(view, own);
    // No name is empty.
    if (key.length === 0) key.append(view, start, end);
    if (end - start === key.length && sameBytes(key.view, 0, view, start, key.length)) {
      this.addToBag(entry);
      return;
    }
    const part = parts[(hashBytes(view, start, end, seed) >>> 2) % FAN_OUT];
    part.held.append(view, entry.start, entry.end);
    part.rows++;
    if (part.held.length >= this.job.tuning.windowBytes) spill(part);
  }

  /** As `RouteTagger` writes it, after the tag. */
  private addToBag({ view, side, childKey, parentKey, child, parent, isRoot }: Entry): void {
    const { line } = this;
    const append = (text: number): void => line.appendClosed(view, textStart(view, text), textEnd(view, text), TAB);
    line.length = 0;
    append(side === BY_CHILD ? parentKey : childKey);
    line.appendNumber(isRoot ? 0 : 1, TAB);
    append(child);
    append(parent);
    this.bags[side].add(line.view, 0, line.length - 1);
  }
}

function spill(part: Part): void {
  if (part.rows > 0) part.spool.add({ bytes: part.held.take(), rows: part.rows });
  part.rows = 0;
}
