// Gives lists and objects one spelling, as programs write the same value in different ways.
import { type ByteText, fromByteText, toByteText } from '../../base/text.js';
import { canonicalNumber } from '../../values/numbers.js';

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?/g;

/**
 * Rewrites a number as a JSON string, so that parsing keeps all its digits. A prefix, `n` or `s`, tells numbers from
 * strings.
 */
const tagged = (token: string): string => (token[0] === '"' ? `"s${token.slice(1)}` : `"n${canonicalNumber(token)}"`);

/**
 * Sorts an object's members by name, and drops those that are null. A struct in Parquet has a null for each member that
 * the same object in JSON simply lacks.
 */
function withSortedMembers(_name: string, value: unknown): unknown {
  if (value === null || typeof value !== 'object' || Array.isArray(value)) return value;
  const members = Object.entries(value).filter(([, member]) => member !== null);
  return Object.fromEntries(members.sort(([a], [b]) => (a < b ? -1 : 1)));
}

/**
 * Returns the canonical spelling of a JSON list or object, which only equal values share. Any other text is returned
 * unchanged.
 */
export function canonicalNested(text: ByteText): ByteText {
  if (text[0] !== '[' && text[0] !== '{') return text;
  try {
    const value = JSON.parse(fromByteText(text).replace(STRING_OR_NUMBER, tagged));
    return toByteText(JSON.stringify(value, withSortedMembers));
  } catch {
    return text;
  }
}
