// In text an empty key matches nothing, and among typed values it is a key like any other. So a blank that one job
// has read from text must not start to match when another job takes it as a string.
import { type ByteText, fromByteText } from '../base/text.js';
import { formatNamed, isTypedName } from '../formats/names.js';
import type { Input } from '../options/options.js';
import { type ColumnRef, columnsNamed, isName } from '../rules/columns.js';

/** A bracket, or a string with the string that it may be the name of. */
const TOKEN = /[[\]{}]|("[^"\\]*(?:\\.[^"\\]*)*")(?::("[^"\\]*(?:\\.[^"\\]*)*"))?/g;

export const isTyped = (table: Input): boolean =>
  isTypedName(Object(table).format ?? formatNamed(typeof table === 'string' ? table : (Object(table).name ?? '')));

/** For a batch of JSON Lines with these columns. */
export function nullBlankKeys(batch: Buffer, keys: ColumnRef[], columns: ByteText[], marker: string): Buffer {
  const places = keys.flatMap((key) => (isName(key) ? columnsNamed(key, columns) : key < columns.length ? [key] : []));
  const names = new Set(places.map((place) => fromByteText(columns[place])));
  const nulls = ['', '\\N', marker].map((text) => JSON.stringify(text));
  if (!nulls.some((text) => batch.includes(`:${text}`))) return batch;
  let depth = 0;
  const nulled = batch.toString('latin1').replace(TOKEN, (token, name?: string, value?: string) => {
    if (name === undefined) depth += token === '{' || token === '[' ? 1 : -1;
    if (depth !== 1 || !name || !value || !nulls.includes(fromByteText(value))) return token;
    return names.has(JSON.parse(fromByteText(name))) ? `${name}:null` : token;
  });
  return Buffer.from(nulled, 'latin1');
}
