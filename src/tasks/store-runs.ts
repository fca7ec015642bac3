// Stores each buffer of partitioned rows (a run) that a worker thread fills. It is appended to the thread's temporary
// file if there is one, and is otherwise handed to the driver.
import type { ExchangePlan, Routing, Run } from '../operators/exchange/exchange.js';
import { appendRun, type StoredRun } from '../operators/exchange/spill.js';
import type { Task } from '../operators/task.js';
import type { Tally } from '../rules/tally.js';
import { type OpenFile, ScratchFile } from '../storage/scratch-file.js';

/**
 * A buffer of partitioned rows (a run) as a worker thread returns it: either its place in the thread's temporary file,
 * or the rows themselves, for the driver to store.
 */
export type RoutedRun = StoredRun | (Run & { table: number });

export type RouteSetup = ExchangePlan & { runBytes: number; file?: OpenFile };

/** Makes a task that sorts rows by partition, and whose full buffers go to the thread's file, or else to the driver. */
export function storingRuns<Input>(
  { file, runBytes }: RouteSetup,
  tally: Tally,
  routerOf: (routing: Routing) => Task<Input>,
): Task<Input, RoutedRun[]> {
  const scratch = file && new ScratchFile(file.folder, file.descriptor);
  const runs: RoutedRun[] = [];
  const write = (table: number, run: Run): void => {
    runs.push(scratch ? appendRun(scratch, table, run) : { ...run, table, bytes: Buffer.from(run.bytes) });
  };
  return { ...routerOf({ tally, runBytes, exchange: { write } }), result: () => runs.splice(0) };
}
