// From what a caller gave to what the runners take, in which a list of columns is the command's text.
import { checkRequest, formsByName } from '../options/check-request.js';
import type { Request } from '../options/options.js';
import { isRecord, isScalar, STEPS } from '../options/value-types.js';
import type { Call } from './call.js';

/** What it cannot make sense of, it leaves for the check to refuse. */
export function requestOf({ kind, inputs, options }: Call): Request {
  const request = { kind, inputs, options: withoutLists(options) } as Request;
  checkRequest(request);
  return request;
}

function withoutLists(options: unknown): unknown {
  if (!isRecord(options) || !Object.values(options).some(Array.isArray)) return options;
  return Object.fromEntries(Object.entries(options).map(([name, value]) => [name, plainValue(name, value)]));
}

function plainValue(name: string, value: unknown): unknown {
  if (!Array.isArray(value) || name === 'on') return value;
  if (value.length === 0 && (name === 'drop' || name === 'with')) return undefined;
  if (name === 'with') return STEPS.accepts(value) ? value.map(withoutLists) : value;
  const takesList = formsByName('join').get(name)?.option.value.commas;
  return takesList && value.length > 0 && value.every(isScalar) ? value.map(listItem).join(',') : value;
}

/** A string is a name even if it is all digits. `price as cost`, `left.*`, `3-5` and `"a,b" as c` keep their meaning. */
function listItem(item: string | number): string {
  if (typeof item === 'number') return String(item);
  const needsQuotes = /^\s*-?\d*\s*$/.test(item) || /[,"]/.test(item.replace(/"[^"]*"/g, ''));
  return needsQuotes ? `"${item.replaceAll('"', '""')}"` : item;
}
