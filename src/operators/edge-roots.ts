// Finds the rows of a self-join whose parent is missing, and which are therefore roots.
//
// An empty parent, or the text of --null, makes its row a root in every format, even where it would be a key in a join.
// Without --null, the words that programs write for a null are counted, so that the report can refuse one that is a
// parent and never a child.
import { findByte, TAB, textAt, viewOf } from '../base/bytes.js';
import type { Rows } from '../base/rows.js';
import type { ByteText } from '../base/text.js';
import type { Scanner } from '../formats/format.js';
import type { Findings } from '../rules/counts.js';
import { type KeyRules, NULL_WORDS, partOfText } from '../rules/keys.js';
import { mapBatches } from './map-batches.js';

export function withRootsFound(scanner: Scanner, rules: KeyRules, findings: Findings): Scanner {
  const { nullParent } = rules;
  const roots = ['', ...(nullParent ? [nullParent] : [])].map(partOfText);
  const words = nullParent === undefined ? NULL_WORDS : [];
  // Most edges hold no word for null and no marker of a root. Two small hash tables rule those edges out cheaply, by
  // the first three and the last two bytes of their keys.
  const [heads, tails] = [new Uint8Array(1 << HASH_BITS), new Uint8Array(1 << HASH_BITS)];
  for (const word of words) heads[hashOf(bytesOf(`${word}\t\t`).getInt32(0, true) << 8)] = 1;
  for (const part of [...roots, ...words]) tails[hashOf(bytesOf(`\t${part}`.slice(-2)).getUint16(0))] = 1;

  /**
   * Counts the words for null in one edge, and empties its parent if that marks a root. An edge's key is the child, a
   * tab and the parent.
   */
  function inspect({ view, keyStarts, keyEnds }: Rows, row: number): void {
    const tab = findByte(TAB, view, keyStarts[row], keyEnds[row]);
    const child = words.findIndex((word) => isAt(word, view, keyStarts[row], tab));
    const parent = words.findIndex((word) => isAt(word, view, tab + 1, keyEnds[row]));
    if (child >= 0) findings.nullWordChildren[child]++;
    if (parent >= 0) findings.nullWordParents[parent]++;
    if (roots.some((root) => isAt(root, view, tab + 1, keyEnds[row]))) keyEnds[row] = tab + 1;
  }

  return mapBatches(scanner, (rows) => {
    const { count, view, keyStarts, keyEnds } = rows;
    for (let row = 0; row < count; row++) {
      const start = keyStarts[row];
      if (keyEnds[row] - start < 3) continue;
      const head = (view.getUint16(start, true) << 8) | (view.getUint8(start + 2) << 24);
      if (heads[hashOf(head)] | tails[hashOf(view.getUint16(keyEnds[row] - 2))]) inspect(rows, row);
    }
    return rows;
  });
}

const HASH_BITS = 12;

const hashOf = (bytes: number): number => Math.imul(bytes, 0x9e3779b1) >>> (32 - HASH_BITS);

const bytesOf = (text: ByteText): DataView => viewOf(Buffer.from(text, 'latin1'));

const isAt = (text: ByteText, view: DataView, start: number, end: number): boolean =>
  end - start === text.length && view.getUint8(start) === text.charCodeAt(0) && textAt(view, start, end) === text;
