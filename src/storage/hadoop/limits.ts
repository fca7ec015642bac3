// How much the driver takes on by itself. Each limit can be changed with -D.
import { usageError } from '../../base/errors.js';

const STOCK_LIMITS = {
  /** The driver keeps about half a kilobyte for each file that it has listed, and refuses to list more than these. */
  'mrjoin.max.files': 2_000_000,
  /** The driver opens up to this many files of a table for their schemas or headers. More are left to a job. */
  'mrjoin.driver.files': 1000,
  /** The driver reads up to this much of a table to answer a question about it. More is left to a job. */
  'mrjoin.driver.bytes': 2 ** 30,
};

export function limitOf(name: keyof typeof STOCK_LIMITS, properties: Record<string, string> = {}): number {
  const given = properties[name];
  if (given === undefined) return STOCK_LIMITS[name];
  if (/^[1-9]\d*$/.test(given)) return Number(given);
  throw usageError(`-D ${name} needs a whole number above 0`, `Leave it out to have ${STOCK_LIMITS[name]}.`);
}
