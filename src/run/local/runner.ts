import type { Runner } from '../execute.js';
import { tryInTurn } from '../outcome.js';
import { planJob } from '../plan.js';
import type { Scope } from '../scope.js';
import { broadcast } from './broadcast.js';
import { Lanes } from './lanes.js';
import { partition } from './partition.js';
import { walkGraph } from './walk-graph.js';

export function localRunner(scope: Scope): Runner {
  let lanes: Lanes | undefined;
  return {
    plan: (prepared) => planJob(prepared, scope.settings),

    async commands(prepared, plan) {
      if (plan.strategies[0] !== 'repartition') return [];
      return [(await import('./repartition.js')).repartitionCommand(prepared, plan, scope)];
    },

    run: (prepared, plan, sinks) =>
      tryInTurn(plan, prepared.notes, async (strategy) => {
        if (strategy === 'repartition')
          return (await import('./repartition.js')).repartition(prepared, plan, sinks, scope);
        // The threads start up while the tables are being loaded.
        lanes ??= await Lanes.start(plan.threads, scope);
        const { job } = prepared;
        if (strategy === 'partition') return partition(prepared, plan, sinks, lanes, scope);
        if (job.kind === 'self-join') return walkGraph({ ...prepared, job }, plan, sinks, lanes, scope);
        return broadcast({ ...prepared, job }, plan, sinks, lanes, scope);
      }),
  };
}
