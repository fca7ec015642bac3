import type { Scope } from '../base/scope.js';
import { FileScanner } from '../formats/delimited/row-scanner.js';
import { Kernel, type KernelSpace } from '../kernel/kernel.js';
import { HeldTables } from '../operators/hash/build-table.js';
import type { Room } from '../operators/hash/key-index.js';
import { HIT_BYTES } from '../operators/hash/match-counts.js';
import { makeRepeatable, sum, type TableInput } from '../plan/inputs.js';
import { expectedRows, type Plan } from '../plan/plan.js';
import type { Prepared } from '../plan/prepared.js';
import { tableRows } from '../plan/read-table.js';
import type { Job, JoinJob } from '../rules/job.js';
import type { Tally } from '../rules/tally.js';

const GZIP_MOST_RATIO = 1032;

/**
 * The plan's room, or less if the inputs cannot need it however short their rows are. A program that runs many small
 * jobs would otherwise pile up unused addresses between garbage collections, until it could start no process.
 */
export function roomToHold(inputs: TableInput[], { tables }: Job, plan: Plan): number {
  const sources = inputs.flatMap((input) => input.sources);
  const mostText = sum(
    sources.map((source) => (source.codec ? GZIP_MOST_RATIO * (source.storedSize ?? Infinity) : source.expectedSize)),
  );
  const mostFilling = Math.max(...tables.map(({ width = 0, filler = '' }) => width * (filler.length + 1)));
  return Math.min(plan.room, 2 ** 22 + (64 + mostFilling) * mostText);
}

export interface Holding {
  held: HeldTables;
  space?: KernelSpace;
}

/** Reads every table but the streamed one into memory. If it throws OutOfRoom, they can all be read again. */
export async function holdTables(
  { job, tables }: Prepared<JoinJob>,
  plan: Plan,
  tally: Tally,
  scope: Scope,
  spaceFor?: (room: Room) => KernelSpace | undefined,
): Promise<Holding> {
  const inputs = tables.filter((_, table) => table !== plan.streamed);
  for (const [table, input] of tables.entries())
    if (table !== plan.streamed) await makeRepeatable(input, job.tables[table].dialect, job, scope);
  const room = { bytes: roomToHold(inputs, job, plan), bytesPerKey: HIT_BYTES };
  const space = spaceFor?.(room);
  const keys = Math.max(...inputs.map(expectedRows));
  const held = HeldTables.create(job, plan.streamed, { ...room, memory: space?.memory.buffer }, keys);
  // The first thread has no use for its area yet.
  const kernel = space && new Kernel(space, 0);
  for (const index of held.tables) {
    const read = { input: tables[index], table: job.tables[index], reading: job, scope, phase: 'loading' };
    for await (const rows of tableRows(read, new FileScanner(read.table, job, undefined, kernel?.scan))) {
      tally.read(index, rows);
      held.add(index, rows);
    }
  }
  return { held, space };
}
