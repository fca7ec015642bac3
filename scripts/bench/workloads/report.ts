// What the report's examples cost: each join runs as usual, and with --quiet, which collects none.
import * as tables from '../data/tables';
import { timeAgainst } from '../targets';
import { type JoinJob, joinJob } from './join-job';
import { mrjoinJoin } from './mrjoin';
import type { Workload } from './workload';

export const reportWorkloads = (): Workload[] => [
  reportCost('report', 'Cost of the report', joinJob(tables.users, tables.posts)),
  reportCost('report-unmatched', 'Cost of the report, most rows unmatched', joinJob(tables.users, tables.sparsePosts)),
];

function reportCost(id: string, title: string, job: JoinJob): Workload {
  const reporting = { ...mrjoinJoin(job), name: 'default' };
  const quiet = { ...mrjoinJoin(job, ['--quiet']), name: '--quiet' };
  return {
    id,
    title,
    contenders: [reporting, quiet],
    targets: [timeAgainst(reporting.name, quiet.name, { must: 1.05 })],
    runsFactor: 5,
    repeatsAnother: true,
  };
}
