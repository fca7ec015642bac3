import { ByteBuffer } from '../../base/byte-buffer.js';
import { sameBytes } from '../../base/bytes.js';
import {
  BY_CHILD,
  BY_PARENT,
  ENTRY_KEY,
  FLAG_BITS,
  LINK_CHILD,
  LINK_ENTRY,
  LINK_PARENT,
  NAME_BYTES,
  NAME_KEY,
  NO_LINK,
} from '../../kernel/edges.js';
import type { EdgeLists } from './edge-lists.js';
import type { GraphPart } from './graph.js';
import {
  CHILD_TEXT,
  EDGE_WORDS,
  forkOf,
  NO_PARENT,
  NODE_WORDS,
  PARENT,
  PARENT_TEXT,
  SPELLED_AS_KEY,
  TEXT,
  UP,
} from './layout.js';
import { textEnd } from './texts.js';

/** Turns a partition's lists into its part of the graph. Each thread has its own. */
export class NameNumberer {
  private readonly texts = new ByteBuffer();
  private readonly forks: Int32Array;
  private readonly parents: Int32Array;
  private forkWords = 0;

  constructor(
    private readonly lists: EdgeLists,
    mostRows: number,
  ) {
    this.forks = new Int32Array(mostRows * (1 + EDGE_WORDS));
    this.parents = new Int32Array(2 * mostRows);
  }

  number(): GraphPart {
    const { lists, texts, parents } = this;
    const count = (lists.namesEnd - lists.names) / NAME_BYTES;
    const nodes = new Int32Array(count * NODE_WORDS);
    let length = 0;
    let parentCount = 0;
    this.forkWords = 0;
    for (let id = 0, name = lists.names; id < count; id++, name += NAME_BYTES) {
      const text = this.keep(lists.view.getInt32(name + NAME_KEY, true));
      nodes[id * NODE_WORDS + TEXT] = text;
      nodes[id * NODE_WORDS + UP] = this.upOf(lists.firstLink(name, BY_CHILD), text);
      if (lists.firstLink(name, BY_PARENT) !== NO_LINK) parentCount++;
      for (let link = lists.firstLink(name, BY_PARENT); link !== NO_LINK; link = lists.nextLink(link)) {
        parents[length++] = this.rowOf(link);
        parents[length++] = id;
      }
    }
    return {
      nodes,
      forks: this.forks.slice(0, this.forkWords),
      texts: new Uint8Array(texts.take()),
      parents: parents.slice(0, length),
      parentCount,
    };
  }

  private upOf(first: number, ownText: number): number {
    if (first === NO_LINK) return NO_PARENT;
    const { lists, forks } = this;
    const { view } = lists;
    const fork = this.forkWords;
    let edge = fork + 1;
    for (let link = first; link !== NO_LINK; link = lists.nextLink(link), edge += EDGE_WORDS) {
      const key = view.getInt32(link + LINK_ENTRY, true) + ENTRY_KEY;
      forks[edge + PARENT] = this.rowOf(link);
      forks[edge + CHILD_TEXT] = this.spelling(view.getInt32(link + LINK_CHILD, true), key, ownText);
      const parent = view.getInt32(link + LINK_PARENT, true);
      forks[edge + PARENT_TEXT] = this.spelling(parent, textEnd(view, key), SPELLED_AS_KEY);
    }
    const isPlain = forks[fork + 1 + CHILD_TEXT] === ownText && forks[fork + 1 + PARENT_TEXT] === SPELLED_AS_KEY;
    if (isPlain && edge === fork + 1 + EDGE_WORDS) return forks[fork + 1 + PARENT];
    forks[fork] = (edge - fork - 1) / EDGE_WORDS;
    this.forkWords = edge;
    return forkOf(fork);
  }

  /** An edge's link has the same row on both sides: the first of its repeats. */
  private rowOf(link: number): number {
    const { view } = this.lists;
    return view.getUint32(view.getInt32(link + LINK_ENTRY, true), true) >>> FLAG_BITS;
  }

  private spelling(text: number, key: number, asKey: number): number {
    const { view } = this.lists;
    return text === key || sameBytes(view, text, view, key, textEnd(view, text) - text) ? asKey : this.keep(text);
  }

  private keep(text: number): number {
    const { view } = this.lists;
    const place = this.texts.length;
    this.texts.append(view, text, textEnd(view, text));
    return place;
  }
}
