// Runs mrjoin-reduce when the driver has started it on Hadoop. It joins one partition of the shuffle after another, and
// adds up the reports that mappers have sent it. In a job whose mappers do all the work, it only adds up their reports.

import { readSync } from 'node:fs';
import { operatorOf } from '../../operators/exchange/operators.js';
import type { MatchCounts } from '../../operators/hash/match-counts.js';
import { addPackedCounts, packMatchCounts } from '../../operators/hash/serialise.js';
import { Tally } from '../../rules/tally.js';
import { heartbeat } from '../hadoop-env.js';
import { runTask } from '../run-task.js';
import { partitionsIn } from '../shuffle-records.js';
import { partFilesOf } from '../side-files.js';
import { surveyOf } from '../surveys/surveys.js';
import { endTask, REPORT_TABLE, type TaskReport, takingReports } from '../task-reports.js';
import type { TaskSpec } from '../task-spec.js';

const read = (into: Buffer): number => readSync(0, into);

export async function reduceForDriver(spec: TaskSpec): Promise<void> {
  // The mappers' tallies are added up apart from this reducer's own, because the mappers have already reported theirs
  // as Hadoop counters.
  const total = spec.task === 'survey' ? undefined : new Tally(spec.job);
  const results = mergerOf(spec);
  let tasks = 1;
  const add = (report: TaskReport): void => {
    tasks += report.tasks;
    if (report.tally) total?.merge(report.tally);
    if (report.result !== undefined) results?.add(report.result);
    heartbeat('adding up reports');
  };
  if (spec.task === 'route') {
    const [operator, tally] = [operatorOf(spec), new Tally(spec.job)];
    const reading = {
      tables: spec.job.tables.length,
      streamed: operator.streamedTable?.(spec),
      memory: spec.memory / 4,
    };
    const partitions = takingReports(partitionsIn(read, reading), add);
    const joiner = operator.joiner(spec, { tally, heartbeat });
    await runTask('reduce', joiner, partitions, tally, partFilesOf(spec, 'reduce'));
    total?.merge(tally.toJSON());
  } else for (const _ of takingReports(partitionsIn(read, { tables: 1, streamed: REPORT_TABLE }), add));
  endTask('reduce', { tasks, tally: total?.toJSON(), result: results?.merged() });
}

interface Merger {
  add(result: unknown): void;
  merged(): unknown;
}

/** Returns an object that merges the results that the job's mappers report, or undefined if they report none. */
function mergerOf(spec: TaskSpec): Merger | undefined {
  if (spec.task === 'sample') {
    const chooser = operatorOf(spec).sampling?.chooser(spec);
    return chooser && { add: chooser.add, merged: chooser.splitPoints };
  }
  if (spec.task === 'probe') {
    let sum: MatchCounts[] = [];
    return {
      add(packed: string) {
        sum = addPackedCounts(sum, packed);
      },
      merged: () => packMatchCounts(sum),
    };
  }
  if (spec.task !== 'survey') return undefined;
  const { merge } = surveyOf(spec.question);
  let answer: unknown;
  return {
    add(later) {
      answer = answer === undefined ? later : merge(answer, later);
    },
    merged: () => answer,
  };
}
