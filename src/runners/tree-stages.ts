// Runs the stages of --tree. The round of pointer jumping, which doubles the length of each name's route towards its
// root, is repeated until every route has reached the root.
import { cycleError } from '../operators/tree/faults.js';
import type { TreeRound } from '../operators/tree/tree.js';
import { makeRepeatable } from '../plan/inputs.js';
import type { ExchangeStage, RelationName, Stage } from '../plan/stages.js';
import type { Tally } from '../rules/tally.js';
import type { Relation, StageContext } from './runner.js';
import { withLinesOfName } from './tree-lines.js';

/**
 * If a tree needs more than this many rounds of pointer jumping, a trial run measures its paths before they are built,
 * as they might fill the disks.
 */
const JUMPS_BEFORE_TRIAL = 5;

interface RunningPlan {
  context: StageContext;
  relations: Map<RelationName, Relation>;
  /** The counts of the whole run. The method `run` adds each stage's counts to them. */
  tally: Tally;
  run(stage: Stage): Promise<Tally | undefined>;
}

/** Returns the number of rounds that the stages took, if they had any. */
export async function runTreeStages(stages: Stage[], plan: RunningPlan): Promise<number | undefined> {
  const { context, relations, tally } = plan;
  const { job } = context;
  let rounds: number | undefined;
  /** Whether the last round of pointer jumping left names that have not reached their roots. */
  let hasRequests = false;
  let arePathsMeasured = false;

  /** Runs one round, and then deletes the temporary result that the round's output replaces. */
  async function runRound(stage: Stage & ExchangeStage) {
    const replaced = relations.get(stage.output);
    const own = await plan.run(stage);
    await replaced?.remove();
    rounds = (rounds ?? 0) + 1;
    hasRequests = Boolean(own?.counts.extended);
    return own;
  }

  async function jumpToRoots(stage: Stage & ExchangeStage, round: TreeRound): Promise<void> {
    let asked = 0;
    for (let jumps = 0; hasRequests; jumps++) {
      if (jumps === JUMPS_BEFORE_TRIAL && round.buildsPaths && !arePathsMeasured) {
        await jumpToRoots({ ...stage, output: 'trial routes' }, { step: 'jump', isTrial: true });
        await relations.get('trial routes')?.remove();
      }
      const inputs = jumps === 0 ? stage.inputs : [stage.output];
      const own = await runRound({ ...stage, inputs, method: { operator: 'tree', ...round } });
      // In a tree, each round of pointer jumping leaves fewer distinct names at the upper ends of the paths that have
      // not reached a root. If their number has not fallen, those names are members of cycles.
      if (own?.cycleMember !== undefined && own.counts.cycleMembers === asked)
        throw await withLinesOfName(cycleError(own.cycleMember, job), context);
      asked = own?.counts.cycleMembers ?? 0;
    }
    arePathsMeasured = true;
  }

  await makeRepeatable(context.tables[0], job.tables[0].format, job, context.scope);
  for (const [number, stage] of stages.entries()) {
    const findings = structuredClone(tally.counts.findings);
    if (stage.kind !== 'exchange' || stage.method.operator !== 'tree') await plan.run(stage);
    else if (stage.repeats) await jumpToRoots(stage, stage.method);
    else await runRound(stage);
    // A second upload to the cluster scans the same table again, so what it notices about the rows is dropped, or the
    // report would count it twice.
    if (stage.kind === 'upload' && number > 0) tally.counts.findings = findings;
  }
  return rounds;
}
