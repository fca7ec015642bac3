// A round of a self-join sends each route (a path from a name to an ancestor) to the keys at its two ends. An edge is a
// route of one step, and a root's row is a route of none.

import { ByteBuffer } from '../../base/byte-buffer.js';
import { findByte, TAB } from '../../base/bytes.js';
import { Rows } from '../../base/rows.js';
import { BY_CHILD, BY_PARENT } from '../../kernel/edges.js';
import type { Round } from '../../rules/rounds.js';
import type { Tally } from '../../rules/tally.js';

/**
 * A path from a name up to an ancestor is sent to the names at its ends. The copy that is keyed by the ancestor is
 * tagged C, as it comes from a child, and the copy that is keyed by the lower name is tagged P, as it leads to a
 * parent.
 */
export const ROUTE_TAGS = ['C', 'P'];
/** The bytes at the start of a path's row that hold its one-letter tag and the tab after it. */
export const ROUTE_TAG_BYTES = 2;

export const sideOfRoute = (view: DataView, start: number): number =>
  view.getUint8(start) === ROUTE_TAGS[BY_CHILD].charCodeAt(0) ? BY_CHILD : BY_PARENT;

/**
 * Turns a batch of paths into the rows that are sent. Each is `tag, other key, steps, child, ancestor`, with tabs
 * between, so that the repeats of a path lie together once a key's rows are sorted.
 */
export class RouteRows {
  private readonly out = new ByteBuffer();
  private readonly sent = new Rows();

  constructor(
    private readonly round: Round,
    private readonly tally: Tally,
    /**
     * Whether the job has --multiply. The third cell of a path's row is then its quantity, and its number of steps is
     * the third part of its key.
     */
    private readonly hasQuantities = false,
  ) {}

  /**
   * Returns the rows to send for a batch of paths, valid until the next call. Each path's key must be its child, a tab
   * and its ancestor, with nothing for a null.
   */
  of(rows: Rows): Rows {
    const { count, view, starts, ends, keyStarts, keyEnds } = rows;
    const { number, extend, by, keep } = this.round;
    const { hasQuantities } = this;
    let edges = 0;
    this.out.length = 0;
    this.sent.clear();
    for (let row = 0; row < count; row++) {
      const tab = findByte(TAB, view, keyStarts[row], keyEnds[row]);
      if (tab === keyStarts[row]) continue;
      const isEdge = tab + 1 < keyEnds[row];
      const keyEnd = findByte(TAB, view, Math.min(tab + 1, keyEnds[row]), keyEnds[row]);
      const cellsEnd = hasQuantities
        ? ends[row]
        : findByte(TAB, view, findByte(TAB, view, starts[row], ends[row]) + 1, ends[row]);
      const stepsEnd = hasQuantities ? keyEnds[row] : ends[row];
      let steps = number === 1 && isEdge ? 1 : 0;
      for (let at = (hasQuantities ? keyEnd : cellsEnd) + 1; at < stepsEnd; at++)
        steps = 10 * steps + view.getUint8(at) - 0x30;
      // The first round sends every edge to both its child and its parent, because the report counts the matches of
      // both.
      if (number === 1 ? isEdge : extend.includes(steps)) this.send(BY_PARENT, rows, row, tab, keyEnd, steps, cellsEnd);
      if (number === 1 || keep === 'all' || steps === by || steps === keep)
        this.send(BY_CHILD, rows, row, tab, keyEnd, steps, cellsEnd);
      edges += Number(isEdge);
    }
    if (number === 1) this.tally.read(0, { count, nullKeys: count - edges });
    this.sent.view = this.out.view;
    return this.sent;
  }

  private send(
    side: number,
    rows: Rows,
    row: number,
    tab: number,
    keyEnd: number,
    steps: number,
    cellsEnd: number,
  ): void {
    const { out } = this;
    const { view, starts, keyStarts } = rows;
    const key = out.length;
    if (side === BY_PARENT) out.append(view, tab + 1, keyEnd);
    else out.append(view, keyStarts[row], tab);
    const start = out.length;
    out.appendText(ROUTE_TAGS[side]);
    out.appendByte(TAB);
    if (side === BY_PARENT) out.appendClosed(view, keyStarts[row], tab, TAB);
    else out.appendClosed(view, Math.min(tab + 1, keyEnd), keyEnd, TAB);
    out.appendNumber(steps, TAB);
    out.append(view, starts[row], cellsEnd);
    this.sent.add(start, out.length, key, start);
  }
}
