import { find, TAB } from '../../base/bytes.js';
import { NULL_KEY, Rows } from '../../base/rows.js';

/** The side of the edges that are dealt by their parent. The other side is dealt by their child. */
export const BY_PARENT = 0;
export const BY_CHILD = 1;

/** Finds the two names in each edge's key, which is `child TAB parent`. */
export class EdgeNames {
  private rows = new Rows();
  private childEnds = new Int32Array(0);
  private parentStarts = new Int32Array(0);

  find(rows: Rows): void {
    const { count, keyView, keyStarts, keyEnds } = rows;
    this.rows = rows;
    if (this.childEnds.length < count) {
      this.childEnds = new Int32Array(2 * count);
      this.parentStarts = new Int32Array(2 * count);
    }
    const { childEnds, parentStarts } = this;
    for (let row = 0; row < count; row++) {
      const isNull = keyStarts[row] === NULL_KEY;
      childEnds[row] = isNull ? 0 : find(TAB, keyView, keyStarts[row], keyEnds[row]);
      parentStarts[row] = isNull ? NULL_KEY : childEnds[row] + 1;
    }
  }

  /** The ranges of the name that a side is dealt and joined by. */
  middle(side: number): [starts: Int32Array, ends: Int32Array] {
    return side === BY_PARENT ? [this.parentStarts, this.rows.keyEnds] : [this.rows.keyStarts, this.childEnds];
  }

  /** Where the row's own text has its tab. Mostly the text is the key. */
  tabOf(row: number): number {
    const { view, starts, ends, keyStarts } = this.rows;
    return keyStarts[row] === starts[row] ? this.childEnds[row] : find(TAB, view, starts[row], ends[row]);
  }
}
