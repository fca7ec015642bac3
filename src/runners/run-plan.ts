// Runs a plan's stages in order, and hands each the relations and the build sides that earlier stages have made. If a
// plan runs out of memory before it has written a row, the next plan for the same step takes over.

import { JoinError, noMemoryError } from '../base/errors.js';
import { sum } from '../base/sum.js';
import { type ByteText, counted } from '../base/text.js';
import type { FormatSpec } from '../formats/format.js';
import type { FuzzyBuild } from '../operators/fuzzy/text-index.js';
import type { BuildSide } from '../operators/hash/build-table.js';
import { isTree } from '../operators/job.js';
import type { OrderedBuild } from '../operators/ordered/build-side.js';
import { OutOfRoom } from '../operators/out-of-room.js';
import { settlesTypes } from '../plan/late-types.js';
import type { Plans } from '../plan/plan.js';
import type { Pass } from '../plan/plan-chain.js';
import type { Prepared } from '../plan/prepared.js';
import type { ExchangeStage, Plan, RelationName, Stage, WriteStage } from '../plan/stages.js';
import { roundOfStage } from '../plan/stages.js';
import type { Counts } from '../rules/counts.js';
import { Tally } from '../rules/tally.js';
import { Source } from '../storage/source.js';
import type { Relation, Runner, StageContext, StageResult } from './runner.js';

export interface Outcome {
  tally: Tally;
  /** The names along one cycle of a self-join, from a name back to itself. */
  cycle?: ByteText[];
  rounds?: number;
  notes: string[];
}

export type RunnerOf = (name: Stage['runner']) => Runner;

/**
 * What is needed to run the passes of a job. `sinks` has the result's sink, followed by those for the unmatched rows of
 * each step's tables.
 */
interface RunInputs extends Pick<StageContext, 'sinks' | 'settings' | 'scope'> {
  steps: Prepared[];
  runnerOf: RunnerOf;
  /** The format with which the result's sink was opened. */
  destination: FormatSpec;
}

/**
 * Runs all passes of a job, and returns each step's outcome. If a plan runs out of memory, the step's next plan starts
 * afresh.
 */
export async function runPasses(passes: Pass[], given: RunInputs): Promise<Outcome[]> {
  const relations = new Map<RelationName, Relation>();
  const outcomes: Outcome[] = [];

  async function attempt({ stages }: Plan, steps: number, notes: string[]): Promise<boolean> {
    const first = outcomes.length;
    let hasWritten = false;
    const sinks = given.sinks.map((sink) => ({
      write(bytes: Uint8Array) {
        hasWritten = true;
        return sink.write(bytes);
      },
    }));
    const ran = await new PlanRun(first, steps, relations, { ...given, sinks }).run(stages).catch((error) => {
      if (!(error instanceof OutOfRoom)) throw error;
      // Once rows have been written, no other plan can take over, as it would write the same rows again.
      if (hasWritten) throw noMemoryError('a partition');
    });
    const isLast = ran && first + steps === given.steps.length;
    if (!isLast) await given.runnerOf('local').release(!ran);
    if (!ran) return false;
    outcomes.push(
      ...ran.map((outcome, step) => ({ ...outcome, notes: [...(step === 0 ? notes : []), ...outcome.notes] })),
    );
    await relations.get(`step ${first}`)?.remove();
    return true;
  }

  async function runStep({ plans }: Plans, notes: string[]): Promise<void> {
    for (const [index, plan] of plans.entries()) {
      if (await attempt(plan, 1, notes)) return;
      if (index === plans.length - 1) throw new Error('the last plan outgrew its memory');
      notes.push(`The ${plan.strategy} strategy outgrew its memory, so ${plans[index + 1].strategy} took over.`);
    }
  }

  for (const { fused, steps } of passes) {
    if (fused && (await attempt(fused, steps.length, []))) continue;
    const outgrown = `The tables of ${counted(steps.length, 'step')} did not fit in memory together, so each ran by itself.`;
    for (const [index, step] of steps.entries()) await runStep(step, fused && index === 0 ? [outgrown] : []);
  }
  return outcomes;
}

/**
 * Says whether to free a stage's memory as soon as it ends, because later stages need the room and none of its data.
 */
function freesMemory(stage: Stage): boolean {
  if (stage.kind === 'build') return Boolean(stage.onlyValidates);
  return stage.kind === 'exchange' && stage.output !== 'result' && !stage.isLight;
}

/** One attempt to run a plan. It holds the tallies and the build sides that the plan's stages hand to each other. */
class PlanRun {
  private readonly tallies: Tally[];
  private readonly buildSides: BuildSide[] = [];
  private orderedBuild?: OrderedBuild;
  private fuzzyBuild?: FuzzyBuild;
  private cycle?: ByteText[];
  private rounds?: number;
  /** What the latest round of a self-join counted. */
  private roundCounts?: Counts;

  constructor(
    private readonly firstStep: number,
    steps: number,
    private readonly relations: Map<RelationName, Relation>,
    private readonly given: RunInputs,
  ) {
    this.tallies = given.steps.slice(firstStep, firstStep + steps).map(({ job }) => new Tally(job));
  }

  async run(stages: Stage[]): Promise<Outcome[]> {
    let notes: string[] = [];
    let isGrouped = false;
    for (const planned of isTree(stages[0].job) ? await this.runTree(stages) : stages) {
      isGrouped ||= planned.kind === 'exchange' && planned.method.operator === 'group result';
      const stage = isGrouped ? await this.afterGroupedJoin(planned) : planned;
      if (stage.kind === 'exchange' && stage.repeats) await this.repeat(stage);
      else if (settlesTypes(stage)) notes = await this.writeWithTypes(stage);
      else await this.runStage(stage);
    }
    const { tallies, cycle, rounds } = this;
    return tallies.map((tally) => ({ tally, cycle, rounds, notes: tally === tallies.at(-1) ? notes : [] }));
  }

  /**
   * Runs the stages of --tree. If the result has columns whose types are inferred from all its rows, the stage that
   * writes it is not run, but returned for the caller to run.
   */
  private async runTree(stages: Stage[]): Promise<Stage[]> {
    this.rounds = await (await import('./tree-stages.js')).runTreeStages(
      stages.filter((stage) => !settlesTypes(stage)),
      {
        context: await this.contextOf(0),
        relations: this.relations,
        tally: this.tallies[0],
        run: (own) => this.runStage(own),
      },
    );
    return stages.filter(settlesTypes);
  }

  /**
   * Fits the threads and the memory of a stage that follows a grouped join to the size of that join's output. If the
   * stage will use threads, the join's hash tables are freed first.
   */
  private async afterGroupedJoin(planned: Stage): Promise<Stage> {
    const stage = await (await import('./few-groups.js')).fittedToInput(planned, this.relations);
    if (stage.threads > 0) await this.dropBuildSides();
    return stage;
  }

  private dropBuildSides(): Promise<void> {
    this.buildSides.length = 0;
    this.orderedBuild = undefined;
    this.fuzzyBuild = undefined;
    return this.given.runnerOf('local').release(false);
  }

  /**
   * Runs the last stage of a plan whose column types are inferred from the whole result, in the memory that the join no
   * longer needs. Returns its notes.
   */
  private async writeWithTypes(planned: Stage & WriteStage): Promise<string[]> {
    const { settleStage } = await import('./settle-stage.js');
    const { stage, notes } = settleStage(planned, this.tallies, this.given.destination);
    if (stage.threads > 0) await this.dropBuildSides();
    await this.runStage(stage);
    return notes;
  }

  private async repeat(stage: Stage & ExchangeStage): Promise<void> {
    this.cycle = await (await import('./later-rounds.js')).runLaterRounds(stage, {
      file: this.given.steps[0].tables[0].name,
      tally: this.tallies[0],
      run: (round) => this.runStage(round),
      latest: () => ({ counts: this.roundCounts as Counts, routes: this.relations.get('routes') as Relation }),
    });
  }

  /** Runs one stage on its runner, and keeps what it leaves for the later stages. Returns the stage's own tally. */
  private async runStage(stage: Stage): Promise<Tally | undefined> {
    const round = roundOfStage(stage)?.number;
    const context = await this.contextOf(stage.step, round);
    const runner = this.given.runnerOf(stage.runner);
    const result = await runner.run(stage, context).catch(async (error) => {
      if (!(error instanceof JoinError)) throw error;
      throw await (await import('./locate-error.js')).locateError(error, stage, this.given.steps, context);
    });
    if (round !== undefined) await this.replaceRound(stage, round, result);
    this.keepResult(stage, result);
    if (freesMemory(stage)) await runner.release(false);
    return result.tally;
  }

  /**
   * Records that another round of a self-join has ended. It deletes the paths that the previous round wrote, and
   * forgets that round's count of result rows.
   */
  private async replaceRound({ step }: Stage, round: number, { tally }: StageResult): Promise<void> {
    this.rounds = round;
    this.roundCounts = tally?.counts;
    this.tallies[step - this.firstStep].forgetResult();
    await this.relations.get('routes')?.remove();
  }

  /**
   * Adds a finished stage's counts to the totals of the joins that it ran, and keeps the hash tables or the temporary
   * result that it has made for later stages.
   */
  private keepResult(stage: Stage, result: StageResult): void {
    const tallies = this.tallies.slice(stage.step - this.firstStep);
    const counted = result.tally ? [result.tally, ...result.tally.fused] : [];
    for (const [step, tally] of counted.entries()) tallies[step].merge({ ...tally.toJSON(), fused: [] });
    if (result.buildSide) this.buildSides.push(result.buildSide);
    this.orderedBuild ??= result.orderedBuild;
    this.fuzzyBuild ??= result.fuzzyBuild;
    this.cycle ??= result.cycle;
    if (result.relation && 'output' in stage) this.relations.set(stage.output, result.relation);
  }

  private async contextOf(step: number, round?: number): Promise<StageContext> {
    const { relations, buildSides } = this;
    const { steps, sinks, settings, scope } = this.given;
    const { job, tables } = steps[step];
    const left = await relations.get(`step ${step}`)?.parts();
    const channelsBefore = sum(steps.slice(0, step).map((own) => own.job.tables.length));
    const extended = this.roundCounts?.extended;
    const news = extended ? ` (${counted(extended, 'new pair')} in the last)` : '';
    const ofStep = steps.length > 1 ? `step ${step + 1}: ` : '';
    return {
      job,
      tables: left
        ? tables.with(0, { ...tables[0], textSize: undefined, sources: left.map((part) => new Source(part)) })
        : tables,
      sinks: [sinks[0], ...sinks.slice(1 + channelsBefore)],
      settings,
      scope,
      relations,
      buildSides,
      orderedBuild: this.orderedBuild,
      fuzzyBuild: this.fuzzyBuild,
      phasePrefix: round === undefined ? ofStep : `round ${round}${news}: `,
    };
  }
}
