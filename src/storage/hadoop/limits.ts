// The limits on how much work the driver does itself for a table on Hadoop. Each limit can be changed with -D.
import { usageError } from '../../base/errors.js';

/**
 * The most bytes of heap that the driver needs for each file of a table. A file needs this much if the table's log
 * names it too.
 */
const HEAP_BYTES_PER_FILE = 1600;

const STOCK_LIMITS = {
  /** The driver refuses a table that has more than this many files. */
  'mrjoin.max.files': 2_000_000,
  /**
   * The driver opens up to this many files of a table for their schemas or headers. For more files, it starts a Hadoop
   * job to read them.
   */
  'mrjoin.driver.files': 1000,
  /** The driver reads up to this many bytes of a table to answer a question about it. For more, it starts a job. */
  'mrjoin.driver.bytes': 2 ** 30,
};

export function limitOf(name: keyof typeof STOCK_LIMITS, properties: Record<string, string> = {}): number {
  const given = properties[name];
  if (given === undefined) return STOCK_LIMITS[name];
  if (/^[1-9]\d*$/.test(given)) return Number(given);
  throw usageError(
    `-D ${name} needs a whole number above 0`,
    `Leave it out to use the default, ${STOCK_LIMITS[name]}.`,
  );
}

/**
 * Returns the most files that may be listed. Unless the user has set that limit, it is lower where Node's heap is
 * small.
 */
export function mostListedFiles(properties: Record<string, string>): number {
  const most = limitOf('mrjoin.max.files', properties);
  if ('mrjoin.max.files' in properties) return most;
  const { getHeapStatistics } = require('node:v8') as typeof import('node:v8');
  return Math.min(most, Math.floor(getHeapStatistics().heap_size_limit / HEAP_BYTES_PER_FILE));
}
