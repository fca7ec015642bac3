import { textAt } from '../../base/bytes.js';
import { NULL_KEY, Rows } from '../../base/rows.js';
import type { ByteText } from '../../base/text.js';
import { Partitioner } from '../../operators/hash/partitioner.js';
import type { JoinJob } from '../../operators/job.js';
import { Outputs } from '../../operators/outputs.js';
import { KeyJoiner } from '../../operators/sorted/key-joiner.js';
import type { Tally } from '../../rules/tally.js';
import { batchReader } from './block-batches.js';
import { blocksIn, type EntryBlock } from './block-format.js';
import type { BlockSpool } from './block-spool.js';
import { type Dealt, FAN_OUT, Overflow } from './overflow.js';

/** For the rows of a join. */
export class RowOverflow extends Overflow {
  private readonly batchesOf = batchReader();
  private readonly rest = new Rows();

  constructor(job: JoinJob, probe: number, tally: Tally) {
    super(job.tuning, job.tables.length, (bags) => new KeyJoiner(job, bags, new Outputs(job), tally, probe));
  }

  firstKey(spool: BlockSpool): ByteText | null {
    const [{ view, keyStarts, keyEnds }] = this.batchesOf(spool);
    return keyStarts[0] === NULL_KEY ? null : textAt(view, keyStarts[0], keyEnds[0]);
  }

  protected *deal(blocks: Iterable<EntryBlock>, seed: number, table: number): Dealt {
    const partitioner = new Partitioner(FAN_OUT, seed);
    for (const rows of this.batchesOf(blocks)) {
      partitioner.add(this.withoutKey(table, rows));
      if (partitioner.size >= this.tuning.blockBytes) yield* blocksIn(partitioner);
    }
    yield* blocksIn(partitioner);
  }

  /** Puts the key's rows into the table's bag, and returns the others. */
  private withoutKey(table: number, { count, view, starts, ends, keyStarts, keyEnds }: Rows): Rows {
    const { isNull, rest } = this;
    const bag = this.bags[table];
    const needsRows = this.joiner.needsRows(table);
    rest.clear().view = view;
    for (let row = 0; row < count; row++) {
      const start = keyStarts[row];
      const hasKey = start === NULL_KEY ? isNull : this.isKey(view, start, keyEnds[row]);
      if (!hasKey) rest.add(starts[row], ends[row], start, keyEnds[row]);
      else if (needsRows) bag.add(view, starts[row], ends[row]);
      else bag.count++;
    }
    return rest;
  }
}
