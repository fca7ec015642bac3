// Finds the file and the line of a cell that cannot be read as its column's kind of value. The error may first arise in
// a temporary file, whose name would not help the user, so the user's own table is scanned again for the cell.

import { textAt } from '../base/bytes.js';
import { JoinError } from '../base/errors.js';
import { unescapeCell } from '../base/escapes.js';
import type { Scope } from '../base/scope.js';
import type { ByteText } from '../base/text.js';
import { LineCounter, oneBuffer } from '../formats/blocks.js';
import { formatOf } from '../formats/formats.js';
import { Kernel } from '../kernel/kernel.js';
import type { Job } from '../operators/job.js';
import type { OrderedJob } from '../operators/ordered/ordering.js';
import { isTooLargeToRead } from '../plan/cluster.js';
import type { CellSource, ValueSource } from '../plan/prepared.js';
import { tableBlocks } from '../plan/read-table.js';
import { noFindings } from '../rules/counts.js';
import { RangeReader } from '../rules/ordered/ranges.js';
import { isMisfit } from '../values/values.js';

export async function withLineOfMisfit(
  error: JoinError,
  job: OrderedJob,
  sources: ValueSource[],
  scope: Scope,
): Promise<JoinError> {
  const files = sources.flatMap(({ input }) => input.sources);
  if (files.some(({ name }) => error.file?.startsWith(name))) return error;
  return searchSources(error, sources, (source) => firstMisfit(error, job, source, scope));
}

/**
 * Adds the file and the line to an error from an expression that ran after a join. That error knows only the bad cell's
 * text and its field, so the columns behind that field are scanned again for the text.
 */
export function withLineOfCell(error: JoinError, job: Job, all: CellSource[], scope: Scope): Promise<JoinError> {
  const { badCell } = error;
  const sources = all.filter(({ field }) => field === badCell?.input);
  return searchSources(error, sources, (own) => firstRowWhere((row) => row === badCell?.text, error, job, own, scope));
}

/**
 * Searches each table that can be read again, and returns the first error that `find` locates. If it locates none, the
 * error gets only a table's name. A piped table is preferred for that, as it could not be searched.
 */
async function searchSources<Searched extends Pick<ValueSource, 'input'>>(
  { code, reason, remedy }: JoinError,
  sources: Searched[],
  find: (source: Searched) => Promise<JoinError | undefined>,
): Promise<JoinError> {
  const piped = sources.filter(({ input }) => input.sources.some(({ repeatable }) => !repeatable));
  for (const source of sources.filter((own) => !piped.includes(own))) {
    const found = await find(source);
    if (found) return found;
  }
  return new JoinError(code, reason, remedy, { file: (piped[0] ?? sources[0])?.input.name });
}

/**
 * Finds the first row of an as-of or a range join whose value fails for the same reason as the error gives. The reason
 * has to match, because an earlier step may have dropped other bad rows.
 */
function firstMisfit(error: JoinError, job: OrderedJob, source: ValueSource, scope: Scope) {
  const { condition, scale } = job.ordering;
  const markers = source.scan.fields.map(() => source.scan.nullMarker);
  const reader = new RangeReader(scale, source.role, condition.kind !== 'as-of' && condition.halfOpen, markers);
  const isMeant = (row: ByteText): boolean => {
    const range = reader.read(row.split('\x11').map(unescapeCell));
    return isMisfit(range) && range.reason === error.reason;
  };
  return firstRowWhere(isMeant, error, job, source, scope);
}

/** Returns a copy of the error that names the file and the line of the table's first row that passes `test`. */
async function firstRowWhere(
  test: (row: ByteText) => boolean,
  { code, reason, remedy }: JoinError,
  job: Job,
  { input, scan }: Pick<ValueSource, 'input' | 'scan'>,
  scope: Scope,
): Promise<JoinError | undefined> {
  if (isTooLargeToRead(input)) return undefined;
  const scanner = formatOf(scan.format).scanner(scan, job, noFindings(), Kernel.withOwnHeap());
  const counter = new LineCounter();
  const read = { input, format: scan.format, sizes: job, scope, phase: 'finding the value in' };
  for await (const block of tableBlocks(read, oneBuffer())) {
    let before = 0;
    counter.enter(block);
    for (const { count, view, starts, ends } of scanner.scan(block)) {
      for (let row = 0; row < count; row++) {
        if (!test(textAt(view, starts[row], ends[row]))) continue;
        const line = scanner.linesOfRows?.(block)[before + row];
        return counter.locate(new JoinError(code, reason, remedy, { line })) as JoinError;
      }
      before += count;
    }
    counter.leave(scanner.lines);
  }
  return undefined;
}
