import { ByteBuffer } from '../../base/byte-buffer.js';
import { find, LF, TAB } from '../../base/bytes.js';
import { NULL_KEY, type Rows } from '../../base/rows.js';
import { type Chunk, RESULT } from '../../operators/outputs.js';
import type { Round } from '../../rules/rounds.js';
import type { Tally } from '../../rules/tally.js';
import { appendKey, ROUTE_TAGS } from '../wire.js';

/**
 * Sends each route of a self-join to the keys at its ends, as `other key, steps, child, ancestor`: sorted, the repeats
 * of a route then lie together. An edge is a route of one step.
 */
export class RouteTagger {
  private readonly out = new ByteBuffer();

  constructor(
    private readonly round: Round,
    private readonly tally: Tally,
  ) {}

  *emit(_table: number, rows: Rows): Generator<Chunk> {
    if (this.round.number === 1) this.tally.read(0, rows);
    for (let row = 0; row < rows.count; row++) if (rows.keyStarts[row] !== NULL_KEY) this.tagRoute(rows, row);
    if (this.out.length > 0) yield { channel: RESULT, bytes: this.out.take() };
  }

  private tagRoute({ view, starts, ends, keyView, keyStarts, keyEnds }: Rows, row: number): void {
    const { out } = this;
    const { number, extend, by, keep } = this.round;
    const namesEnd = find(TAB, view, find(TAB, view, starts[row], ends[row]) + 1, ends[row]);
    let steps = number === 1 ? 1 : 0;
    for (let at = namesEnd + 1; at < ends[row]; at++) steps = 10 * steps + view.getUint8(at) - 0x30;

    const send = (side: number, keyStart: number, keyEnd: number, otherStart: number, otherEnd: number): void => {
      appendKey(out, keyView, keyStart, keyEnd);
      out.appendText(`${ROUTE_TAGS[side]}\t`);
      out.append(keyView, otherStart, otherEnd);
      out.appendText(`\t${steps}\t`);
      out.appendClosed(view, starts[row], namesEnd, LF);
    };
    const tab = find(TAB, keyView, keyStarts[row], keyEnds[row]);
    // The first round sends every edge both ways, for the report's counts.
    if (number === 1 || extend.includes(steps)) send(0, tab + 1, keyEnds[row], keyStarts[row], tab);
    if (keep === 'all' || steps === by || steps === keep) send(1, keyStarts[row], tab, tab + 1, keyEnds[row]);
  }
}
