// Adds the stages that aggregates need to the stages of a join.
//
// A right table that is grouped gets a stage before the one that reads it. On Hadoop that would be a further job, so
// there the join's own shuffle does the work. Before a broadcast, that stage leaves the merging of a small table's
// states to the build stage, which saves a file. A result that is grouped gets a stage after the one that writes it.
import { INNER } from '../../formats/format.js';
import type { ResultGrouping } from '../../operators/aggregate/grouping.js';
import type { Method } from '../../operators/exchange/exchange.js';
import { isFuzzy, type JoinJob, stepsOf } from '../../operators/job.js';
import { RIGHT } from '../../operators/ordered/ordering.js';
import { RESULT } from '../../operators/outputs.js';
import { countPartitions, partitionBytes } from '../exchange-size.js';
import type { ExchangeStage, Inputs, RelationName, Stage } from '../stages.js';

/**
 * Grouping a table counts as light if its scanned cells take at most this share of the memory. No garbage collection is
 * then forced before the join.
 */
const LIGHT_SHARE = 1 / 8;

/**
 * Makes a stage that partitions rows and then processes each partition. Without a `runner`, the stage runs where the
 * rest of the job does.
 */
export type ExchangeMaker = (
  placed: { job: JoinJob; inputs: Inputs; output: RelationName },
  method: Method,
  runner?: Stage['runner'],
) => ExchangeStage;

export function withGroupStages(stages: Stage[], exchange: ExchangeMaker): Stage[] {
  const sorts = stages.some((stage) => stage.kind === 'exchange' && stage.method.operator === 'sort');
  return stages
    .flatMap((stage) => withTableGrouped(stage, exchange))
    .flatMap((stage) => withResultGrouped(stage, exchange, sorts));
}

function withTableGrouped(stage: Stage, exchange: ExchangeMaker): Stage[] {
  const { job, inputs, step } = stage;
  const readsRight = stage.kind === 'exchange' || (stage.kind === 'build' && stage.probe !== RIGHT);
  if (!readsRight || job.kind !== 'join' || !job.tables[RIGHT]?.grouping) return [stage];
  if (stage.kind === 'exchange' && stage.runner === 'hadoop')
    return [{ ...stage, method: { ...stage.method, groupsRight: true }, findsHotKeys: false }];
  const placed = { job: writingInner(job), inputs: [null, null], output: 'groups' as const };
  const { expectedBytes: bytes } = job.tables[RIGHT].grouping;
  const partitions =
    bytes && countPartitions(bytes, 2 * bytes, 'local', 1, partitionBytes(1, stage.memory, job.tuning));
  const isLight = bytes !== undefined && bytes <= LIGHT_SHARE * stage.memory;
  const tables = job.tables.with(RIGHT, { ...job.tables[RIGHT], format: INNER });
  return [
    {
      ...exchange(placed, { operator: 'group table' }, 'local'),
      partitions: partitions || undefined,
      onlyTable: RIGHT,
      isLight,
      leavesStates: isLight && stage.kind === 'build' && stage.runner === 'local' && !isFuzzy(job),
      step,
    },
    { ...stage, job: { ...job, tables }, inputs: inputs.with(RIGHT, 'groups') } as Stage,
  ];
}

function withResultGrouped(stage: Stage, exchange: ExchangeMaker, sorts: boolean): Stage[] {
  const joins = stage.kind === 'probe' || (stage.kind === 'exchange' && stage.method.operator !== 'group table');
  if (!joins || stage.job.kind !== 'join') return [stage];
  const steps = stepsOf(stage.job);
  const last = steps[steps.length - 1];
  const { groupings = [] } = last;
  if (groupings.length === 0) return [stage];

  const { fused } = stage.job;
  const job = fused ? { ...stage.job, fused: fused.with(-1, writingInner(last)) } : writingInner(last);
  const states = { format: INNER, key: [], nullMarker: '', fields: [] };
  const grouping = groupings.map((own, at): Stage => {
    const isLast = at === groupings.length - 1;
    const first: ResultGrouping = own.by === 'keys' ? own : { ...own, keepsSortKey: sorts && isLast };
    const { ordering, numbered, outputs, ...rest } = isLast ? last : writingInner(last);
    const ofStates = {
      ...rest,
      tables: [states],
      outputs: [outputs[RESULT]],
      groupings: [first, ...groupings.slice(at + 1)],
    };
    const placed = { job: ofStates, inputs: ['groups' as const], output: isLast ? stage.output : 'groups' };
    return { ...exchange(placed, { operator: 'group result' }), step: stage.step + steps.length - 1 };
  });
  return [{ ...stage, job, output: 'groups' }, ...grouping];
}

const writingInner = (job: JoinJob): JoinJob => ({ ...job, outputs: job.outputs.with(RESULT, INNER) });
