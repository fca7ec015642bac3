// Spells the values inside a list, a map or a struct as JSON. Bytes beyond ASCII are left as they are.
import type { ByteText } from '../../base/text.js';
import { type ColumnType, isNumber } from '../typed/types.js';

export const jsonString = (text: ByteText): ByteText => JSON.stringify(text);

/**
 * Returns the function that spells a type's values as JSON. NaN and the infinities become strings, as JSON lacks them.
 */
export function jsonSpeller(type: ColumnType): (text: ByteText) => ByteText {
  if (type.kind === 'float') return (text) => (/[NI]/.test(text) ? jsonString(text) : text);
  return isNumber(type) || type.kind === 'boolean' ? (text) => text : jsonString;
}
