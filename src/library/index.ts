// The package's entry point. It never prints, exits or installs a signal handler.
import type { Input } from '../options/options.js';
import { type JoinOptions, joinCall, type SelfJoinOptions } from './call.js';
import { Job } from './job.js';

export { type ErrorCode, JoinError } from '../base/errors.js';
export type { Progress } from '../base/scope.js';
export type { Input, NamedStream } from '../options/options.js';
export type { Columns, Size } from '../options/value-types.js';
export type { JoinType } from '../rules/join-types.js';
export type { NearMiss } from '../rules/near-misses.js';
export type { Cycles, Report, SideReport } from '../rules/report.js';
export type { GraphCounts } from '../rules/tally.js';
export type { JoinOptions, SelfJoinOptions, StepOptions } from './call.js';
export type { Job };

/** Joins two tables. Nothing is read until the job is iterated, run or explained. */
export function join(left: Input, right: Input, options?: JoinOptions): Job;
/** Joins two or more tables on one key. */
export function join(tables: Input[], options?: JoinOptions): Job;
/** Joins one table to that of each step in turn. */
export function join(table: Input, options: JoinOptions & Required<Pick<JoinOptions, 'with'>>): Job;
export function join(first: unknown, second?: unknown, third?: unknown): Job {
  return new Job(joinCall(first, second, third));
}

/** Finds the grandparents or ancestors in a table of `child parent` edges. */
export function selfJoin(edges: Input, options: SelfJoinOptions = {}): Job {
  return new Job({ kind: 'self-join', inputs: [edges], options });
}
