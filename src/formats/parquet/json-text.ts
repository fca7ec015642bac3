// How the values inside a list, a map or a struct are spelled as JSON. Bytes beyond ASCII pass as they are.
import type { ByteText } from '../../base/text.js';
import { type ColumnType, isNumber } from '../typed/types.js';

export const jsonString = (text: ByteText): ByteText => JSON.stringify(text);

/** JSON has no number for NaN and the infinities, so they are strings. */
export function jsonSpeller(type: ColumnType): (text: ByteText) => ByteText {
  if (type.kind === 'float') return (text) => (/[NI]/.test(text) ? jsonString(text) : text);
  return isNumber(type) || type.kind === 'boolean' ? (text) => text : jsonString;
}
