import { BY_CHILD, ENTRY_KEY, SIDE, SPELLED } from '../../kernel/edges.js';
import { textEnd } from './texts.js';

/**
 * A reusable reader that finds the keys and the names as written within an edge's entry. kernel/edges.ts has the
 * layout.
 */
export class Entry {
  start = 0;
  side = 0;
  childKey = 0;
  parentKey = 0;
  keyEnd = 0;
  /** The addresses of the child's and the parent's names, as the row spells them. */
  child = 0;
  parent = 0;
  end = 0;

  constructor(readonly view: DataView) {}

  /** The address of the name by whose hash this copy of the edge was partitioned: the child's key or the parent's. */
  get name(): number {
    return this.side === BY_CHILD ? this.childKey : this.parentKey;
  }

  get isRoot(): boolean {
    return this.view.getUint8(this.parentKey) === 0;
  }

  read(start: number): this {
    const { view } = this;
    this.start = start;
    this.side = view.getUint8(start) & SIDE;
    this.childKey = start + ENTRY_KEY;
    this.parentKey = textEnd(view, this.childKey);
    this.keyEnd = textEnd(view, this.parentKey);
    this.child = view.getUint8(start) & SPELLED ? this.keyEnd : this.childKey;
    this.parent = textEnd(view, this.child);
    this.end = textEnd(view, this.parent);
    return this;
  }
}
