import { findByte, TAB } from '../../base/bytes.js';
import { NULL_KEY, Rows } from '../../base/rows.js';

/** Finds the two names in each row's key, which is `child TAB parent` with nothing for a null. */
export class EdgeNames {
  count = 0;
  /** Rows that are no edge, as they lack a child or a parent. */
  nullKeys = 0;
  /** NULL_KEY where the row has no child. */
  childStarts = new Int32Array(0);
  childEnds = new Int32Array(0);
  /** NULL_KEY where the row is no edge. With a child, it is then a root's. */
  parentStarts = new Int32Array(0);
  private rows = new Rows();

  find(rows: Rows): this {
    const { count, view, keyStarts, keyEnds } = rows;
    this.rows = rows;
    this.count = count;
    this.nullKeys = 0;
    if (this.childEnds.length < count) {
      this.childStarts = new Int32Array(2 * count);
      this.childEnds = new Int32Array(2 * count);
      this.parentStarts = new Int32Array(2 * count);
    }
    const { childStarts, childEnds, parentStarts } = this;
    for (let row = 0; row < count; row++) {
      const tab = findByte(TAB, view, keyStarts[row], keyEnds[row]);
      const isEdge = tab > keyStarts[row] && tab + 1 < keyEnds[row];
      childStarts[row] = tab > keyStarts[row] ? keyStarts[row] : NULL_KEY;
      childEnds[row] = tab;
      parentStarts[row] = isEdge ? tab + 1 : NULL_KEY;
      if (!isEdge) this.nullKeys++;
    }
    return this;
  }

  /** Where the row's own text has its tab. Mostly the text is the key. */
  tabOf(row: number): number {
    const { view, starts, ends, keyStarts } = this.rows;
    return keyStarts[row] === starts[row] ? this.childEnds[row] : findByte(TAB, view, starts[row], ends[row]);
  }
}
