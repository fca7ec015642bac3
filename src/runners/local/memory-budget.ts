import { sum } from '../../base/sum.js';
import type { Job } from '../../operators/job.js';
import type { TableInput } from '../../plan/inputs.js';
import { ROW_END } from '../../rules/layout.js';
import type { Source } from '../../storage/source.js';

/**
 * The most bytes of memory that one byte of input can take in a hash table. The worst case is a table whose rows are
 * only two bytes long.
 */
const MOST_BYTES_PER_BYTE = 64;
/** The highest compression ratio that a gzip file can have. */
const MOST_COMPRESSION = 1032;
/**
 * The most bytes that a partition column adds to a row. Its value comes from a folder's name of at most 255 bytes, each
 * of which may be escaped as two.
 */
const MOST_PARTITION_BYTES = 512;
/**
 * The smallest memory budget. It is kept low because the system zeroes a small heap when it allocates it, which is much
 * of the work of a tiny join.
 */
const LEAST_BUDGET = 1 << 16;

/**
 * Returns how much memory to reserve for a stage's tables: the stage's limit, or less if the inputs cannot possibly
 * need that much. A program that runs many small jobs would otherwise pile up unused address space between garbage
 * collections, until it could not start a process.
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
