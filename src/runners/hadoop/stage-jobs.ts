// Runs the Hadoop job of a stage, and moves the unmatched rows that its tasks have written to their outputs.
import { stepsOf } from '../../operators/job.js';
import { Tally } from '../../rules/tally.js';
import type { HadoopFiles } from '../../storage/hadoop/files.js';
import type { HdfsOutput } from '../../storage/hadoop/hdfs-output.js';
import { fileOrigin } from '../../storage/source.js';
import type { JobWork } from '../../tasks/task-spec.js';
import { copyTo, type Relation, type StageContext } from '../runner.js';
import type { JobOutput } from './job-output.js';
import type { JobOrder, Jobs } from './jobs.js';

export interface Ran {
  tally: Tally;
  output: JobOutput;
  /** The results of the tasks, or the one into which a reducer has merged them. */
  results: unknown[];
}

/**
 * Runs a job that writes rows. Unmatched rows whose output lies on Hadoop are written there by the tasks, and only
 * renamed here. Other unmatched rows are copied through the driver. The caller removes the job's side files when it has
 * read what it needs.
 */
export async function runWriting(order: JobOrder<JobWork>, jobs: Jobs, context: StageContext): Promise<Ran> {
  const { job } = order.spec;
  const tables = job.kind === 'join' ? stepsOf(job).flatMap((step) => step.tables) : [];
  const channels = tables.flatMap(({ saveUnmatched }, table) => (saveUnmatched ? [table + 1] : []));
  // `jobs.outputs` lists the outputs of a whole chain of joins, while the stage's sinks leave out those of earlier
  // steps. The two lists end alike, so an output is found by counting back from the end.
  const outputOf = (channel: number): HdfsOutput | undefined => jobs.outputs.at(channel - context.sinks.length);
  const tally = new Tally(job);
  const spec = { ...order.spec, partChannels: channels.filter(outputOf) };
  const { output, results } = await jobs.run({ ...order, spec }, `${context.phasePrefix}joining`, tally);
  for (const channel of channels) {
    const parts = output.partsOf(channel);
    if (parts) await outputOf(channel)?.takeParts(parts);
    else await copyTo(context.sinks[channel], output.read(channel));
  }
  return { tally, output, results };
}

export function relationAt(path: string, files: HadoopFiles): Relation {
  return {
    file: { name: path, path },
    open: async () => files.openAll(path, await files.list(path)),
    parts: async () => (await files.list(path)).map((file) => fileOrigin(file, files)),
    remove: () => files.remove(path),
  };
}
