// Merges the sorted left and right rows of one key into a linked list, with a node for each distinct value.
// `closest-pairs.ts` pairs the rows by walking along it.
import type { ByteText } from '../../base/text.js';
import { type End, LOW } from '../../rules/ordered/ranges.js';
import { difference, isInexact } from '../../values/fixed-point.js';
import { compareTexts } from '../ordered/entries.js';

// A node stands for one distinct value. It is six 32-bit integers of one array, and is known by the index of the first.
// Its rows that have no partner yet lie at the positions from NEXT up to END in each table's sorted rows, and are in
// the order of their files.
export const LEFT_NEXT = 0;
export const LEFT_END = 1;
export const RIGHT_NEXT = 2;
export const RIGHT_END = 3;
export const BEFORE = 4;
export const AFTER = 5;
export const NODE_WORDS = 6;

/**
 * Returns the bytes that a key with this many rows needs: at worst a linked-list node and four bytes of stack for each
 * row, and two sentinel nodes.
 */
export const nodeBytesFor = (rows: number): number => 4 * (NODE_WORDS + 1) * (rows + 2);

/** One table's values, grouped by key and sorted within each key. */
interface SortedRows {
  /** For each key, the index at which its rows start in the sorted lists. */
  starts: Int32Array;
  lows: Float64Array;
  sortText(position: number, end: End): ByteText;
}

/**
 * Builds the linked list of one key in `nodes`, and returns the index of its last node. The first node, at index 0, and
 * the last are empty sentinels.
 */
export function listNodes(lefts: SortedRows, rights: SortedRows, group: number, nodes: Int32Array): number {
  const leftEnd = lefts.starts[group + 1];
  const rightEnd = rights.starts[group + 1];
  let left = lefts.starts[group];
  let right = rights.starts[group];
  let node = 0;
  setNode(nodes, node, left, left, right, right);
  while (left < leftEnd || right < rightEnd) {
    const order = left === leftEnd ? 1 : right === rightEnd ? -1 : compareValues(lefts, left, rights, right);
    const nextLeft = order <= 0 ? afterEqualValues(lefts, left, leftEnd) : left;
    const nextRight = order >= 0 ? afterEqualValues(rights, right, rightEnd) : right;
    node += NODE_WORDS;
    setNode(nodes, node, left, nextLeft, right, nextRight);
    left = nextLeft;
    right = nextRight;
  }
  setNode(nodes, node + NODE_WORDS, left, left, right, right);
  return node + NODE_WORDS;
}

function setNode(nodes: Int32Array, node: number, left: number, leftEnd: number, right: number, rightEnd: number) {
  nodes[node + LEFT_NEXT] = left;
  nodes[node + LEFT_END] = leftEnd;
  nodes[node + RIGHT_NEXT] = right;
  nodes[node + RIGHT_END] = rightEnd;
  nodes[node + BEFORE] = node - NODE_WORDS;
  nodes[node + AFTER] = node + NODE_WORDS;
}

function afterEqualValues(rows: SortedRows, first: number, end: number): number {
  let next = first + 1;
  while (next < end && compareValues(rows, first, rows, next) === 0) next++;
  return next;
}

function compareValues(rows: SortedRows, position: number, others: SortedRows, other: number): number {
  const rest = rows.lows[2 * position + 1];
  const order = difference(rows.lows[2 * position], rest, others.lows[2 * other], others.lows[2 * other + 1]);
  return order === 0 && isInexact(rest)
    ? compareTexts(rows.sortText(position, LOW), others.sortText(other, LOW))
    : order;
}
