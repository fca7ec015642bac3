// What the driver can learn before a shuffle to make it smaller or more even.

import { textAt } from '../../base/bytes.js';
import { NULL_KEY, type Rows } from '../../base/rows.js';
import type { Scope } from '../../base/scope.js';
import type { ByteText } from '../../base/text.js';
import { BloomFilter } from '../../operators/hash/bloom-filter.js';
import { expectedRows, type Plan } from '../../plan/plan.js';
import type { Prepared } from '../../plan/prepared.js';
import { tableRows } from '../../plan/read-table.js';
import type { JoinJob } from '../../rules/job.js';
import type { Spread } from '../../tasks/task-spec.js';
import { MOST_SHARES } from '../../tasks/wire.js';

const SAMPLED_FILES = 3;
const SAMPLED_ROWS = 50_000;
const MOST_HOT_KEYS = 16;

function eachKey(
  { count, keyView, keyStarts, keyEnds }: Rows,
  visit: (view: DataView, start: number, end: number) => void,
): void {
  for (let row = 0; row < count; row++) if (keyStarts[row] !== NULL_KEY) visit(keyView, keyStarts[row], keyEnds[row]);
}

/** The keys of the smaller of two tables. */
export async function buildFilter({ job, tables }: Prepared<JoinJob>, plan: Plan, scope: Scope): Promise<BloomFilter> {
  const index = 1 - plan.streamed;
  const filter = BloomFilter.forKeys(expectedRows(tables[index]));
  const table = { ...job.tables[index], keep: undefined, filler: undefined };
  for await (const rows of tableRows({ input: tables[index], table, reading: job, scope, phase: 'filtering by' })) {
    eachKey(rows, (view, start, end) => filter.add(view, start, end));
  }
  return filter;
}

/** Looks at the start of a few of the largest table's files. A key is hot if it would fill half a reducer by itself. */
export async function findHotKeys(
  { job, tables }: Prepared<JoinJob>,
  plan: Plan,
  scope: Scope,
): Promise<Spread | undefined> {
  const { streamed, reducers } = plan;
  const input = tables[streamed];
  const stride = Math.ceil(input.sources.length / SAMPLED_FILES);
  const counts = new Map<ByteText, number>();
  let total = 0;
  for (const source of input.sources.filter((own, index) => own.repeatable && index % stride === stride >> 1)) {
    const enough = total + SAMPLED_ROWS;
    for await (const rows of tableRows({
      input,
      only: source,
      table: job.tables[streamed],
      reading: job,
      scope,
      phase: 'sampling',
    })) {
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
  // Shares fall on reducers by hash, so several for each even out better than one.
  return keys.length === 0 ? undefined : { table: streamed, keys, shares: Math.min(4 * reducers, MOST_SHARES) };
}
