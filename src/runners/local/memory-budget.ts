import { sum } from '../../base/sum.js';
import type { Job } from '../../operators/job.js';
import type { TableInput } from '../../plan/inputs.js';
import { ROW_END } from '../../rules/layout.js';
import type { Source } from '../../storage/source.js';

/** What a row of two bytes costs in a hash table, for each of them. */
const MOST_BYTES_PER_BYTE = 64;
/** The most that text can shrink by in a gzip file. */
const MOST_COMPRESSION = 1032;
/** A folder's name is at most 255 bytes, and each may be spelled as two. */
const MOST_PARTITION_BYTES = 512;
/** The system clears a small heap as it gives it out, which for a tiny join is much of the work. */
const LEAST_BUDGET = 1 << 16;

/**
 * The stage's memory, or less if the inputs cannot need it however short their rows are. A program that runs many small
 * jobs would otherwise pile up unused addresses between garbage collections, until it could start no process.
 */
export function memoryBudget(inputs: TableInput[], { tables }: Job, memory: number): number {
  const mostTextOf = ({ codec, storedSize = Infinity, expectedSize }: Source): number =>
    codec ? MOST_COMPRESSION * storedSize : expectedSize;
  const mostText = sum(inputs.map(({ sources, textSize = 0 }) => Math.max(sum(sources.map(mostTextOf)), textSize)));
  const fields = tables.flatMap((table) => table.fields);
  const mostFilling = sum(
    fields.flatMap(({ ranges, filler }) =>
      ranges.map(([from, to]) => (to === ROW_END ? 2 : (to - from) * (filler.length + 2))),
    ),
  );
  const partitions = sum(tables.map(({ format }) => format.folder?.partitions.length ?? 0));
  const mostPerByte = MOST_BYTES_PER_BYTE + mostFilling + MOST_PARTITION_BYTES * partitions;
  return Math.min(memory, LEAST_BUDGET + mostPerByte * mostText);
}
