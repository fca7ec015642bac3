// This module implements the library's `suggest`, whose tables and options are checked and opened like a join's.
import { usageError } from '../base/errors.js';
import { quoted } from '../base/text.js';
import { camelCase, formsOf } from '../options/forms.js';
import type { Request } from '../options/options.js';
import { suggest as nearestWord } from '../options/suggest.js';
import type { Suggestions } from '../plan/suggest/suggest-keys.js';
import { runSuggest } from '../runners/suggest.js';
import { claimStreams } from './one-pass.js';
import { openTables } from './open-tables.js';
import { errorWithOptionNames, withOptionNames } from './option-names.js';
import { requestOf } from './request.js';

/** Runs `suggest` for the command line, so its messages name flags and not the library's options. */
export async function suggestForCommand(tables: unknown[], options: object): Promise<Suggestions> {
  const request = requestOf({ kind: 'join', inputs: tables, options });
  const { signal } = request.options;
  claimStreams(tables, false);
  signal?.throwIfAborted();
  const end = new AbortController();
  try {
    const opened = await openTables(request, tables, AbortSignal.any([end.signal, signal ?? []].flat()));
    return await runSuggest(opened as Extract<Request, { kind: 'join' }>);
  } finally {
    end.abort();
  }
}

export async function suggestForProgram(tables: unknown[], options: object): Promise<Suggestions> {
  try {
    checkNames(options);
    const found = await suggestForCommand(tables, options);
    return { ...found, notes: found.notes.map(withOptionNames) };
  } catch (error) {
    throw errorWithOptionNames(error);
  }
}

function checkNames(options: object): void {
  const names = formsOf('suggest', 'library').map(({ name }) => camelCase(name));
  const [unknownName] =
    Object.entries(Object(options)).find(([name, value]) => value !== undefined && !names.includes(name)) ?? [];
  if (unknownName === undefined) return;
  const likely = nearestWord(unknownName, names);
  throw usageError(
    `suggest() has no option ${quoted(unknownName)}`,
    likely ? `Did you mean ${likely}?` : 'It takes two tables, and the options that say how to read them.',
  );
}
