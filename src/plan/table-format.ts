// Finds a table's format from the names of its files.
import { JoinError } from '../base/errors.js';
import type { TypedName } from '../formats/format.js';
import { endingOf, inputFormatNamed, isTypedName } from '../formats/registry.js';
import type { Origin } from '../storage/source.js';

/**
 * Returns the typed format that a file's name implies. A `.json` file counts as JSON Lines, as Spark writes it. If it
 * holds an array, that is converted to JSON Lines when it is opened.
 */
const typedName = (path: string): TypedName | undefined =>
  endingOf(path) === 'json' ? 'jsonl' : [inputFormatNamed(path)].find(isTypedName);

/** Returns the first file that is not empty, and the first after it whose name says another format. */
function firstAndOdd(files: Origin[]): { first?: string; odd?: string } {
  const [first, ...others] = files.filter(({ size }) => size !== 0).map(({ name }) => name);
  // A table may have thousands of files. Files with the same ending have the same format, so only the first of each
  // ending is checked.
  const byEnding = new Map<string, string>();
  for (const name of others) {
    const ending = /\.\w*(?:\.\w*)?$/.exec(name)?.[0] ?? name;
    if (!byEnding.has(ending)) byEnding.set(ending, name);
  }
  return {
    first,
    odd: [...byEnding.values()].find((name) => inputFormatNamed(name) && typedName(name) !== typedName(first)),
  };
}

/** Returns the typed format that the files' names say, or undefined for delimited text. */
export function formatOfFiles(table: string, files: Origin[]): TypedName | undefined {
  const { first, odd } = firstAndOdd(files);
  return typedName(first ?? table) ?? typedName(odd ?? table);
}

export function checkOneFormat(files: Origin[]): void {
  const { first = '', odd } = firstAndOdd(files);
  if (!odd || !inputFormatNamed(first)) return;
  const reason = `this file has another format than ${first}, of the same table`;
  throw new JoinError('BAD_FILE', reason, 'Pick the files of one format with a glob.', { file: odd });
}
