import type { Scope } from '../../base/scope.js';
import type { Settings } from '../../options/settings.js';
import type { Job } from '../../rules/job.js';
import { type Sink, toTempFile } from '../../storage/sink.js';
import { formatTo, type Outcome } from '../outcome.js';
import { runPipeline, sortCommand } from './pipeline.js';

/** Has `run` write the job's rows in the inner form, and passes them on in byte order. */
export async function sortResult(
  job: Job,
  sink: Sink,
  settings: Settings,
  scope: Scope,
  run: (sink: Sink) => Promise<Outcome>,
): Promise<Outcome> {
  const path = scope.tempPath();
  const outcome = await toTempFile(path, run);
  const sort = sortCommand(settings, scope.tempFolder(), 0.5);
  scope.progress({ phase: 'sorting', done: 0, unit: 'bytes' });
  await runPipeline([{ ...sort, args: [...sort.args, path] }], {}, scope, (output) => formatTo(sink, output, job));
  return outcome;
}
