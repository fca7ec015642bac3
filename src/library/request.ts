// Converts a caller's arguments into the request that the runners take. Arrays of columns and objects of key pairs
// become the text that the command line would have.
import { usageError } from '../base/errors.js';
import { checkRequest, formsByName } from '../options/check-request.js';
import type { Request } from '../options/options.js';
import { allTables } from '../options/steps.js';
import { hasMethod, isRecord, isScalar, isText, STEPS } from '../options/value-types.js';
import { masked } from '../rules/item-syntax.js';
import type { Call } from './call.js';
import { isAsync, isTable, NamedTable } from './table.js';

/**
 * Builds and checks the request for a call. A table that has not been opened yet is replaced with an empty stand-in,
 * and a malformed argument is passed on unchanged, for `checkRequest` to refuse.
 */
export function requestOf({ kind, inputs, options }: Call): Request {
  const request = { kind, inputs: inputs.map(standIn), options: flatOptions(options) } as Request;
  checkRequest(request);
  return request;
}

/** Returns all the tables of a checked call, including those of a chain's later steps. */
export const tablesOf = (call: Call): unknown[] => allTables(call as Request);

function standIn(table: unknown): unknown {
  if (table instanceof NamedTable) checkNamed(table);
  const isOpen = !isTable(table) || isText(table) || isAsync(Object(table).stream);
  return isOpen ? table : { name: table instanceof NamedTable ? (table.name ?? '') : '', bytes: new Uint8Array(0) };
}

function checkNamed({ content, options }: NamedTable<unknown>): void {
  const { name = '', columns = [], ...others } = Object(options);
  const isContent = !isText(content) && (isAsync(content) || hasMethod(content, Symbol.iterator));
  const areNames = isText(name) && Array.isArray(columns) && columns.every(isText);
  if (isContent && isRecord(options) && areNames && Object.keys(others).length === 0) return;
  throw usageError(
    'table() takes objects, a Buffer or a job, and then { name, columns }',
    "Call it as in table(rows, { name: 'users', columns: ['id', 'city'] }).",
  );
}

function flatOptions(options: unknown): unknown {
  if (!isRecord(options) || isTable(options)) return options;
  return Object.fromEntries(Object.entries(options).map(([name, value]) => [name, flatValue(name, value)]));
}

function flatValue(name: string, value: unknown): unknown {
  if (name === 'table') return standIn(value);
  if (name === 'fill' && typeof value === 'number') return String(value);
  if (name === 'on' && isRecord(value)) return pairedColumns(value);
  if (!Array.isArray(value) || name === 'on') return value;
  if (value.length === 0 && (name === 'drop' || name === 'ignore' || name === 'with')) return undefined;
  if (name === 'with') return STEPS.accepts(value) ? value.map(flatOptions) : value;
  const takesList = (formsByName('join').get(name) ?? formsByName('diff').get(name))?.option.value.commas;
  return takesList && value.length > 0 && value.every(isScalar) ? value.map(listItem).join(',') : value;
}

/**
 * Spells a key such as `{ customerId: 'id' }` as command-line text. Each name is quoted, so it may hold any character.
 */
function pairedColumns(pairs: object): string {
  const entries = Object.entries(pairs);
  if (entries.length > 0 && entries.every(([, right]) => isText(right)))
    return entries.map((pair) => pair.map(inQuotes).join('=')).join(',');
  throw usageError(
    'the object given as `on` does not map left column names to right ones',
    "Give each left name with its right name, as in { customerId: 'id' }.",
  );
}

const inQuotes = (name: string): string => `"${name.replaceAll('"', '""')}"`;

/**
 * Spells one item of an array of columns as command-line text. A string is quoted if it is all digits or has a bare
 * comma, so that it stays one name. Items such as `price as cost`, `left.*`, `3-5`, `"a,b" as c` and `round(price, 2)
 * as cost` keep their meaning.
 */
function listItem(item: string | number): string {
  if (typeof item === 'number') return String(item);
  return /^\s*-?\d*\s*$/.test(item) || /[,"]/.test(masked(item)) ? inQuotes(item) : item;
}
