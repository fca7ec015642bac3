// From a job and the sizes of its tables to the stages that run it.
import { INNER } from '../formats/format.js';
import type { Job, JoinJob, Ordering, SelfJoinJob } from '../operators/job.js';
import { isOrdered, LEFT, type OrderedJob, RIGHT } from '../operators/ordered/ordering.js';
import { keepsLoneRows } from '../rules/join-types.js';
import { type Round, roundOf } from '../rules/rounds.js';
import { planBlocks, planCuts } from './block-shuffle.js';
import { type Choice, chooseStrategy, type PlanSettings } from './choose-strategy.js';
import { expectedSize } from './inputs.js';
import { expectedRows, type Prepared } from './prepared.js';
import type { Inputs, Plan, RelationName, Stage, StageOfStep, Strategy } from './stages.js';
import { tablesToUpload } from './uploads.js';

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
const MOST_PARTITIONS = 1024;
const MOST_REDUCERS = 999;
/** A filter is built by the driver, which has to read the smaller table through to do so. */
const LARGEST_FILTER_SOURCE = GIB;

export function planJob(prepared: Prepared, settings: PlanSettings, link?: Link): Plans {
  const choice = chooseStrategy(prepared, settings);
  const planner = new Planner(prepared, settings, choice, link ?? { step: 0, total: choice.total });
  const plans = choice.strategies.map((strategy) => ({ strategy, stages: planner.stagesOf(strategy) }));
  return { plans: frozen(plans), reason: choice.reason, memory: choice.memory, need: choice.need };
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
  /** A self-join's work is not divided by child, so its rows are sorted afterwards. */
  private readonly sortsAfter: boolean;
  /** Whether the last stage that joins can write the result itself. */
  private readonly output: RelationName;

  constructor(
    private readonly prepared: Prepared,
    private readonly settings: PlanSettings,
    private readonly choice: Choice,
    private readonly link: Link,
    private readonly fused: JoinJob[] = [],
  ) {
    this.runner = settings.runner;
    this.sortsAfter = prepared.job.kind === 'self-join' && settings.sorted;
    const isRewritten = this.sortsAfter || (this.runner === 'hadoop' && !settings.resultOnHadoop);
    this.output = link.output ?? (isRewritten ? 'rows' : 'result');
  }

  stagesOf(strategy: Strategy): Stage[] {
    const { job } = this.prepared;
    const { step, output = 'result' } = this.link;
    const sorts = this.sortsAfter || (isOrdered(job) && this.sortsBy(strategy) !== undefined);
    const stages = this.joinStages(job, strategy).map((stage) => ({ step, ...stage }));
    const last = stages[stages.length - 1];
    const input = 'output' in last ? last.output : 'result';
    if (input === output) return stages;
    const runner = this.output === 'result' && !sorts ? this.runner : 'local';
    const written = { job: this.fused.at(-1) ?? job, step: step + this.fused.length };
    return [...stages, { kind: 'write', runner, ...written, input, sorts, output }];
  }

  private joinStages(job: Job, strategy: Strategy): StageOfStep[] {
    if (isOrdered(job)) return this.ordered(job, strategy);
    if (job.kind === 'self-join') return strategy === 'repartition' ? this.rounds(job) : [this.walk(job, strategy)];
    if (strategy === 'partition') return [this.partition(job)];
    return strategy === 'broadcast' ? this.broadcast(job) : this.shuffle(job);
  }

  private resources() {
    const { memory } = this.choice;
    const { total } = this.link;
    const { tuning, threads } = this.settings;
    return {
      runner: 'local' as const,
      memory,
      threads: total < tuning.inlineBytes ? 0 : threads,
      kernel: total >= tuning.kernelBytes,
    };
  }

  private broadcast(job: JoinJob): StageOfStep[] {
    const { runner, output } = this;
    const { probe } = this.choice;
    const build = { kind: 'build', ...this.resources(), job, probe } as const;
    // A repeat shows when a hash table is built, so the probe side's keys are first built into one by themselves.
    const keysAlone = { ...job, tables: job.tables.map((table) => ({ ...table, fields: [] })) };
    const validation = job.tables[probe].unique
      ? [{ ...build, job: keysAlone, probe: 1 - probe, onlyValidates: true }]
      : [];
    const { scans, ...placed } = this.place(job, [probe]);
    const kernel = runner === 'hadoop' || build.kernel;
    const builds = this.fused.map((own, index) => ({ ...build, job: own, probe: 0, step: this.link.step + 1 + index }));
    const fused = this.fused.map((own, index, all) => (index === all.length - 1 ? writing(own, output) : own));
    const probing = { ...placed, job: fused.length > 0 ? { ...placed.job, fused } : placed.job };
    return [...validation, build, ...builds, ...scans, { kind: 'probe', runner, ...probing, probe, kernel, output }];
  }

  /** A partition should fit in the cache. */
  private partitionsOf(blocksEach: number): number {
    return Math.min(
      Math.ceil(this.choice.total / (blocksEach * this.settings.tuning.blockBytes)) || 1,
      MOST_PARTITIONS,
    );
  }

  private partition(job: JoinJob): StageOfStep {
    const { output } = this;
    const { probe } = this.choice;
    return {
      kind: 'partition',
      ...this.resources(),
      job: writing(job, output),
      probe,
      partitions: this.partitionsOf(4),
      sorts: this.settings.sorted,
      output,
    };
  }

  private walk(job: SelfJoinJob, strategy: Strategy): StageOfStep {
    const { output } = this;
    // Each edge is held twice, and its rows are short.
    const partitions = this.partitionsOf(1 / 8);
    return {
      kind: 'walk',
      ...this.resources(),
      job: writing(job, output),
      partitions,
      onDisk: strategy === 'partition',
      output,
    };
  }

  private shuffle(job: JoinJob): StageOfStep[] {
    const { runner, output, reducers } = this;
    const { probe, keepsLeftOrder, total } = this.choice;
    const { scans, ...placed } = this.place({ ...job, numbered: keepsLeftOrder }, [...job.tables.keys()]);
    const isLarge = job.tables.length === 2 && total >= this.settings.tuning.inlineBytes && !job.tables[probe].unique;
    const hints = runner === 'hadoop' && isLarge;
    // What was uploaded from a pipe is not there to be read again.
    const isRepeatable = (table: number) => this.prepared.tables[table].sources.every((source) => source.repeatable);
    const filtered = hints && isRepeatable(1 - probe) && this.canFilter(job) ? probe : undefined;
    const sampled = hints && isRepeatable(probe) && reducers > 1 ? probe : undefined;
    const { sorted, tuning } = this.settings;
    const blocks = runner === 'hadoop' && !sorted ? planBlocks(this.choice, reducers, tuning) : undefined;
    return [...scans, { kind: 'shuffle', runner, ...placed, reducers, blocks, filtered, sampled, output }];
  }

  /** Only a held right table leaves the left rows in their order. */
  private sortsBy(strategy: Strategy): Ordering['sortsBy'] {
    if (this.settings.sorted) return 'key';
    return this.choice.keepsLeftOrder && strategy !== 'broadcast' ? 'input' : undefined;
  }

  private ordered(given: OrderedJob, strategy: Strategy): StageOfStep[] {
    const { runner, reducers, choice } = this;
    const sortsBy = this.sortsBy(strategy);
    const job = { ...given, ordering: { ...given.ordering, sortsBy } };
    const output = sortsBy ? 'rows' : this.output;
    const resources = this.resources();
    if (strategy === 'broadcast') {
      const { scans: keeps, ...held } = this.place(job, [RIGHT], output, 'local');
      const { scans, ...placed } = this.place(job, [LEFT], output);
      const kernel = runner === 'hadoop' || resources.kernel;
      return [
        ...keeps,
        { kind: 'hold', ...resources, ...held },
        ...scans,
        { kind: 'match', runner, ...placed, kernel, output },
      ];
    }
    const { scans, ...placed } = this.place(job, [LEFT, RIGHT], output);
    const sizes = {
      ...planCuts(choice, reducers, this.settings),
      expectedRows: this.prepared.tables.map(expectedRows),
    };
    return [...scans, { kind: 'cut', ...resources, runner, ...placed, ...sizes, reducers, output }];
  }

  private rounds(job: SelfJoinJob): StageOfStep[] {
    const { runner, reducers } = this;
    const { scans, ...placed } = this.place(job, [0]);
    const isClosure = job.ancestry.goal === 'closure';
    // After the first round, only a closure has examples to give: the members of its cycles.
    const ofRoutes = {
      job: {
        ...job,
        tables: [{ ...job.tables[0], format: INNER }],
        maxRowBytes: 4 * job.maxRowBytes + 32,
        diagnose: job.diagnose && isClosure,
      },
      inputs: ['routes'] as Inputs,
    };
    // Grandparents take one round, which needs no order.
    const inBlocks = runner === 'hadoop' && job.ancestry.goal === 'grandparents';
    const blocks = inBlocks ? planBlocks(this.choice, reducers, this.settings.tuning) : undefined;
    const stageOf = (round: Round): StageOfStep => {
      const { job: own, inputs } = round.number === 1 ? placed : ofRoutes;
      const output = round.last ? this.output : 'routes';
      const repeats = isClosure && round.number > 1;
      return { kind: 'shuffle', runner, job: writing(own, output), inputs, round, repeats, reducers, blocks, output };
    };
    const rounds = [roundOf(job.ancestry, 1)];
    while (isClosure ? rounds.length < 2 : !rounds[rounds.length - 1].last)
      rounds.push(roundOf(job.ancestry, rounds.length + 1));
    return [...scans, ...rounds.map(stageOf)];
  }

  private get reducers(): number {
    const { reducers, sorted } = this.settings;
    const { total } = this.choice;
    if (this.runner === 'local') return 1;
    return reducers ?? (sorted || !Number.isFinite(total) ? 1 : Math.min(Math.ceil(total / GIB) || 1, MOST_REDUCERS));
  }

  /** The job as the stage that reads these tables sees it, and the stages that scan some of them before that. */
  private place<Kind extends Job>(job: Kind, read: number[], output = this.output, runner = this.runner) {
    const { link } = this;
    const isCarried = (table: number): boolean => table === 0 && link.input !== undefined;
    const uploaded = runner === 'hadoop' ? tablesToUpload(this.prepared, read) : [];
    const scanned = read.filter((table) => !isCarried(table) && (uploaded.includes(table) || job.tables[table].keep));
    const scans = scanned.map((table): StageOfStep => {
      const scan = { runner, table, output: `table ${table + 1}` } as const;
      return job.kind === 'join' && job.tables[table].keep
        ? { kind: 'keep', job, ...scan }
        : { kind: 'upload', job, ...scan };
    });
    const inputs: Inputs = job.tables.map((_, table) =>
      scanned.includes(table) ? (`table ${table + 1}` as const) : (isCarried(table) && link.input) || null,
    );
    const tables = job.tables.map((table, index) =>
      scanned.includes(index) ? { ...table, format: INNER, keep: undefined } : table,
    );
    return { job: writing({ ...job, tables }, output), inputs, scans };
  }

  private canFilter(job: JoinJob): boolean {
    const { probe } = this.choice;
    const sizes = this.prepared.tables.map(expectedSize);
    const wantsLoneRows = keepsLoneRows(job.type, probe) || job.tables[probe].saveUnmatched;
    return !wantsLoneRows && sizes[1 - probe] <= Math.min(sizes[probe] / 4, LARGEST_FILTER_SOURCE);
  }
}

const writing = <Kind extends Job>(job: Kind, output: RelationName): Kind =>
  output === 'result' ? job : { ...job, outputs: [INNER, ...job.outputs.slice(1)] };
