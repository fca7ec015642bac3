// Lists the stages that run a self-join under a given strategy.
import { INNER } from '../formats/format.js';
import type { Method } from '../operators/exchange/exchange.js';
import { isTree, type SelfJoinJob } from '../operators/job.js';
import { plannedRounds } from '../rules/rounds.js';
import { type StageMaker, writing } from './stage-maker.js';
import type { RelationName, StageOfStep, Strategy } from './stages.js';

export function selfJoinStages(
  job: SelfJoinJob,
  strategy: Strategy,
  output: RelationName,
  maker: StageMaker,
): StageOfStep[] {
  if (!isTree(job)) return graphStages(job, strategy, output, maker);
  if (strategy === 'broadcast')
    return [
      { kind: 'tree', ...maker.resources(), ...maker.placed(writing(job, output)), need: maker.choice.need, output },
    ];
  return (require('./plan-tree.js') as typeof import('./plan-tree.js')).treeRounds(job, output, maker);
}

function graphStages(job: SelfJoinJob, strategy: Strategy, output: RelationName, maker: StageMaker): StageOfStep[] {
  const { uploads, ...reached } = maker.withinReach(maker.placed(job), [0], output);
  const { total, need } = maker.choice;
  // A self-join's edge is a short row and is stored under both its child and its parent, so it takes many times its
  // size in memory. Partitions are made smaller by that factor, so that they fit in the processor's cache.
  const perByte = job.ancestry.goal === 'components' ? 8 : 32;
  const edges = maker.exchange(reached, { operator: 'edges' }, maker.runner === 'local' ? perByte * total : need);
  if (job.ancestry.goal === 'grandparents') return [...uploads, edges];
  if (strategy !== 'repartition')
    return [{ ...edges, kind: 'walk', job: reached.job, onDisk: strategy === 'partition' }];

  const isClosure = job.ancestry.goal === 'closure';
  // After a self-join's first round, only --closure still collects examples for the report: the names on cycles.
  const ofRoutes: SelfJoinJob = {
    ...job,
    tables: [{ ...job.tables[0], format: INNER }],
    maxRowBytes: 4 * job.maxRowBytes + 32,
    diagnose: job.diagnose && isClosure,
  };
  const stages = plannedRounds(job.ancestry).map(({ round, repeats }): StageOfStep => {
    const written = round.last ? output : 'routes';
    const { job: own, inputs } =
      round.number === 1
        ? { ...reached, job: { ...reached.job, outputs: job.outputs, finish: job.finish } }
        : { job: ofRoutes, inputs: ['routes' as const] };
    const placed = { job: writing(own, written), inputs, output: written };
    const method: Method = 'step' in round ? { operator: 'components', round } : { operator: 'routes', round };
    return { ...maker.exchange(placed, method), repeats };
  });
  return [...uploads, ...stages];
}
