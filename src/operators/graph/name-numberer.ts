import { PICKED } from '../../kernel/area.js';
import { NAME_BYTES } from '../../kernel/edges.js';
import { EDGE_WORDS, NODE_WORDS } from '../../kernel/graph.js';
import type { EdgeLists, PartitionSize } from './edge-lists.js';
import { copyOut } from './end-numberer.js';
import type { GraphPart } from './graph.js';

/** The most 32-bit integers that one edge adds to the graph's lists of edges to parents (see forks.ts). */
const FORK_WORDS = 1 + EDGE_WORDS;

/** Turns a partition's edge lists into its part of the graph. Each thread has its own. */
export class NameNumberer {
  private readonly nodes: Int32Array;
  private readonly forks: Int32Array;
  private readonly parents: Int32Array;
  /** The heap address to which the names' texts are copied. */
  private readonly texts: number;

  /** Returns how many spare bytes `EdgeLists` must reserve for numbering a partition of the given size. */
  static bytesFor({ rows, bytes }: PartitionSize): number {
    return 4 * rows * (NODE_WORDS + FORK_WORDS + 2) + bytes;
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
    kernel.wasm.numberNames(names, namesEnd, nodes.byteOffset, forks.byteOffset, parents.byteOffset, texts);
    const [forkWords, parentWords, textBytes, parentCount] = kernel.words(PICKED, 4);
    const wordsOf = ({ byteOffset }: Int32Array, words: number) =>
      new Int32Array(copyOut(kernel.bytes, byteOffset, 4 * words));
    return {
      nodes: wordsOf(nodes, (NODE_WORDS * (namesEnd - names)) / NAME_BYTES),
      forks: wordsOf(forks, forkWords),
      texts: new Uint8Array(copyOut(kernel.bytes, texts, textBytes)),
      parents: wordsOf(parents, parentWords),
      parentCount,
    };
  }
}
