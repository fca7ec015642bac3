// In text an empty key matches nothing, and among typed values it is a key like any other. So a blank that one job
// has read from text must not start to match when another job takes it as a string.
import { fromByteText } from '../base/text.js';
import { namesOf } from '../formats/typed/table.js';
import type { Column } from '../formats/typed/types.js';
import { type ColumnRef, columnsNamed, isName } from '../rules/columns.js';

/** A bracket, or a string with the string that it may be the name of. */
const TOKEN = /[[\]{}]|("[^"\\]*(?:\\.[^"\\]*)*")(?::("[^"\\]*(?:\\.[^"\\]*)*"))?/g;

/** For a batch of JSON Lines with these columns. */
export function nullBlankKeys(batch: Buffer, keys: ColumnRef[], columns: Column[], marker: string): Buffer {
  const places = keys.flatMap((key) => (isName(key) ? columnsNamed(key, namesOf(columns)) : [key]));
  const ofText = places.filter((place) => columns[place]?.type.fromText);
  const names = new Set(ofText.map((place) => fromByteText(columns[place].name)));
  const nulls = ['', '\\N', marker].map((text) => JSON.stringify(text));
  if (names.size === 0 || !nulls.some((text) => batch.includes(`:${text}`))) return batch;
  let depth = 0;
  const nulled = batch.toString('latin1').replace(TOKEN, (token, name?: string, value?: string) => {
    if (name === undefined) depth += token === '{' || token === '[' ? 1 : -1;
    if (depth !== 1 || !name || !value || !nulls.includes(fromByteText(value))) return token;
    return names.has(JSON.parse(fromByteText(name))) ? `${name}:null` : token;
  });
  return Buffer.from(nulled, 'latin1');
}
