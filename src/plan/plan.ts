// From a job and the sizes of its tables to the stages that run it.

import { sum } from '../base/sum.js';
import { INNER } from '../formats/format.js';
import type { Method } from '../operators/exchange/exchange.js';
import type { TreeJob } from '../operators/job.js';
import {
  groupsByKeys,
  groupsPairs,
  isFuzzy,
  isTree,
  type Job,
  type JoinJob,
  type Ordering,
  type SelfJoinJob,
} from '../operators/job.js';
import { asBroadcast, isOrdered, LEFT, RIGHT } from '../operators/ordered/ordering.js';
import { SORTED_ROW_OVERHEAD } from '../operators/sorted/sorted-partitions.js';
import { keepsUnmatchedRows } from '../rules/join-types.js';
import { plannedRounds } from '../rules/rounds.js';
import { buildSizeOf, type Choice, chooseStrategy, type PlanSettings } from './choose-strategy.js';
import { holdingStages, withLargerPartitions } from './diff/holding.js';
import { countPartitions, partitionBytes, partitionMemory } from './exchange-size.js';
import { expectedSize } from './inputs.js';
import { withPassThrough } from './pass-through.js';
import { withGroupStages } from './prepare-aggregates-stages.js';
import { expectedRows, type Prepared } from './prepared.js';
import { finishOfPairs } from './self-join-finish.js';
import type {
  ExchangeStage,
  Plan,
  RelationName,
  Resources,
  Stage,
  StageBase,
  StageOfStep,
  Strategy,
} from './stages.js';

export interface Plans {
  /** The first is run. Each of the others takes over if the one before it outgrows memory. */
  plans: Plan[];
  reason: string;
  /** Memory for what is held, and how much that would take. */
  memory: number;
  need: number;
}

/** A step's place in its chain. */
export interface Link {
  step: number;
  /** The text of all the chain's tables. */
  total: number;
  /** Its left table and its result, where those are not the user's. */
  input?: RelationName;
  output?: RelationName;
}

const GIB = 2 ** 30;
const MOST_REDUCERS = 999;
/** A filter is built by the driver, which has to read the smaller table through to do so. */
const LARGEST_FILTER_SOURCE = GIB;

/** The driver sorts this many times `Tuning.spillBytes` in about the time that Hadoop takes to start a job. */
const SPILLS_SORTED_IN_DRIVER = 16;

/** The most bytes of a small job's partitions that stay in memory, and how many that is for each byte of its tables. */
const MOST_IN_MEMORY_BYTES = 32 << 20;
const IN_MEMORY_PER_BYTE = 8;

export function planJob(prepared: Prepared, settings: PlanSettings, link?: Link): Plans {
  const choice = chooseStrategy(prepared, settings);
  const planner = new Planner(prepared, settings, choice, link ?? { step: 0, total: choice.total });
  const plans = choice.strategies.map((strategy) => ({ strategy, stages: planner.stagesOf(strategy) }));
  return { plans: frozen(plans), reason: choice.reason, memory: choice.memory, need: choice.likelyNeed };
}

/** Holds every step's right table, and reads the first step's probe side once. */
export function planFused([first, ...later]: Prepared[], settings: PlanSettings, link: Link): Plan {
  const fused = later.map(({ job }) => job as JoinJob);
  const planner = new Planner(first, settings, chooseStrategy(first, settings), link, fused);
  return frozen({ strategy: 'broadcast', stages: planner.stagesOf('broadcast') });
}

function frozen<T>(value: T): T {
  if (typeof value !== 'object' || value === null || Object.isFrozen(value)) return value;
  for (const part of Object.values(Object.freeze(value))) frozen(part);
  return value;
}

class Planner {
  private readonly runner: Stage['runner'];

  constructor(
    private readonly prepared: Prepared,
    private readonly settings: PlanSettings,
    private readonly choice: Choice,
    private readonly link: Link,
    private readonly fused: JoinJob[] = [],
  ) {
    this.runner = settings.runner;
  }

  stagesOf(strategy: Strategy): Stage[] {
    return withGroupStages(this.ungroupedStages(strategy), (placed, method, runner) =>
      this.exchange(placed, method, undefined, runner),
    );
  }

  private ungroupedStages(strategy: Strategy): Stage[] {
    const { job } = this.prepared;
    const { step, output = 'result' } = this.link;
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

  /**
   * Sorts finished rows. Reducers do that if the tables are large and the rows are to stay on Hadoop. A result that the
   * user asked to have sorted is one part file, so it takes one reducer.
   */
  private sort(lines: Placed<Job> & { output: RelationName }, by: 'key' | 'cells', isDownloaded: boolean) {
    const isSmall = this.link.total <= SPILLS_SORTED_IN_DRIVER * this.settings.tuning.spillBytes;
    const stage = this.exchange(
      lines,
      { operator: 'sort', by },
      undefined,
      isSmall || isDownloaded ? 'local' : this.runner,
    );
    return lines.output === 'result' ? { ...stage, reducers: 1 } : stage;
  }

  /** Says by what the result has to be sorted afterwards, if the join itself does not give it in order. */
  private resultSortsBy(strategy: Strategy): Ordering['sortsBy'] {
    const job = this.fused.at(-1) ?? this.prepared.job;
    const grouping = groupsByKeys(job);
    if (grouping) return grouping.sortKeys && 'key';
    const keepsOrder = this.settings.sorted || this.choice.keepsLeftOrder;
    return keepsOrder || !groupsPairs(job) ? this.sortsBy(strategy) : undefined;
  }

  /**
   * Returns which sort key the join has to put in front of each row. Where --agg groups pairs by their left row, that
   * key also tells the left rows apart.
   */
  private sortsBy(strategy: Strategy): Ordering['sortsBy'] {
    const { job } = this.prepared;
    if (groupsPairs(job)) return this.settings.sorted ? 'key' : 'input';
    if (this.settings.sorted) return job.kind === 'self-join' || isOrdered(job) || isFuzzy(job) ? 'key' : undefined;
    // Only a held right table leaves the left rows in their order.
    return this.choice.keepsLeftOrder && strategy !== 'broadcast' ? 'input' : undefined;
  }

  private joinStages(given: Job, strategy: Strategy, output: RelationName): StageOfStep[] {
    if (isTree(given)) return this.tree(given, strategy, output);
    if (given.kind === 'self-join') return this.selfJoin(given, strategy, output);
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
    // A repeat shows when a hash table is built, so the probe side's keys are first built into one by themselves.
    const keysAlone = { ...job, tables: job.tables.map((table) => ({ ...table, fields: [] })) };
    const validation = job.tables[probe].unique
      ? [{ ...build, job: keysAlone, probe: 1 - probe, need: Infinity, onlyValidates: true }]
      : [];
    const builds = this.fused.map((own, index) => ({
      ...build,
      job: own,
      probe: 0,
      need: Infinity,
      step: this.link.step + 1 + index,
    }));
    const fused = this.fused.map((own, index, all) => (index === all.length - 1 ? writing(own, output) : own));
    const { uploads, ...reached } = this.withinReach(placed, [probe], output);
    const whole = fused.length > 0 ? { ...reached.job, fused } : reached.job;
    const probing = { ...reached, job: withPassThrough(whole, probe, this.choice.memory - this.choice.likelyNeed) };
    return [...validation, build, ...builds, ...uploads, { kind: 'probe', ...this.resources(), ...probing, probe }];
  }

  /** The size of compressed text is only a guess, so the tables may then take all the memory that there is. */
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
      // A key is never divided, so a partition may take all the memory. Fewer threads then join the partitions.
      const stage = this.exchange(reached, { operator: 'closest' }, need);
      return [...uploads, { ...stage, partitionMemory: Math.ceil(Math.max(stage.memory, stage.partitionMemory)) }];
    }
    if (isOrdered(job)) {
      // Only right rows are held, but each reducer should have as much to do as the others.
      const balanced = onHadoop ? [LEFT, RIGHT] : [RIGHT];
      return [
        ...uploads,
        this.exchange(reached, { operator: 'ordered', balanced, expectedRows: tables.map(expectedRows) }, need),
      ];
    }
    const needToSort = sum(tables.map((table) => buildSizeOf(table, SORTED_ROW_OVERHEAD)));
    const hints =
      onHadoop && tables.length === 2 && total >= this.settings.tuning.inlineBytes && !job.tables[probe].unique;
    // What was uploaded from a pipe is not there to be read again.
    const isRepeatable = (table: number) => tables[table].sources.every((source) => source.repeatable);
    const filters = hints && !job.diff && isRepeatable(1 - probe) && this.canFilter(job);
    if (this.settings.sorted && !job.numbered) {
      const stage = this.exchange(
        reached,
        job.diff ? { operator: 'sorted diff' } : { operator: 'merge', probe },
        needToSort,
      );
      // The one reducer splits its input by itself, which saves a job that would sample the tables.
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

  private tree(job: TreeJob, strategy: Strategy, output: RelationName): StageOfStep[] {
    const { need } = this.choice;
    if (strategy === 'broadcast')
      return [{ kind: 'tree', ...this.resources(), ...this.placed(writing(job, output)), need, output }];
    return (require('./plan-tree.js') as typeof import('./plan-tree.js')).treeRounds(job, output, {
      reach: (own, written) => this.withinReach(this.placed(own), [0], written),
      exchange: (placed, method) => this.exchange(placed, method),
    });
  }

  private selfJoin(job: SelfJoinJob, strategy: Strategy, output: RelationName): StageOfStep[] {
    const { uploads, ...reached } = this.withinReach(this.placed(job), [0], output);
    const { total, need } = this.choice;
    // Each edge is held twice and its rows are short, so a partition that is to fit in the cache has few bytes of them.
    const perByte = job.ancestry.goal === 'components' ? 8 : 32;
    const edges = this.exchange(reached, { operator: 'edges' }, this.runner === 'local' ? perByte * total : need);
    if (job.ancestry.goal === 'grandparents') return [...uploads, edges];
    if (strategy !== 'repartition')
      return [{ ...edges, kind: 'walk', job: reached.job, onDisk: strategy === 'partition' }];

    const isClosure = job.ancestry.goal === 'closure';
    // After the first round, only a closure has examples to give: the members of its cycles.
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
      return { ...this.exchange(placed, method), repeats };
    });
    return [...uploads, ...stages];
  }

  /** `need` is what it would take to join all rows at once. Without it, the runner goes by the size of the stage's input. */
  private exchange(
    placed: Placed<Job> & { output: RelationName },
    method: Method,
    need?: number,
    runner = this.runner,
  ): ExchangeStage {
    const { tuning, strategy } = this.settings;
    const { total } = this.choice;
    const resources = this.resources(runner);
    const reducers = runner === 'local' ? 1 : this.reducers;
    const memory = partitionMemory(resources.memory, runner, tuning);
    const planned = partitionBytes(placed.job.tables.length, memory, tuning);
    const staysInMemory = resources.threads === 0 && (strategy === 'auto' || strategy === 'broadcast');
    return {
      kind: 'exchange',
      ...resources,
      ...placed,
      method,
      partitions: need === undefined ? undefined : countPartitions(total, need, runner, reducers, planned),
      partitionMemory: memory,
      inMemoryBytes: staysInMemory ? Math.ceil(Math.min(IN_MEMORY_PER_BYTE * (total + 1024), MOST_IN_MEMORY_BYTES)) : 0,
      reducers,
    };
  }

  private resources(runner = this.runner): Resources {
    const { tuning, threads } = this.settings;
    return { runner, memory: this.choice.memory, threads: this.link.total < tuning.inlineBytes ? 0 : threads };
  }

  private get reducers(): number {
    const { reducers, sorted } = this.settings;
    const { total } = this.choice;
    return reducers ?? (sorted || !Number.isFinite(total) ? 1 : Math.min(Math.ceil(total / GIB) || 1, MOST_REDUCERS));
  }

  private placed<Kind extends Job>(job: Kind): Placed<Kind> {
    return { job, inputs: job.tables.map((_, table) => (table === 0 && this.link.input) || null) };
  }

  /** On Hadoop, uploads those of the tables that are `read` which the tasks cannot read where they are. */
  private withinReach<Kind extends Job>({ job, inputs }: Placed<Kind>, read: number[], output: RelationName) {
    const isOutOfReach = (table: number): boolean =>
      inputs[table]
        ? inputs[table] !== this.link.input
        : this.prepared.tables[table].sources.some(({ remote }) => !remote);
    const uploaded = this.runner === 'hadoop' ? read.filter(isOutOfReach) : [];
    const nameOf = (table: number) => `table ${table + 1}` as const;
    const uploads = uploaded.map(
      (table): StageOfStep => ({ kind: 'upload', ...this.resources(), job, inputs, table, output: nameOf(table) }),
    );
    const tables = job.tables.map((own, table) =>
      uploaded.includes(table) ? { ...own, format: INNER, keyCells: undefined } : own,
    );
    return {
      job: writing({ ...job, tables }, output),
      inputs: inputs.map((input, table) => (uploaded.includes(table) ? nameOf(table) : input)),
      output,
      uploads,
    };
  }
}

/** A job, and where a stage finds its tables. */
type Placed<Kind extends Job> = Pick<StageBase<Kind>, 'job' | 'inputs'>;

function writing<Kind extends Job>(job: Kind, output: RelationName): Kind {
  if (output === 'result') return job;
  const finish = job.kind === 'self-join' ? finishOfPairs(job.finish, output) : job.finish;
  return { ...job, finish, outputs: [INNER, ...job.outputs.slice(1)] };
}
