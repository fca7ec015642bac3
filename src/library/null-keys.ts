// In CSV and TSV an empty cell is a null key, but in a typed table an empty string is a value like any other. When one
// job's result is a table of another job, this module turns the blanks that came from CSV or TSV into real nulls, so
// that they do not start to match or to count as values.
import { fromByteText } from '../base/text.js';
import { namesOf } from '../formats/typed/table.js';
import type { Column } from '../formats/typed/types.js';
import { type ColumnRef, columnsNamed, isName } from '../rules/columns.js';
import { EVERY_COLUMN } from './key-columns.js';

/** Matches a JSON bracket, or a JSON string. If the string is a name with a string value, the value is matched too. */
const TOKEN = /[[\]{}]|("[^"\\]*(?:\\.[^"\\]*)*")(?::("[^"\\]*(?:\\.[^"\\]*)*"))?/g;

/**
 * Returns a batch of JSON Lines in which empty strings and null markers have been replaced with null. Only the `keys`
 * columns that were first read from CSV or TSV are changed.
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
