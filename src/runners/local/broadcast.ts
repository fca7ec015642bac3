import { readFileSync } from 'node:fs';
import type { Scope } from '../../base/scope.js';
import { kernelSpace } from '../../kernel/kernel.js';
import { HashJoin } from '../../operators/hash/hash-join.js';
import { arenaBytes } from '../../operators/hash/key-index.js';
import { addHits, HIT_BYTES, noHits } from '../../operators/hash/match-counts.js';
import { expectedSize, sum } from '../../plan/inputs.js';
import type { Plan } from '../../plan/plan.js';
import type { Prepared } from '../../plan/prepared.js';
import type { JoinJob } from '../../rules/job.js';
import { Tally } from '../../rules/tally.js';
import { bundlePath } from '../command.js';
import { holdTables } from '../hold.js';
import { type Outcome, type Sinks, writeChunks } from '../outcome.js';
import type { Lanes } from './worker-pool.js';

/** Holds all tables but one in shared memory, and streams that one past them on every thread. */
export async function broadcast(
  prepared: Prepared<JoinJob>,
  plan: Plan,
  sinks: Sinks,
  lanes: Lanes,
  scope: Scope,
): Promise<Outcome> {
  const { job, tables } = prepared;
  const { streamed } = plan;
  if (job.tables[streamed].unique) await checkStreamedKeys(prepared, plan, scope);
  const tally = new Tally(job);
  const { held, space } = await holdTables(prepared, plan, tally, scope, (room) =>
    sum(tables.map(expectedSize)) < job.tuning.kernelBytes
      ? undefined
      : kernelSpace(readFileSync(bundlePath('kernel.wasm')), arenaBytes(room), lanes.count),
  );
  const probing = lanes.within(plan.room - held.index.bytesUsed, HIT_BYTES * held.index.size);
  const hits = Array.from({ length: probing.count }, () => noHits(held.index.size));
  await probing.scan(
    { engine: 'probe', setup: (lane) => ({ job, image: held.image, hits: hits[lane], space, lane }), tally, sinks },
    { input: tables[streamed], table: job.tables[streamed], reading: job, scope, phase: 'joining' },
  );
  for (const other of hits.slice(1)) addHits(hits[0], other);
  await writeChunks(new HashJoin(job, held, tally).finish(hits[0]), sinks);
  return { tally };
}

/** A repeat is found while a table is being held, so the streamed table's keys are held once by themselves. */
async function checkStreamedKeys(prepared: Prepared<JoinJob>, plan: Plan, scope: Scope): Promise<void> {
  const job = { ...prepared.job, tables: prepared.job.tables.map((table) => ({ ...table, keep: [] })) };
  await holdTables({ ...prepared, job }, { ...plan, streamed: 1 - plan.streamed }, new Tally(job), scope);
}
