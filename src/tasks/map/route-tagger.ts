import { ByteBuffer } from '../../base/byte-buffer.js';
import { findByte, LF, TAB } from '../../base/bytes.js';
import { NULL_KEY, type Rows } from '../../base/rows.js';
import { BY_CHILD, BY_PARENT } from '../../kernel/edges.js';
import { EdgeNames } from '../../operators/graph/edge-names.js';
import { type Chunk, RESULT } from '../../operators/outputs.js';
import type { Round } from '../../rules/rounds.js';
import type { Tally } from '../../rules/tally.js';
import { appendKey, ROUTE_TAGS } from '../wire.js';

/**
 * Sends each route of a self-join to the keys at its ends, as `other key, steps, child, ancestor`: sorted, the repeats
 * of a route then lie together. An edge is a route of one step, and a root's row one of none.
 */
export class RouteTagger {
  private readonly out = new ByteBuffer();
  private readonly names = new EdgeNames();

  constructor(
    private readonly round: Round,
    private readonly tally: Tally,
  ) {}

  emit(_table: number, rows: Rows): Chunk[] {
    const names = this.names.find(rows);
    if (this.round.number === 1) this.tally.read(0, names);
    for (let row = 0; row < rows.count; row++) if (names.childStarts[row] !== NULL_KEY) this.tagRoute(rows, row);
    return [];
  }

  *flush(): Generator<Chunk> {
    if (this.out.length > 0) yield { channel: RESULT, bytes: this.out.take() };
  }

  private tagRoute(rows: Rows, row: number): void {
    const { view, ends } = rows;
    const { number, extend, by, keep } = this.round;
    const isRoot = this.names.parentStarts[row] === NULL_KEY;
    const namesEnd = findByte(TAB, view, this.names.tabOf(row) + 1, ends[row]);
    let steps = number === 1 && !isRoot ? 1 : 0;
    for (let at = namesEnd + 1; at < ends[row]; at++) steps = 10 * steps + view.getUint8(at) - 0x30;
    // The first round sends every edge both ways, for the report's counts.
    if (number === 1 ? !isRoot : extend.includes(steps)) this.send(BY_PARENT, rows, row, steps, namesEnd);
    if (number === 1 || keep === 'all' || steps === by || steps === keep)
      this.send(BY_CHILD, rows, row, steps, namesEnd);
  }

  private send(
    side: number,
    { view, starts, keyStarts, keyEnds }: Rows,
    row: number,
    steps: number,
    namesEnd: number,
  ): void {
    const { out } = this;
    const tab = this.names.childEnds[row];
    if (side === BY_PARENT) appendKey(out, view, tab + 1, keyEnds[row]);
    else appendKey(out, view, keyStarts[row], tab);
    out.appendText(ROUTE_TAGS[side]);
    out.appendByte(TAB);
    if (side === BY_PARENT) out.appendClosed(view, keyStarts[row], tab, TAB);
    else out.appendClosed(view, tab + 1, keyEnds[row], TAB);
    out.appendNumber(steps, TAB);
    out.appendClosed(view, starts[row], namesEnd, LF);
  }
}
