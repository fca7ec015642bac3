// Turns a job and the sizes of its tables into the stages that run it. A plan is made for each strategy that
// `choose-strategy.ts` lists. The join's own stages come first, and a sort or a download of the result may follow.

import { sum } from '../base/sum.js';
import { INNER } from '../formats/format.js';
import { groupsByKeys, groupsPairs, isFuzzy, type Job, type JoinJob, type Ordering } from '../operators/job.js';
import { asBroadcast, isOrdered, LEFT, RIGHT } from '../operators/ordered/ordering.js';
import { SORTED_ROW_OVERHEAD } from '../operators/sorted/sorted-partitions.js';
import { keepsUnmatchedRows } from '../rules/join-types.js';
import { withGroupStages } from './aggregates/group-stages.js';
import { buildSizeOf, type Choice, chooseStrategy, type PlanSettings } from './choose-strategy.js';
import { holdingStages, withLargerPartitions } from './diff/holding.js';
import { expectedSize } from './inputs.js';
import { withPassThrough } from './pass-through.js';
import { selfJoinStages } from './plan-self-join.js';
import { expectedRows, type Prepared } from './prepared.js';
import { type ChainPosition, type Placed, StageMaker, writing } from './stage-maker.js';
import type { Plan, RelationName, Stage, StageOfStep, Strategy } from './stages.js';

export interface Plans {
  /** The plans to try, in order. Each takes over if the one before it runs out of memory. */
  plans: Plan[];
  reason: string;
  /**
   * The bytes of memory that are available for a broadcast join's build side. `need` is its expected size in memory.
   */
  memory: number;
  need: number;
}

/** The largest table from which a Bloom filter is built. The driver has to read that whole table to build one. */
const LARGEST_FILTER_SOURCE = 2 ** 30;

export function planJob(prepared: Prepared, settings: PlanSettings, position?: ChainPosition): Plans {
  const choice = chooseStrategy(prepared, settings);
  const planner = new Planner(prepared, settings, choice, position ?? { step: 0, total: choice.total });
  const plans = choice.strategies.map((strategy) => ({ strategy, stages: planner.stagesOf(strategy) }));
  return { plans: frozen(plans), reason: choice.reason, memory: choice.memory, need: choice.likelyNeed };
}

/**
 * Plans several steps as one broadcast, which holds every step's right table in memory and streams the probe side once.
 */
export function planFused([first, ...later]: Prepared[], settings: PlanSettings, position: ChainPosition): Plan {
  const fused = later.map(({ job }) => job as JoinJob);
  const planner = new Planner(first, settings, chooseStrategy(first, settings), position, fused);
  return frozen({ strategy: 'broadcast', stages: planner.stagesOf('broadcast') });
}

function frozen<T>(value: T): T {
  if (typeof value !== 'object' || value === null || Object.isFrozen(value)) return value;
  for (const part of Object.values(Object.freeze(value))) frozen(part);
  return value;
}

class Planner extends StageMaker {
  constructor(
    prepared: Prepared,
    settings: PlanSettings,
    choice: Choice,
    position: ChainPosition,
    private readonly fused: JoinJob[] = [],
  ) {
    super(prepared, settings, choice, position);
  }

  stagesOf(strategy: Strategy): Stage[] {
    return withGroupStages(this.ungroupedStages(strategy), (placed, method, runner) =>
      this.exchange(placed, method, undefined, runner),
    );
  }

  private ungroupedStages(strategy: Strategy): Stage[] {
    const { job } = this.prepared;
    const { step, output = 'result' } = this.position;
    const sortsBy = this.resultSortsBy(strategy);
    const isDownloaded = output === 'result' && this.runner === 'hadoop' && !this.settings.resultOnHadoop;
    const stages = this.joinStages(job, strategy, sortsBy || isDownloaded ? 'rows' : output).map((stage) => ({
      step,
      ...stage,
    }));
    const last = stages[stages.length - 1];
    const input = 'output' in last ? last.output : output;
    if (input === output) return stages;

    const { tables, outputs, update, finish, groupings, ...written } = writing(this.fused.at(-1) ?? job, output);
    const table = {
      ...tables[0],
      format: INNER,
      keyCells: undefined,
      computing: undefined,
      unique: undefined,
      saveUnmatched: undefined,
    };
    const kept = job.kind === 'self-join' && { finish };
    const lines = {
      job: { ...written, tables: [table], outputs: outputs.slice(0, 1), ...kept },
      inputs: [input],
      output,
    };
    const finishing: StageOfStep = sortsBy
      ? this.sort(lines, job.kind === 'join' || job.tree ? 'key' : 'cells', isDownloaded)
      : { kind: 'write', ...this.resources(isDownloaded ? 'local' : this.runner), ...lines };
    return [...stages, { ...finishing, step: step + this.fused.length }];
  }

  /** Returns the order into which the result has to be sorted after the join, or undefined if it needs no sort. */
  private resultSortsBy(strategy: Strategy): Ordering['sortsBy'] {
    const job = this.fused.at(-1) ?? this.prepared.job;
    const grouping = groupsByKeys(job);
    if (grouping) return grouping.sortKeys && 'key';
    const keepsOrder = this.settings.sorted || this.choice.keepsLeftOrder;
    return keepsOrder || !groupsPairs(job) ? this.sortsBy(strategy) : undefined;
  }

  /**
   * Returns what the join has to prefix each output row with for a later sort: the row's key, its position in the
   * input, or nothing. Where --agg groups the joined rows by their left row, this prefix also tells the left rows
   * apart.
   */
  private sortsBy(strategy: Strategy): Ordering['sortsBy'] {
    const { job } = this.prepared;
    if (groupsPairs(job)) return this.settings.sorted ? 'key' : 'input';
    if (this.settings.sorted) return job.kind === 'self-join' || isOrdered(job) || isFuzzy(job) ? 'key' : undefined;
    // Only a broadcast keeps the left rows in their order. Any other strategy has to sort them back into it.
    return this.choice.keepsLeftOrder && strategy !== 'broadcast' ? 'input' : undefined;
  }

  private joinStages(given: Job, strategy: Strategy, output: RelationName): StageOfStep[] {
    if (given.kind === 'self-join') return selfJoinStages(given, strategy, output, this);
    const sortsBy = this.sortsBy(strategy);
    const job = isOrdered(given)
      ? { ...given, ordering: { ...given.ordering, sortsBy } }
      : { ...given, numbered: Boolean(sortsBy) };
    const placed = this.placed(job);
    return strategy === 'broadcast'
      ? this.broadcast({ ...placed, job: asBroadcast(job) }, output)
      : this.partition(placed, output);
  }

  private broadcast(placed: Placed<JoinJob>, output: RelationName): StageOfStep[] {
    const { probe } = this.choice;
    const { job } = placed;
    const build = { kind: 'build', ...this.resources('local'), ...placed, probe, need: this.needFor(probe) } as const;
    if (job.diff) {
      const rows = { ...placed, job: writing(job, output), output };
      return holdingStages(build, this.exchange(rows, { operator: 'diff', isOldHeld: true }, 0));
    }
    // --validate finds repeated keys while a hash table is built. To check the probe side, an extra stage builds a hash
    // table of only its keys.
    const keysAlone = { ...job, tables: job.tables.map((table) => ({ ...table, fields: [] })) };
    const validation = job.tables[probe].unique
      ? [{ ...build, job: keysAlone, probe: 1 - probe, need: Infinity, onlyValidates: true }]
      : [];
    const builds = this.fused.map((own, index) => ({
      ...build,
      job: own,
      probe: 0,
      need: Infinity,
      step: this.position.step + 1 + index,
    }));
    const fused = this.fused.map((own, index, all) => (index === all.length - 1 ? writing(own, output) : own));
    const { uploads, ...reached } = this.withinReach(placed, [probe], output);
    const whole = fused.length > 0 ? { ...reached.job, fused } : reached.job;
    const probing = { ...reached, job: withPassThrough(whole, probe, this.choice.memory - this.choice.likelyNeed) };
    return [...validation, build, ...builds, ...uploads, { kind: 'probe', ...this.resources(), ...probing, probe }];
  }

  /**
   * Returns the memory to reserve for the build side. The size of compressed text is only a guess, so a compressed
   * table may take all the memory.
   */
  private needFor(probe: number): number {
    const isGuessed = this.prepared.tables.some(
      ({ sources }, table) => table !== probe && sources.some(({ codec }) => codec),
    );
    return isGuessed ? Infinity : this.choice.need;
  }

  private partition(placed: Placed<JoinJob>, output: RelationName): StageOfStep[] {
    const { tables } = this.prepared;
    const { probe, total, need } = this.choice;
    const { uploads, ...reached } = this.withinReach(placed, [...tables.keys()], output);
    const { job } = reached;
    const onHadoop = this.runner === 'hadoop';
    if (job.oneToOne && isOrdered(job)) {
      // All rows of a key must stay in one partition, so a partition may take all the memory. Fewer threads then join
      // the partitions.
      const stage = this.exchange(reached, { operator: 'closest' }, need);
      return [...uploads, { ...stage, partitionMemory: Math.ceil(Math.max(stage.memory, stage.partitionMemory)) }];
    }
    if (isOrdered(job)) {
      // Locally, partitions are balanced by their right rows, as only those are held in memory. On Hadoop both tables
      // count, so that the reducers get equal work.
      const balanced = onHadoop ? [LEFT, RIGHT] : [RIGHT];
      return [
        ...uploads,
        this.exchange(reached, { operator: 'ordered', balanced, expectedRows: tables.map(expectedRows) }, need),
      ];
    }
    const needToSort = sum(tables.map((table) => buildSizeOf(table, SORTED_ROW_OVERHEAD)));
    const hints =
      onHadoop && tables.length === 2 && total >= this.settings.tuning.inlineBytes && !job.tables[probe].unique;
    // The Bloom filter and the search for hot keys each read a table a second time, which a pipe does not allow.
    const isRepeatable = (table: number) => tables[table].sources.every((source) => source.repeatable);
    const filters = hints && !job.diff && isRepeatable(1 - probe) && this.canFilter(job);
    if (this.settings.sorted && !job.numbered) {
      const stage = this.exchange(
        reached,
        job.diff ? { operator: 'sorted diff' } : { operator: 'merge', probe },
        needToSort,
      );
      // On Hadoop, a sorted result comes from one reducer, which divides its input into key ranges by itself. That
      // saves the job that would sample the tables to choose ranges for several reducers.
      return [...uploads, onHadoop ? { ...stage, partitions: 1, filters } : stage];
    }
    if (job.oneToOne) return [...uploads, this.exchange(reached, { operator: 'in-turn' }, needToSort)];
    if (job.diff)
      return [...uploads, withLargerPartitions(this.exchange(reached, { operator: 'diff' }, total), needToSort)];
    const findsHotKeys = hints && isRepeatable(probe) && this.reducers > 1;
    const held = job.tables[probe].unique ? need + buildSizeOf(tables[probe]) : need;
    return [...uploads, { ...this.exchange(reached, { operator: 'hash', probe }, held), filters, findsHotKeys }];
  }

  private canFilter(job: JoinJob): boolean {
    const { probe } = this.choice;
    const sizes = this.prepared.tables.map(expectedSize);
    const wantsUnmatched = keepsUnmatchedRows(job.type, probe) || job.tables[probe].saveUnmatched;
    return !wantsUnmatched && sizes[1 - probe] <= Math.min(sizes[probe] / 4, LARGEST_FILTER_SOURCE);
  }
}
