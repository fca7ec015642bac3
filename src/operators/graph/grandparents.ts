import { BY_CHILD, BY_PARENT, LINK_CHILD, LINK_PARENT, NAME_BYTES, NO_LINK } from '../../kernel/edges.js';
import type { Chunk } from '../outputs.js';
import type { EdgeLists } from './edge-lists.js';
import type { PairWriter } from './pair-writer.js';

/** Writes the paths through each name of a partition: each of its children with each of its parents. */
export class Grandparents {
  /**
   * The edges to a child and to a parent at which to resume, if the list of pairs filled up in the middle of a name.
   */
  private lower = NO_LINK;
  private upper = NO_LINK;

  constructor(
    private readonly lists: EdgeLists,
    private readonly pairs: PairWriter,
  ) {}

  *write(): Generator<Chunk> {
    for (let name = this.lists.names; name < this.lists.namesEnd; ) {
      name = this.listRoutes(name);
      yield* this.pairs.flush();
    }
    yield* this.pairs.finish();
  }

  /** Lists pairs of a child and a grandparent until the list is full, and returns the name to resume at. */
  private listRoutes(from: number): number {
    const { lists, pairs } = this;
    const { view, namesEnd } = lists;
    let { lower, upper } = this;
    this.lower = this.upper = NO_LINK;
    for (let name = from; name < namesEnd; name += NAME_BYTES) {
      const firstUpper = lists.firstLink(name, BY_CHILD);
      if (firstUpper === NO_LINK) continue;
      for (lower ||= lists.firstLink(name, BY_PARENT); lower !== NO_LINK; lower = lists.nextLink(lower)) {
        const child = view.getInt32(lower + LINK_CHILD, true);
        const via = view.getInt32(lower + LINK_PARENT, true);
        for (upper ||= firstUpper; upper !== NO_LINK; upper = lists.nextLink(upper)) {
          if (pairs.full) {
            this.lower = lower;
            this.upper = upper;
            return name;
          }
          pairs.add(child, view.getInt32(upper + LINK_PARENT, true), via);
        }
      }
    }
    return namesEnd;
  }
}
