// Gives lists and objects one spelling, as programs write the same value in different ways.
import { type ByteText, fromByteText, toByteText } from '../../base/text.js';
import { canonicalNumber } from '../../values/numbers.js';

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?/g;

/**
 * Rewrites a number as a JSON string, so that parsing keeps all its digits. A prefix, `n` or `s`, tells numbers from
 * strings.
 */
const tagged = (token: string): string => (token[0] === '"' ? `"s${token.slice(1)}` : `"n${canonicalNumber(token)}"`);

/** A null member is left out, because a structure in Parquet has one for each member that an object of JSON lacks. */
function withSortedMembers(_name: string, value: unknown): unknown {
  if (value === null || typeof value !== 'object' || Array.isArray(value)) return value;
  const members = Object.entries(value).filter(([, member]) => member !== null);
  return Object.fromEntries(members.sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** Returns text that only equal lists or objects share. Any other text is returned as it is. */
export function canonicalNested(text: ByteText): ByteText {
  if (text[0] !== '[' && text[0] !== '{') return text;
  try {
    const value = JSON.parse(fromByteText(text).replace(STRING_OR_NUMBER, tagged));
    return toByteText(JSON.stringify(value, withSortedMembers));
  } catch {
    return text;
  }
}
