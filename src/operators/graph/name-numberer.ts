import { copyBytes, copyShared, sameBytes } from '../../base/bytes.js';
import { PICKED } from '../../kernel/area.js';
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
import {
  CHILD_TEXT,
  EDGE_WORDS,
  NO_PARENT,
  NODE_WORDS,
  PARENT,
  PARENT_TEXT,
  SPELLED_AS_KEY,
  TEXT,
  UP,
} from '../../kernel/graph.js';
import type { EdgeLists, PartitionSize } from './edge-lists.js';
import { forkOf } from './forks.js';
import type { GraphPart } from './graph.js';
import { textEnd } from './texts.js';

/** The most that an edge adds to the forks. */
const FORK_WORDS = 1 + EDGE_WORDS;

/** Turns a partition's lists into its part of the graph. Each thread has its own. */
export class NameNumberer {
  private readonly nodes: Int32Array;
  private readonly forks: Int32Array;
  private readonly parents: Int32Array;
  /** Where the texts go. */
  private readonly texts: number;
  private forkWords = 0;
  private textBytes = 0;

  /** What it needs of the lists' spare room. */
  static bytesFor({ mostRows, mostBytes }: PartitionSize): number {
    return 4 * mostRows * (NODE_WORDS + FORK_WORDS + 2) + mostBytes;
  }

  constructor(
    private readonly lists: EdgeLists,
    mostRows: number,
  ) {
    const after = (list: Int32Array): number => list.byteOffset + list.byteLength;
    this.nodes = new Int32Array(lists.view.buffer, lists.spare, mostRows * NODE_WORDS);
    this.forks = new Int32Array(lists.view.buffer, after(this.nodes), mostRows * FORK_WORDS);
    this.parents = new Int32Array(lists.view.buffer, after(this.forks), 2 * mostRows);
    this.texts = after(this.parents);
  }

  number(): GraphPart {
    const { lists, nodes, forks, parents, texts } = this;
    const { kernel, names, namesEnd } = lists;
    kernel?.wasm.numberNames(names, namesEnd, nodes.byteOffset, forks.byteOffset, parents.byteOffset, texts);
    const [forkWords, parentWords, textBytes, parentCount] = kernel?.words(PICKED, 4) ?? this.fillLists();
    const copyOf = (start: number, length: number): ArrayBuffer =>
      copyShared(lists.bytes.subarray(start, start + length), Buffer.allocUnsafeSlow(length)).buffer as ArrayBuffer;
    const wordsOf = ({ byteOffset }: Int32Array, words: number) => new Int32Array(copyOf(byteOffset, 4 * words));
    return {
      nodes: wordsOf(nodes, (NODE_WORDS * (namesEnd - names)) / NAME_BYTES),
      forks: wordsOf(forks, forkWords),
      texts: new Uint8Array(copyOf(texts, textBytes)),
      parents: wordsOf(parents, parentWords),
      parentCount,
    };
  }

  /** Returns the lengths of the forks, the parents and the texts, and how many names are parents. */
  private fillLists(): number[] {
    const { lists, nodes, parents } = this;
    let length = 0;
    let parentCount = 0;
    this.forkWords = 0;
    this.textBytes = 0;
    for (let id = 0, name = lists.names; name < lists.namesEnd; id++, name += NAME_BYTES) {
      const text = this.keep(lists.view.getInt32(name + NAME_KEY, true));
      nodes[id * NODE_WORDS + TEXT] = text;
      nodes[id * NODE_WORDS + UP] = this.upOf(lists.firstLink(name, BY_CHILD), text);
      if (lists.firstLink(name, BY_PARENT) !== NO_LINK) parentCount++;
      for (let link = lists.firstLink(name, BY_PARENT); link !== NO_LINK; link = lists.nextLink(link)) {
        parents[length++] = this.rowOf(link);
        parents[length++] = id;
      }
    }
    return [this.forkWords, length, this.textBytes, parentCount];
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
    const place = this.textBytes;
    this.textBytes += textEnd(view, text) - text;
    copyBytes(view, text, this.textBytes - place, view, this.texts + place);
    return place;
  }
}
