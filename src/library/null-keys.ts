// In text an empty cell is null, and among typed values it is a string like any other. So a blank that one job has read
// from text must not start to match, or to count as a value, when another job takes that job as a table.
import { fromByteText } from '../base/text.js';
import { namesOf } from '../formats/typed/table.js';
import type { Column } from '../formats/typed/types.js';
import { type ColumnRef, columnsNamed, isName } from '../rules/columns.js';
import { EVERY_COLUMN } from './key-columns.js';

/** A bracket, or a string with the string that it may be the name of. */
const TOKEN = /[[\]{}]|("[^"\\]*(?:\\.[^"\\]*)*")(?::("[^"\\]*(?:\\.[^"\\]*)*"))?/g;

/**
 * Takes a batch of JSON Lines with these columns. In those `keys` that were read from CSV or TSV, it replaces empty
 * strings and null markers with null.
 */
export function nullBlankKeys(batch: Buffer, keys: ColumnRef[], columns: Column[], marker: string): Buffer {
  const places = keys.includes(EVERY_COLUMN)
    ? [...columns.keys()]
    : keys.flatMap((key) => (isName(key) ? columnsNamed(key, namesOf(columns)) : [key]));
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
