// The parents that have no row, in a tree that is held in memory. Each gets a node, and is a root.
import { ByteBuffer } from '../../base/byte-buffer.js';
import { copyBytes } from '../../base/bytes.js';
import type { Tally } from '../../rules/tally.js';
import { KeyTable } from '../aggregate/key-table.js';
import type { Arena } from '../hash/arena.js';
import { OutOfRoom } from '../out-of-room.js';
import { ROOT } from './memory-nodes.js';
import { NO_NODE } from './name-index.js';
import { appendMissingParent, endOf, PARENT, spellsTopFirst, startOf } from './nodes.js';

/** Until the roots are known, a node's ROOT field links it to the next child of the same missing parent. */
const NEXT_CHILD = ROOT;

/**
 * The estimated bytes that `lastChildren` takes for each parent that has no row, including room for the list to grow.
 */
const LIST_BYTES = 24;

export class MissingParents {
  private readonly keys: KeyTable;
  private readonly lastChildren: number[] = [];

  constructor(
    private readonly arena: Arena,
    private readonly tally: Tally,
  ) {
    this.keys = new KeyTable(tally.hashMask);
  }

  addChild(child: number): void {
    const { keys, lastChildren, arena } = this;
    const { view, words } = arena;
    const parent = keys.numberOf(view, startOf(view, child, PARENT), endOf(view, child, PARENT));
    const isNew = parent === lastChildren.length;
    if (isNew && this.bytes > arena.freeBytes) throw new OutOfRoom();
    words[(child >> 2) + NEXT_CHILD] = isNew ? NO_NODE : lastChildren[parent];
    lastChildren[parent] = child;
  }

  /**
   * Makes a node for each parent that has no row, with `gap` bytes before it, and calls `link` with each of its
   * children. Returns the number of those parents.
   */
  makeNodes(gap: number, link: (child: number, parent: number) => void): number {
    const { arena, lastChildren } = this;
    const { view, words } = arena;
    const made = new ByteBuffer();
    // The keys lie outside the arena, but count against the same memory.
    arena.allocate(this.bytes);
    for (const last of lastChildren) {
      let speller = last;
      for (let child = last; child !== NO_NODE; child = words[(child >> 2) + NEXT_CHILD])
        if (spellsTopFirst(view, child, view, speller)) speller = child;
      made.length = 0;
      appendMissingParent(view, speller, made);
      const node = arena.allocate(gap + made.length) + gap;
      copyBytes(made.view, 0, made.length, view, node);
      for (let child = last; child !== NO_NODE; child = words[(child >> 2) + NEXT_CHILD]) link(child, node);
      this.tally.unmatchedSample(0)?.offer(view, startOf(view, last, PARENT), endOf(view, last, PARENT));
    }
    return lastChildren.length;
  }

  private get bytes(): number {
    return this.keys.bytes + LIST_BYTES * this.keys.count;
  }
}
