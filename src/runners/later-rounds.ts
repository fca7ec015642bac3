// Runs the rounds of a self-join that follow its first. How many there are depends on what each of them finds.
import type { ByteText } from '../base/text.js';
import { INNER } from '../formats/format.js';
import type { ExchangeStage, Stage } from '../plan/stages.js';
import { FIRST_COMPONENT_ROUND, nextComponentRound } from '../rules/components.js';
import type { Counts } from '../rules/counts.js';
import { cycleError } from '../rules/cycles.js';
import { multiplies, roundOf } from '../rules/rounds.js';
import type { Tally } from '../rules/tally.js';
import { cycleInRoutes, longTotalError } from './route-cycle.js';
import type { Relation } from './runner.js';

/** The parts of the running plan that a self-join's later rounds need. */
export interface Rounds {
  /** The name of the user's table. */
  file: string;
  /** The tally of all stages so far. */
  tally: Tally;
  run(stage: Stage): Promise<unknown>;
  /**
   * Returns the counts from the self-join's latest round, and the temporary file of child-to-ancestor paths that the
   * round wrote.
   */
  latest(): { counts: Counts; routes: Relation };
}

/** Runs rounds until the self-join is complete. Returns the keys of one cycle, if a closure has any. */
export async function runLaterRounds(stage: Stage & ExchangeStage, rounds: Rounds): Promise<ByteText[] | undefined> {
  const { job } = stage;
  const { tally, file } = rounds;
  if (stage.method.operator === 'components') return void (await contract(stage, rounds));
  const hasQuantities = job.kind === 'self-join' && multiplies(job.ancestry);
  for (let number = 2; rounds.latest().counts.extended > 0; number++) {
    // Under --multiply, a cycle would keep adding to the totals, and the rounds would never end.
    if (hasQuantities && tally.cycleMember !== undefined) break;
    await rounds.run({ ...stage, method: { operator: 'routes', round: roundOf({ goal: 'closure' }, number) } });
  }
  const { counts, routes } = rounds.latest();
  const cycle = tally.cycleMember === undefined ? undefined : await cycleInRoutes(tally.cycleMember, routes, job);
  if (hasQuantities && cycle) throw cycleError(cycle, job.rules, file);
  if (counts.longTotals > 0) throw await longTotalError(routes, job);
  return cycle;
}

/**
 * Runs the rounds of --components. `stage` was planned as the last round, which writes the result, and the earlier
 * rounds are derived from it.
 */
async function contract(stage: Stage & ExchangeStage, rounds: Rounds): Promise<void> {
  const between = { ...stage, job: { ...stage.job, finish: undefined, outputs: [INNER] }, output: 'routes' as const };
  for (let round = FIRST_COMPONENT_ROUND; !round.last; ) {
    round = nextComponentRound(round, rounds.latest().counts.components, stage.partitionMemory);
    await rounds.run({ ...(round.last ? stage : between), method: { operator: 'components', round } });
  }
}
