import type { Job } from '../../join/job.js';
import { type Sink, toTempFile } from '../../table/sink.js';
import { formatTo, type Outcome } from '../outcome.js';
import type { Scope } from '../scope.js';
import { runPipeline, sortCommand } from './pipeline.js';

/** Has `run` write the job's rows in the inner form, and passes them on in byte order. */
export async function sortResult(
  job: Job,
  sink: Sink,
  scope: Scope,
  run: (sink: Sink) => Promise<Outcome>,
): Promise<Outcome> {
  const path = scope.tempPath();
  const outcome = await toTempFile(path, run);
  const sort = sortCommand(scope, scope.tempFolder(), 0.5);
  scope.progress({ phase: 'sorting', done: 0, unit: 'bytes' });
  await runPipeline([{ ...sort, args: [...sort.args, path] }], {}, scope, (output) => formatTo(sink, output, job));
  return outcome;
}
