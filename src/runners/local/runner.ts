import type { Scope } from '../../base/scope.js';
import type { Settings } from '../../options/settings.js';
import { planJob } from '../../plan/plan.js';
import type { Runner } from '../execute.js';
import { tryInTurn } from '../outcome.js';
import { broadcast } from './broadcast.js';
import { partition } from './partition.js';
import { walkGraph } from './walk-graph.js';
import { Lanes } from './worker-pool.js';

export function localRunner(settings: Settings, scope: Scope): Runner {
  let lanes: Lanes | undefined;
  return {
    plan: (prepared) => planJob(prepared, settings),

    async commands(prepared, plan) {
      if (plan.strategies[0] !== 'repartition') return [];
      return [(await import('./repartition.js')).repartitionCommand(prepared, plan, settings)];
    },

    run: (prepared, plan, sinks) =>
      tryInTurn(plan, prepared.notes, async (strategy) => {
        if (strategy === 'repartition')
          return (await import('./repartition.js')).repartition(prepared, plan, sinks, settings, scope);
        // The threads start up while the tables are being loaded.
        lanes ??= await Lanes.start(plan.threads, scope);
        const { job } = prepared;
        if (strategy === 'partition') return partition(prepared, plan, sinks, lanes, scope);
        if (job.kind === 'self-join') return walkGraph({ ...prepared, job }, plan, sinks, lanes, scope);
        return broadcast({ ...prepared, job }, plan, sinks, lanes, scope);
      }),
  };
}
