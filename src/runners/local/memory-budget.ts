import type { Job } from '../../operators/job.js';
import { sum, type TableInput } from '../../plan/inputs.js';
import { ROW_END } from '../../rules/layout.js';

/** What a row of two bytes costs in a hash table or a graph, for each of them. */
const MOST_BYTES_PER_BYTE = 64;
/** The most that text can shrink by in a gzip file. */
const MOST_COMPRESSION = 1032;
const LEAST_BUDGET = 4 << 20;

/**
 * The stage's memory, or less if the inputs cannot need it however short their rows are. A program that runs many small
 * jobs would otherwise pile up unused addresses between garbage collections, until it could start no process.
 */
export function memoryBudget(inputs: TableInput[], { tables }: Job, memory: number): number {
  const sources = inputs.flatMap((input) => input.sources);
  const mostText = sum(
    sources.map((source) => (source.codec ? MOST_COMPRESSION * (source.storedSize ?? Infinity) : source.expectedSize)),
  );
  const fields = tables.flatMap((table) => table.fields);
  const mostFilling = sum(
    fields.flatMap(({ ranges, filler }) =>
      ranges.map(([from, to]) => (to === ROW_END ? 2 : (to - from) * (filler.length + 2))),
    ),
  );
  return Math.min(memory, LEAST_BUDGET + (MOST_BYTES_PER_BYTE + mostFilling) * mostText);
}
