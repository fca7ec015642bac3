// Keeps rows out of Hadoop's shuffle if a Bloom filter of the other table's keys shows that they have no partner.
import { NULL_KEY, type Rows } from '../../base/rows.js';
import { NO_PARTITION } from '../../kernel/entries.js';
import type { Tally } from '../../rules/tally.js';
import type { BloomFilter } from '../hash/bloom-filter.js';

/** Marks each row that the Bloom filter rules out as going to no partition, and counts it as unmatched. */
export function dropMisses(filter: BloomFilter, rows: Rows, table: number, choices: Int32Array, tally: Tally): void {
  const { count, view, keyStarts, keyEnds } = rows;
  for (let row = 0; row < count; row++) {
    if (keyStarts[row] === NULL_KEY || filter.mayHave(view, keyStarts[row], keyEnds[row])) continue;
    choices[row] = NO_PARTITION;
    tally.counts.sides[table].unmatched++;
    tally.unmatchedKey(table, view, keyStarts[row], keyEnds[row], 1);
  }
}
