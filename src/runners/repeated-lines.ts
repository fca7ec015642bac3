// Finds the lines of a key that --validate has found repeated. Rows keep no line numbers, so the table is read again.

import { textAt } from '../base/bytes.js';
import { JoinError, type Place } from '../base/errors.js';
import { NULL_KEY } from '../base/rows.js';
import { LineCounter, oneBuffer } from '../formats/blocks.js';
import { Kernel } from '../kernel/kernel.js';
import { isTree } from '../operators/job.js';
import { scannerOf } from '../operators/table-scanner.js';
import { isTooLargeToRead } from '../plan/cluster.js';
import { tableBlocks } from '../plan/read-table.js';
import { repeatedUpdateError } from '../rules/repeated-key.js';
import { Tally } from '../rules/tally.js';
import { readOf, type StageContext } from './runner.js';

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

/** Returns the lines that have the key, up to the end of the block that has its first repeat. */
async function placesOfKey(table: number, key: string, context: StageContext): Promise<Place[]> {
  const { job } = context;
  const scanner = scannerOf(job, table, new Tally(job), Kernel.alone());
  const counter = new LineCounter();
  const places: Place[] = [];
  for await (const block of tableBlocks(readOf(job, table, 'finding the repeat in', context), oneBuffer())) {
    const found: number[] = [];
    let before = 0;
    counter.enter(block);
    try {
      for (const { count, view, keyStarts, keyEnds } of scanner.scan(block)) {
        for (let row = 0; row < count; row++) {
          const fits = keyStarts[row] !== NULL_KEY && keyEnds[row] - keyStarts[row] === key.length;
          if (fits && textAt(view, keyStarts[row], keyEnds[row]) === key) found.push(before + row);
        }
        before += count;
      }
    } catch (fault) {
      throw counter.locate(fault);
    }
    const { lines } = scanner;
    const lineOf = (found.length > 0 && scanner.linesOfRows?.(block)) || [];
    for (const row of found.slice(0, MOST_LINES + 1)) {
      places.push(counter.locate(new JoinError('REPEATED_KEY', '', '', { line: lineOf[row] })) as Place);
    }
    if (places.length > 1) break;
    counter.leave(lines);
  }
  return places;
}
