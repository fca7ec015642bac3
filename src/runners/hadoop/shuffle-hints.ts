// Before a shuffle, the driver may build a Bloom filter to make it smaller, and look for hot keys to make it more even.

import { textAt } from '../../base/bytes.js';
import { NULL_KEY, type Rows } from '../../base/rows.js';
import type { ByteText } from '../../base/text.js';
import type { Scanner } from '../../formats/format.js';
import { Kernel } from '../../kernel/kernel.js';
import type { HotKeys } from '../../operators/exchange/exchange.js';
import { BloomFilter } from '../../operators/hash/bloom-filter.js';
import type { Job } from '../../operators/job.js';
import { scannerOf } from '../../operators/table-scanner.js';
import { expectedRows } from '../../plan/prepared.js';
import { tableRows } from '../../plan/read-table.js';
import { Tally } from '../../rules/tally.js';
import { readOf, type StageContext } from '../runner.js';

const SAMPLED_FILES = 3;
const SAMPLED_ROWS = 50_000;
const MOST_HOT_KEYS = 16;
const MOST_SHARES = 100;

function eachKey(
  { count, view, keyStarts, keyEnds }: Rows,
  visit: (view: DataView, start: number, end: number) => void,
): void {
  for (let row = 0; row < count; row++) if (keyStarts[row] !== NULL_KEY) visit(view, keyStarts[row], keyEnds[row]);
}

/** Reads the smaller of two tables, and returns a Bloom filter of its keys. */
export async function buildFilter(job: Job, table: number, context: StageContext): Promise<BloomFilter> {
  const filter = BloomFilter.forKeys(expectedRows(context.tables[table]));
  for await (const rows of tableRows(readOf(job, table, 'filtering by', context), keyScanner(job, table))) {
    eachKey(rows, (view, start, end) => filter.add(view, start, end));
  }
  return filter;
}

function keyScanner(job: Job, table: number): Scanner {
  return scannerOf(job, table, new Tally(job), Kernel.withOwnHeap());
}

/**
 * Samples the first rows of a few of a table's files, and returns its hot keys. A key is hot if its rows alone would be
 * half of one reducer's share, or more than one row in 200.
 */
export async function findHotKeys(
  job: Job,
  table: number,
  reducers: number,
  context: StageContext,
): Promise<HotKeys | undefined> {
  const input = context.tables[table];
  const scanner = keyScanner(job, table);
  const stride = Math.ceil(input.sources.length / SAMPLED_FILES);
  const counts = new Map<ByteText, number>();
  let total = 0;
  for (const source of input.sources.filter((own, index) => own.repeatable && index % stride === stride >> 1)) {
    const enough = total + SAMPLED_ROWS;
    for await (const rows of tableRows({ ...readOf(job, table, 'sampling', context), only: source }, scanner)) {
      eachKey(rows, (view, start, end) => {
        const key = textAt(view, start, end);
        counts.set(key, (counts.get(key) ?? 0) + 1);
      });
      total += rows.count;
      if (total >= enough) break;
    }
  }
  const hot = [...counts].filter(([, count]) => count > Math.max(1, total / Math.min(2 * reducers, 200)));
  const keys = hot
    .sort((a, b) => b[1] - a[1])
    .slice(0, MOST_HOT_KEYS)
    .map(([key]) => key);
  // A hot key's rows are divided into several shares for each reducer, which evens the load out better than one each.
  return keys.length === 0 ? undefined : { keys, shares: Math.min(4 * reducers, MOST_SHARES) };
}
