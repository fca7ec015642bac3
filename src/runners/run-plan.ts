// Runs a plan's stages in order, and hands each what the ones before it left.
import { type ByteText, counted } from '../base/text.js';
import type { BuildSide } from '../operators/hash/build-table.js';
import type { Job } from '../operators/job.js';
import { OutOfRoom } from '../operators/out-of-room.js';
import type { Plan, RelationName, Stage } from '../plan/stages.js';
import { roundOf } from '../rules/rounds.js';
import { Tally } from '../rules/tally.js';
import { cycleInRoutes } from './route-cycle.js';
import type { Relation, Runner, StageContext } from './runner.js';

export interface Outcome {
  tally: Tally;
  /** The keys of one cycle, from a name back to itself. */
  cycle?: ByteText[];
  rounds?: number;
  notes: string[];
}

export type RunnerOf = (name: Stage['runner']) => Runner;
type Given = Pick<StageContext, 'tables' | 'sinks' | 'settings' | 'scope'>;

/** A plan runs out of room before it has written anything, so the next one starts afresh. */
export async function runPlans(plans: Plan[], job: Job, runnerOf: RunnerOf, given: Given): Promise<Outcome> {
  const notes: string[] = [];
  for (const [index, { strategy, stages }] of plans.entries()) {
    const outcome = await new PlanRun(job, runnerOf, given).run(stages).catch((error) => {
      if (!(error instanceof OutOfRoom)) throw error;
    });
    if (outcome) return { ...outcome, notes };
    notes.push(`The ${strategy} strategy outgrew its memory, so ${plans[index + 1].strategy} took over.`);
    await runnerOf('local').release();
  }
  throw new Error('the last plan outgrew its memory');
}

class PlanRun {
  private readonly tally: Tally;
  private readonly relations = new Map<RelationName, Relation>();
  private buildSide?: BuildSide;
  private cycle?: ByteText[];
  private rounds?: number;
  /** How many routes the last round made. */
  private extended = 0;

  constructor(
    job: Job,
    private readonly runnerOf: RunnerOf,
    private readonly given: Given,
  ) {
    this.tally = new Tally(job);
  }

  async run(stages: Stage[]): Promise<Omit<Outcome, 'notes'>> {
    for (const stage of stages) {
      if (stage.kind === 'shuffle' && stage.repeats) await this.repeat(stage);
      else await this.runStage(stage);
    }
    return { tally: this.tally, cycle: this.cycle, rounds: this.rounds };
  }

  private async repeat(stage: Stage & { kind: 'shuffle' }): Promise<void> {
    for (let number = stage.round?.number ?? 1; this.extended > 0; number++) {
      await this.runStage({ ...stage, round: roundOf({ goal: 'closure' }, number) });
    }
    const { cycleMember } = this.tally;
    const routes = this.relations.get(stage.output);
    if (routes && cycleMember !== undefined) this.cycle = await cycleInRoutes(cycleMember, routes, stage.job);
  }

  private async runStage(stage: Stage): Promise<void> {
    const { relations, tally } = this;
    const round = stage.kind === 'shuffle' ? stage.round?.number : undefined;
    const news = round === 1 ? '' : ` (${counted(this.extended, 'new pair')} in the last)`;
    const phasePrefix = round === undefined ? '' : `round ${round}${news}: `;
    const runner = this.runnerOf(stage.runner);
    const result = await runner.run(stage, { ...this.given, relations, buildSide: this.buildSide, phasePrefix });

    if (round !== undefined) {
      this.rounds = round;
      this.extended = result.tally?.counts.extended ?? 0;
      tally.forgetResult();
    }
    if (result.tally) tally.merge(result.tally.toJSON());
    this.buildSide = result.buildSide ?? this.buildSide;
    this.cycle ??= result.cycle;
    // A round's routes go once the next has read them. All else goes at the end of the run.
    if (round !== undefined) await relations.get('routes')?.remove();
    if (result.relation && 'output' in stage) relations.set(stage.output, result.relation);
  }
}
