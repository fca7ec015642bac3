// Pairs the rows of one key in an as-of join under --one-to-one, in linear time once both tables' rows are sorted by
// value.
//
// The rule is to make the closest pair first (`rules/one-to-one.ts`), but listing all pairs would take quadratic time.
// Two facts make that unnecessary:
//
// - The closest pair that is left always joins two neighbouring values, since a row that lay between them would be
//   closer to one of the two. So each distinct value is a *node* of a linked list, with a queue of its unpaired rows
//   from each table, and the only *candidate* between a node and the next is made of the rows at the head of their
//   queues.
// - A candidate that comes before the candidates on both sides of it is the best that either of its rows can get, so it
//   can be made at once, whatever happens elsewhere.
//
// So a walk goes up the list, and keeps a stack of candidates of which each is better than the one before. When the
// next is no better, the top of the stack is made. That changes only the candidates next to it, which the walk looks at
// again.
import { BATCH_ROWS } from '../../base/rows.js';
import { type Candidates, isMadeBefore } from '../../rules/one-to-one.js';
import type { AsOf } from '../../rules/ordered/condition.js';
import type { Tally } from '../../rules/tally.js';
import type { OrderedBuildSide } from '../ordered/build-side.js';
import { ordinalAt } from '../ordered/entries.js';
import { Gaps } from '../ordered/gaps.js';
import type { OrderedJob } from '../ordered/ordering.js';
import type { LeftValues } from './left-values.js';
import { AFTER, BEFORE, LEFT_END, LEFT_NEXT, listNodes, NODE_WORDS, RIGHT_END, RIGHT_NEXT } from './nodes.js';

// A candidate pair of rows joins two neighbouring nodes in the sorted list of values. It is encoded as the lower node's
// index plus one of these flags, which says whether the right or the left row lies in that node.
const RIGHT_IS_LOWER = 0;
const LEFT_IS_LOWER = 1;
const NONE = -1;

const nodeOf = (candidate: number): number => candidate & ~1;

export class ClosestPairs implements Candidates {
  private readonly gaps: Gaps;
  private readonly looksBack: boolean;
  private readonly looksForward: boolean;
  private readonly isStrict: boolean;
  private readonly hasDistances: boolean;
  /** The distances of the latest pairs, which go into the tally a batch at a time. */
  private readonly distances = new Float64Array(BATCH_ROWS);
  private measured = 0;

  /**
   * Creates the object that pairs each key's rows. `nodes` is its scratch memory, which must be as large as
   * `nodeBytesFor` says for the key with the most rows.
   */
  constructor(
    { ordering: { condition, scale } }: OrderedJob,
    private readonly left: LeftValues,
    private readonly right: OrderedBuildSide,
    private readonly nodes: Int32Array,
    private readonly tally: Tally,
  ) {
    const { direction, strict } = condition as AsOf;
    this.gaps = new Gaps(condition as AsOf, left, right);
    this.looksBack = direction !== 'forward';
    this.looksForward = direction !== 'backward';
    this.isStrict = strict;
    this.hasDistances = scale.kind !== 'text';
  }

  /**
   * Pairs the left and the right rows of one key, which is given by its group number in the build side. It also counts
   * why left rows stay unmatched.
   */
  pair(group: number): void {
    const { nodes } = this;
    const end = listNodes(this.left, this.right, group, nodes);
    if (!this.isStrict) for (let node = NODE_WORDS; node < end; node += NODE_WORDS) this.pairEqualValues(node);
    this.walk(end);
    this.countUnmatched(end);
  }

  /** Adds the last distances to the tally. Call it after the last group. */
  flush(): void {
    this.tally.distances.addAll(this.distances, this.measured);
    this.measured = 0;
  }

  compareDistances(a: number, b: number): number {
    return this.gaps.compare(this.leftOf(a), this.rightOf(a), this.leftOf(b), this.rightOf(b));
  }

  leftRow(candidate: number): number {
    return this.left.rows[this.leftOf(candidate)];
  }

  rightRow(candidate: number): number {
    return ordinalAt(this.right.view, this.right.entries[this.rightOf(candidate)]);
  }

  private pairEqualValues(node: number): void {
    while (this.hasLeft(node) && this.hasRight(node)) this.make(node, node);
  }

  /**
   * Walks the linked list of a key's distinct values, and makes the pairs between different values as the top of this
   * file describes. `end` is the empty node that closes the list.
   */
  private walk(end: number): void {
    const { nodes } = this;
    // Two stacks share the room after the nodes of the linked list of values. The candidate pairs grow up from its
    // start, and the nodes that have to be looked at again grow down from its end. No node is in both.
    const [bottom, limit] = [end + NODE_WORDS, end + NODE_WORDS + end / NODE_WORDS];
    let [top, again, unseen] = [bottom, limit, NODE_WORDS];
    // Only the direction `nearest` compares candidates. In a join that looks only backward or only forward, every
    // candidate is already the best for both its rows, and its values may be text, which has no distances.
    const isNearest = this.looksBack && this.looksForward;
    for (;;) {
      const node = again < limit ? nodes[again] : unseen;
      if (node !== end) {
        const candidate = this.candidateAfter(node);
        if (candidate === NONE || top === bottom || (isNearest && isMadeBefore(this, candidate, nodes[top - 1]))) {
          if (again < limit) again++;
          else unseen += NODE_WORDS;
          if (candidate !== NONE) nodes[top++] = candidate;
          continue;
        }
      } else if (top === bottom) return;

      const best = nodes[--top];
      const lower = nodeOf(best);
      const before = nodes[lower + BEFORE];
      if (best & LEFT_IS_LOWER) this.make(lower, nodes[lower + AFTER]);
      else this.make(nodes[lower + AFTER], lower);
      if (top > bottom && nodeOf(nodes[top - 1]) === before) top--;
      nodes[--again] = lower;
      if (before !== 0) nodes[--again] = before;
    }
  }

  /** Returns the best pair of rows between one value in the sorted list and the next, or NONE. */
  private candidateAfter(node: number): number {
    const next = this.nodes[node + AFTER];
    const back = this.looksBack && this.hasRight(node) && this.hasLeft(next) ? node + RIGHT_IS_LOWER : NONE;
    const forward = this.looksForward && this.hasLeft(node) && this.hasRight(next) ? node + LEFT_IS_LOWER : NONE;
    const best = back === NONE || (forward !== NONE && isMadeBefore(this, forward, back)) ? forward : back;
    return best !== NONE && this.gaps.isWithin(this.leftOf(best), this.rightOf(best)) ? best : NONE;
  }

  /**
   * Pairs the first unpaired left row of `leftNode` with the first unpaired right row of `rightNode`. The two may be
   * the same node.
   */
  private make(leftNode: number, rightNode: number): void {
    const { nodes } = this;
    const left = nodes[leftNode + LEFT_NEXT]++;
    const right = nodes[rightNode + RIGHT_NEXT]++;
    this.left.partners[this.left.rows[left]] = right;
    this.unlinkIfEmpty(leftNode);
    if (rightNode !== leftNode) this.unlinkIfEmpty(rightNode);
    if (!this.hasDistances) return;
    this.distances[this.measured++] = this.gaps.distance(left, right);
    if (this.measured === BATCH_ROWS) this.flush();
  }

  private unlinkIfEmpty(node: number): void {
    if (this.hasLeft(node) || this.hasRight(node)) return;
    const { nodes } = this;
    nodes[nodes[node + BEFORE] + AFTER] = nodes[node + AFTER];
    nodes[nodes[node + AFTER] + BEFORE] = nodes[node + BEFORE];
  }

  /**
   * Counts the unmatched left rows of a key by the reason. A row counts under `partnersTaken` if it would have had a
   * partner without --one-to-one.
   */
  private countUnmatched(end: number): void {
    const { nodes, gaps, isStrict } = this;
    const counts = this.tally.counts.ordered;
    for (let node = NODE_WORDS; node < end; node += NODE_WORDS) {
      const left = nodes[node + LEFT_NEXT];
      const rows = nodes[node + LEFT_END] - left;
      if (rows === 0) continue;
      const firstEqual = nodes[node - NODE_WORDS + RIGHT_END];
      const firstAbove = nodes[node + RIGHT_END];
      const earlier = (isStrict ? firstEqual : firstAbove) - 1;
      const later = isStrict ? firstAbove : firstEqual;
      const hasEarlier = this.looksBack && earlier >= nodes[RIGHT_END];
      const hasLater = this.looksForward && later < nodes[end + RIGHT_END];
      if ((hasEarlier && gaps.isWithin(left, earlier)) || (hasLater && gaps.isWithin(left, later))) {
        counts.partnersTaken += rows;
      } else if (hasEarlier || hasLater) counts.beyondWithin += rows;
      else counts.noCandidate += rows;
    }
  }

  private hasLeft(node: number): boolean {
    return this.nodes[node + LEFT_NEXT] < this.nodes[node + LEFT_END];
  }

  private hasRight(node: number): boolean {
    return this.nodes[node + RIGHT_NEXT] < this.nodes[node + RIGHT_END];
  }

  /** Returns the position, among the sorted left values, of the left row of a candidate pair. */
  private leftOf(candidate: number): number {
    const { nodes } = this;
    return nodes[(candidate & LEFT_IS_LOWER ? nodeOf(candidate) : nodes[candidate + AFTER]) + LEFT_NEXT];
  }

  private rightOf(candidate: number): number {
    const { nodes } = this;
    return nodes[(candidate & LEFT_IS_LOWER ? nodes[nodeOf(candidate) + AFTER] : candidate) + RIGHT_NEXT];
  }
}
