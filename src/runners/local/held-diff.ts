// Partitions the rows of a diff whose old table an earlier stage has already loaded into a hash table.
import type { BuildSide } from '../../operators/hash/build-table.js';
import { NEW, OLD } from '../../rules/diff/comparison.js';
import type { RoutedRun } from '../../tasks/store-runs.js';
import type { StageRead } from '../runner.js';
import { inMorsels } from './broadcast.js';
import { inBlocksOf, type Phase, type WorkerPool } from './worker-pool.js';

/**
 * Partitions only those rows of a diff that may have changed, first the new table's and then the old table's. `routing`
 * is the phase that would otherwise partition all the rows of `reads`.
 */
export async function routeUnequalRows(
  side: BuildSide,
  all: WorkerPool,
  routing: Phase<'route'>,
  reads: StageRead[],
  store: (runs: RoutedRun[]) => void,
): Promise<void> {
  const pool = all.withAreaIn(side.heap);
  const phase = { ...routing, setup: (thread: number) => ({ ...routing.setup(thread), side, thread }) };
  // Most of the new table's rows are unchanged and are dropped before they are partitioned, so each thread can be given
  // twice the usual amount of input at a time.
  await pool.scan({ ...phase, task: 'routeNewRows' }, [{ ...inBlocksOf(2, reads[NEW]), phase: 'comparing' }], store);
  await pool.run({ ...phase, task: 'routeOldRows' }, inMorsels(side.tables[OLD]?.pages ?? []), store);
}
