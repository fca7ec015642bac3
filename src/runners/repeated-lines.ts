// Finds the lines of a key that --validate has found repeated. Rows keep no line numbers, so the table is read again.

import { textAt } from '../base/bytes.js';
import { JoinError, type Place } from '../base/errors.js';
import { NULL_KEY, type Rows } from '../base/rows.js';
import { isTree } from '../operators/job.js';
import { isTooLargeToRead } from '../plan/cluster.js';
import { repeatedUpdateError } from '../rules/repeated-key.js';
import { placesOfRows } from './find-rows.js';
import type { StageContext } from './runner.js';

const MOST_LINES = 5;

export async function withLinesOfRepeat(given: JoinError, context: StageContext): Promise<JoinError> {
  if (isTree(context.job)) return (await import('./tree-lines.js')).withLinesOfName(given, context);
  const { repeat } = given;
  const isUpdate = repeat && context.job.tables[repeat.table].updates;
  const error = isUpdate ? repeatedUpdateError(given, repeat.key, context.job.rules) : given;
  if (!repeat || context.job.tables[repeat.table].keyCells) return error;
  const input = context.tables[repeat.table];
  if (isTooLargeToRead(input) || !input.sources.every(({ repeatable }) => repeatable)) return error;
  const places = await placesOfKey(repeat.table, repeat.key, context);
  if (places.length < 2) return error;
  const [first, second] = places;
  const isOneFile = places.every(({ file }) => file === first.file);
  const listed = places.slice(0, MOST_LINES).map(({ file, line }) => (isOneFile ? line : `${file}:${line}`));
  const where = `It is ${isOneFile ? 'on lines' : 'at'} ${listed.join(', ')}${places.length > MOST_LINES ? ', …' : '.'}`;
  return new JoinError(error.code, error.reason, `${where}\n  ${error.remedy}`, second);
}

/**
 * Finds the file and the line of the rows that have a repeated key. The scan stops at the end of the block in which the
 * key occurs for the second time.
 */
function placesOfKey(table: number, key: string, context: StageContext): Promise<Place[]> {
  let found = 0;
  const isWanted = ({ view, keyStarts, keyEnds }: Rows, row: number): boolean => {
    const fits = keyStarts[row] !== NULL_KEY && keyEnds[row] - keyStarts[row] === key.length;
    // One more line number is kept than the error message shows, so that the message can say that there are more.
    return fits && textAt(view, keyStarts[row], keyEnds[row]) === key && found++ <= MOST_LINES;
  };
  return placesOfRows({ table, phase: 'finding the repeat in', enough: 2, isWanted }, context);
}
