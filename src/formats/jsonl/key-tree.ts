// A tree of the JSON keys that a table's rows have, including those of nested objects. Each key is a numbered node.
import { type ByteText, fromByteText, toByteText } from '../../base/text.js';
import { type FastPath, nodeAddress } from './fast-path.js';
import { IS_CLOSED, IS_ENTERED, MOST_NODES } from './layout.js';

export const ROW = 0;

export interface KeyNode {
  /** The JSON keys that lead from the row to this node. */
  path: ByteText[];
  /** The node of the JSON key that is a column, and is either this key or one that encloses it. */
  column: number;
  children: Map<ByteText, number>;
  /** True if the keys inside this JSON key's objects are tracked too. */
  isEntered: boolean;
}

/** Decodes a JSON string, given without its quotes. Half of a surrogate pair has no UTF-8, so it stays an escape. */
export const decoded = (spelling: ByteText): ByteText => {
  const text: string = JSON.parse(`"${fromByteText(spelling)}"`);
  return toByteText(text.replace(/[\ud800-\udfff]/gu, (half) => JSON.stringify(half).slice(1, -1)));
};

/**
 * The tree registers each JSON key with the WebAssembly fast path, so that only the first line with a new key has to be
 * parsed in TypeScript.
 */
export class KeyTree {
  readonly nodes: KeyNode[] = [{ path: [], column: ROW, children: new Map(), isEntered: true }];
  private readonly escapedKeys = new Set<string>();

  /**
   * `fast` is the WebAssembly fast path. It is no longer used once it has no room for another JSON key, because it
   * would then skip that key's values.
   */
  constructor(public fast?: FastPath) {}

  /** Returns the node of a JSON key, given as the line writes it. If the tree lacks the key, `onNew` may add it. */
  find(parent: number, spelling: ByteText, onNew?: (parent: number, key: ByteText) => number | undefined) {
    const key = spelling.includes('\\') ? decoded(spelling) : spelling;
    const node = this.nodes[parent].children.get(key) ?? onNew?.(parent, key);
    if (key !== spelling && this.fast && this.escapedKeys.size < MOST_NODES / 2) {
      const id = `${parent} ${spelling}`;
      if (!this.escapedKeys.has(id) && this.fast.addKey(parent, spelling, node)) this.escapedKeys.add(id);
    }
    return node;
  }

  add(parent: number, key: ByteText): number {
    const { path, column, children } = this.nodes[parent];
    const node = this.nodes.length;
    this.nodes.push({ path: [...path, key], column: column || node, children: new Map(), isEntered: false });
    children.set(key, node);
    const isPlain = !/["\\\0-\x1f]/.test(key);
    if (node >= MOST_NODES || (isPlain && !this.fast?.addKey(parent, key, node))) this.fast = undefined;
    return node;
  }

  enter(node: number): void {
    this.nodes[node].isEntered = true;
    this.fast?.setWord(nodeAddress(node) + IS_ENTERED, 1);
  }

  close(node: number): void {
    this.fast?.setWord(nodeAddress(node) + IS_CLOSED, 1);
  }
}
