import { ByteBuffer } from '../../base/byte-buffer.js';
import { hashBytes, TAB, textAt, viewOf } from '../../base/bytes.js';
import type { ByteText } from '../../base/text.js';
import { BY_CHILD } from '../../kernel/edges.js';
import { Entry } from '../../operators/graph/entry.js';
import { textEnd, textStart } from '../../operators/graph/texts.js';
import type { SelfJoinJob } from '../../operators/job.js';
import { Outputs } from '../../operators/outputs.js';
import { RouteJoiner } from '../../operators/sorted/route-joiner.js';
import { roundOf } from '../../rules/rounds.js';
import type { Tally } from '../../rules/tally.js';
import type { EntryBlock } from './block-format.js';
import type { BlockSpool } from './block-spool.js';
import { type Dealt, FAN_OUT, Overflow } from './overflow.js';

const keyOf = ({ side, childKey, parentKey }: Entry): number => (side === BY_CHILD ? childKey : parentKey);

/** For the edges of a self-join, which are one table and have a bag for each side. */
export class EdgeOverflow extends Overflow {
  private readonly line = new ByteBuffer();

  constructor(job: SelfJoinJob, tally: Tally) {
    super(job.tuning, 2, (bags) => new RouteJoiner(job, roundOf(job.ancestry, 1), bags, new Outputs(job), tally));
  }

  firstKey([{ bytes }]: BlockSpool): ByteText {
    const view = viewOf(bytes);
    const key = keyOf(new Entry(view).read(0));
    return textAt(view, textStart(view, key), textEnd(view, key));
  }

  protected *deal(blocks: Iterable<EntryBlock>, seed: number): Dealt {
    const held = Array.from({ length: FAN_OUT }, () => new ByteBuffer());
    const rows = new Uint32Array(FAN_OUT);
    function* take(part: number): Dealt {
      if (rows[part] > 0) yield [part, { bytes: held[part].take(), rows: rows[part] }];
      rows[part] = 0;
    }
    for (const { bytes } of blocks) {
      const view = viewOf(bytes);
      const entry = new Entry(view);
      for (let at = 0; at < bytes.length; at = entry.end) {
        const key = keyOf(entry.read(at));
        const start = textStart(view, key);
        const end = textEnd(view, key);
        if (this.isKey(view, start, end)) {
          this.addToBag(entry);
          continue;
        }
        const part = (hashBytes(view, start, end, seed) >>> 2) % FAN_OUT;
        held[part].append(view, entry.start, entry.end);
        rows[part]++;
        if (held[part].length >= this.tuning.windowBytes) yield* take(part);
      }
    }
    for (const part of held.keys()) yield* take(part);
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
