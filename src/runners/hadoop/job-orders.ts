// Turns a stage into the description of a Hadoop job, a `JobOrder`: the spec for its tasks, the files that are shipped
// to them, and its number of reducers.

import { sum } from '../../base/sum.js';
import type { ExchangePlan, HotKeys } from '../../operators/exchange/exchange.js';
import { operatorOf } from '../../operators/exchange/operators.js';
import { buildFileOf } from '../../operators/hash/serialise.js';
import { stepsOf } from '../../operators/job.js';
import { planExchange } from '../../plan/exchange-size.js';
import type { ExchangeStage, ProbeStage, Stage, WriteStage } from '../../plan/stages.js';
import { BUILD_FILE, FILTER_FILE, type JobWork } from '../../tasks/task-spec.js';
import type { JobOrder } from './jobs.js';
import type { MapInput } from './splits.js';

export type JobStage = ProbeStage | ExchangeStage | WriteStage;

export const isJobStage = (stage: Stage): stage is Stage & JobStage =>
  ['probe', 'exchange', 'write'].includes(stage.kind);

/** The data that the driver has computed for a job before it starts it, such as hash tables and split points. */
export interface Learned {
  /** The hash tables of each join that the job runs, serialised as bytes. One job may run several joins of a chain. */
  builds?: Uint8Array[][];
  filter?: Uint8Array[];
  hotKeys?: HotKeys;
  splitPoints?: unknown[];
}

/**
 * Returns the plan of a partitioning stage on Hadoop. A sort gets one partition for each reducer, so that its part
 * files are in order, and a reducer splits its partition again if that is too large.
 */
export function exchangePlanOf(stage: ExchangeStage, inputs: MapInput[]): ExchangePlan {
  const plan = planExchange(stage, sum(inputs.map(({ file }) => file.size)));
  return stage.method.operator === 'sort' ? { ...plan, partitions: stage.reducers } : plan;
}

export function orderOf(
  stage: JobStage,
  inputs: MapInput[],
  { builds = [], filter = [], hotKeys, splitPoints }: Learned = {},
): JobOrder<JobWork> {
  if (stage.kind === 'write') return { spec: { task: 'write', job: stage.job }, inputs, reducers: 0 };
  if (stage.kind === 'probe') {
    const files = stepsOf(stage.job).map((_, step) => [buildFileOf(BUILD_FILE, step), builds[step] ?? []]);
    return { spec: { task: 'probe', job: stage.job }, inputs, reducers: 0, shipped: Object.fromEntries(files) };
  }
  const method = stage.method.operator === 'hash' ? { ...stage.method, hotKeys } : stage.method;
  return {
    spec: { task: 'route', ...exchangePlanOf(stage, inputs), method, splitPoints, hasFilter: stage.filters },
    inputs,
    reducers: stage.reducers,
    shipped: stage.filters ? { [FILTER_FILE]: filter } : undefined,
  };
}

/**
 * Returns the description of the job that samples the tables first, if the stage partitions rows by range and so needs
 * split points.
 */
export function samplingOrderOf(stage: JobStage, inputs: MapInput[]): JobOrder<JobWork> | undefined {
  if (stage.kind !== 'exchange' || !operatorOf(stage).sampling) return undefined;
  const plan = exchangePlanOf(stage, inputs);
  return plan.partitions === 1 ? undefined : { spec: { task: 'sample', ...plan }, inputs, reducers: 0 };
}
