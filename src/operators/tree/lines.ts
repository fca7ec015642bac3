// The lines that one round of --tree writes for the next. Each has a key, a field separator, a tag, and then numbers
// and texts in the encoding of aggregate/state-codec.ts.
import type { ByteBuffer } from '../../base/byte-buffer.js';
import { LF, textAt } from '../../base/bytes.js';
import { FIELD_SEPARATOR } from '../../base/escapes.js';
import type { Counts } from '../../rules/counts.js';
import { appendBytes, appendWhole, StateReader } from '../aggregate/state-codec.js';
import type { TreeJob } from '../job.js';
import { longPathError, mostPathBytes } from './faults.js';
import { endOf, isRoot, labelOf, NAME, PARENT, startOf, topOf } from './nodes.js';
import { hasPaths, PATH_SEPARATOR, type TreeRound } from './tree.js';

const tagOf = (letter: string): number => letter.charCodeAt(0);

/** Tags a line that holds the chain of ancestors found so far for the name that is the line's key. */
export const ROUTE = tagOf('R');
/**
 * Tags a line that sends a name and its route to the ancestor at which the route ends, which is the line's key. The
 * next round extends the route by that ancestor's own.
 */
export const REQUEST = tagOf('Q');
/**
 * Tags a line that adds a count of names, and the partial aggregate of their aggregates, to the totals of the line's
 * key.
 */
export const TOTAL = tagOf('T');
/** Tags a line that keeps a name and its link to its parent until --sorted has ranked its siblings. */
export const NODE = tagOf('N');
/**
 * Tags a line that describes a child of the line's key: its sort key among its siblings, the size of its subtree, and
 * the contents of its NODE line.
 */
export const CHILD = tagOf('C');

export function openLine(out: ByteBuffer, view: DataView, key: number, keyEnd: number, tag: number): void {
  out.appendClosed(view, key, keyEnd, FIELD_SEPARATOR);
  out.appendByte(tag);
}

/**
 * A stretch of the chain from a name up to its root, as far as pointer jumping has found it. One object is reused for
 * many such routes, to avoid garbage.
 */
export class Route {
  view: DataView = new DataView(new ArrayBuffer(0));
  /** The byte range in `view` of the name at the bottom of this chain of ancestors. */
  name = 0;
  nameEnd = 0;
  /**
   * Whether this chain of ancestors has reached the root, and includes it. `top` is then the root's spelling, and
   * otherwise the key of the next ancestor above the chain.
   */
  isWhole = false;
  top = 0;
  topEnd = 0;
  steps = 0;
  /**
   * Under --sorted, the sum of the ranks that the names in this chain of ancestors have among their siblings. See
   * `ranking-rounds.ts`.
   */
  rank = 0;
  pathBytes = 0;
  path = 0;
  pathEnd = 0;
  private readonly reader = new StateReader();

  /**
   * Decodes a chain of ancestors from the bytes after a line's tag. With `hasName`, the name at the bottom of the chain
   * is read first.
   */
  read(view: DataView, at: number, hasName = false): this {
    const { reader } = this;
    this.view = reader.view = view;
    reader.at = at;
    if (hasName) {
      this.name = reader.bytes();
      this.nameEnd = reader.at;
    }
    this.isWhole = reader.whole() === 1;
    this.steps = reader.whole();
    this.rank = reader.whole();
    this.pathBytes = reader.whole();
    this.top = reader.bytes();
    this.topEnd = reader.at;
    this.path = reader.bytes();
    this.pathEnd = reader.at;
    return this;
  }

  /** Sets this object to the shortest chain towards the root, which consists of only the given tree node. */
  ofNode(view: DataView, node: number): this {
    const label = labelOf(view, node);
    this.view = view;
    this.name = startOf(view, node, NAME);
    this.nameEnd = endOf(view, node, NAME);
    this.isWhole = isRoot(view, node);
    const top = this.isWhole ? topOf(view, node) : PARENT;
    this.top = startOf(view, node, top);
    this.topEnd = endOf(view, node, top);
    this.steps = this.isWhole ? 0 : 1;
    this.rank = 0;
    this.path = startOf(view, node, label);
    this.pathEnd = endOf(view, node, label);
    this.pathBytes = this.pathEnd - this.path;
    return this;
  }

  /**
   * Encodes this chain of ancestors into `out`: first the name at its bottom, and then the chain with the text of its
   * path.
   */
  append(out: ByteBuffer): void {
    appendBytes(out, this.view, this.name, this.nameEnd);
    appendRoute(out, this, undefined, true);
  }
}

/** Encodes into `out` the chain of ancestors that `lower` makes when `upper` is joined to its top, or `lower` alone. */
function appendRoute(out: ByteBuffer, lower: Route, upper: Route | undefined, hasPath: boolean): void {
  const last = upper ?? lower;
  const pathBytes = lower.pathBytes + (upper ? upper.pathBytes + 1 : 0);
  appendWhole(out, Number(last.isWhole));
  appendWhole(out, lower.steps + (upper?.steps ?? 0));
  appendWhole(out, lower.rank + (upper?.rank ?? 0));
  appendWhole(out, pathBytes);
  appendBytes(out, last.view, last.top, last.topEnd);
  appendWhole(out, hasPath ? pathBytes : 0);
  if (!hasPath) return;
  if (upper) out.appendClosed(upper.view, upper.path, upper.pathEnd, PATH_SEPARATOR);
  out.append(lower.view, lower.path, lower.pathEnd);
}

export class RouteWriter {
  private readonly mostBytes: number;

  constructor(
    private readonly job: TreeJob,
    private readonly round: TreeRound,
    private readonly out: ByteBuffer,
    private readonly counts: Counts,
  ) {
    this.mostBytes = hasPaths(job.tree) ? mostPathBytes(job) : Infinity;
  }

  /**
   * Writes a name's chain of ancestors, as far as it is known, for the next round. Unless the chain has reached the
   * root, also sends it to the ancestor at its top, to be extended.
   */
  write(lower: Route, upper?: Route): void {
    const { out } = this;
    const { view, name, nameEnd } = lower;
    const last = upper ?? lower;
    const hasPath = this.round.buildsPaths === true;
    if (last.isWhole && lower.pathBytes + (upper ? upper.pathBytes + 1 : 0) > this.mostBytes)
      throw longPathError(textAt(view, name, nameEnd), lower.steps + (upper?.steps ?? 0), this.job);
    openLine(out, view, name, nameEnd, ROUTE);
    appendRoute(out, lower, upper, hasPath);
    out.appendByte(LF);
    if (last.isWhole) return;
    openLine(out, last.view, last.top, last.topEnd, REQUEST);
    appendBytes(out, view, name, nameEnd);
    appendRoute(out, lower, upper, hasPath);
    out.appendByte(LF);
    this.counts.extended++;
  }
}
