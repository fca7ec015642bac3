// From a job and the sizes of its tables to the stages that run it.
import { INNER } from '../formats/format.js';
import type { Job, JoinJob, SelfJoinJob } from '../operators/job.js';
import { keepsLoneRows } from '../rules/join-types.js';
import { type Round, roundOf } from '../rules/rounds.js';
import { planBlocks } from './block-shuffle.js';
import { type Choice, chooseStrategy, type Setting } from './choose-strategy.js';
import { expectedSize } from './inputs.js';
import type { Prepared } from './prepared.js';
import type { Inputs, Plan, RelationName, Stage, Strategy } from './stages.js';
import { tablesToUpload } from './uploads.js';

export interface Plans {
  /** The first is run. Each of the others takes over if the one before it outgrows memory. */
  plans: Plan[];
  reason: string;
}

const GIB = 2 ** 30;
const MOST_PARTITIONS = 1024;
const MOST_REDUCERS = 999;
/** A filter is built by the driver, which has to read the smaller table through to do so. */
const LARGEST_FILTER_SOURCE = GIB;

export function planJob(prepared: Prepared, setting: Setting): Plans {
  const choice = chooseStrategy(prepared, setting);
  const planner = new Planner(prepared, setting, choice);
  const plans = choice.strategies.map((strategy) => ({ strategy, stages: planner.stagesOf(strategy) }));
  return { plans: frozen(plans), reason: choice.reason };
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
    private readonly setting: Setting,
    private readonly choice: Choice,
  ) {
    this.runner = setting.runner;
    this.sortsAfter = prepared.job.kind === 'self-join' && setting.sorted;
    this.output = this.sortsAfter || (this.runner === 'hadoop' && !setting.resultOnHadoop) ? 'rows' : 'result';
  }

  stagesOf(strategy: Strategy): Stage[] {
    const { job } = this.prepared;
    const stages = this.joinStages(job, strategy);
    const last = stages[stages.length - 1];
    const input = 'output' in last ? last.output : 'result';
    if (input === 'result') return stages;
    const runner = this.output === 'result' ? this.runner : 'local';
    return [...stages, { kind: 'write', runner, job, input, sorts: this.sortsAfter, output: 'result' }];
  }

  private joinStages(job: Job, strategy: Strategy): Stage[] {
    if (strategy === 'partition') return [this.partition(job)];
    if (job.kind === 'join') return strategy === 'broadcast' ? this.broadcast(job) : this.shuffle(job);
    if (strategy === 'repartition') return this.rounds(job);
    return [{ kind: 'walk', ...this.resources(), job: writing(job, this.output), output: this.output }];
  }

  private resources() {
    const { total, memory } = this.choice;
    const { tuning, threads } = this.setting;
    return {
      runner: 'local' as const,
      memory,
      threads: total < tuning.inlineBytes ? 0 : threads,
      kernel: total >= tuning.kernelBytes,
    };
  }

  private broadcast(job: JoinJob): Stage[] {
    const { runner, output } = this;
    const { probe } = this.choice;
    const build = { kind: 'build', ...this.resources(), job, probe } as const;
    // A repeat shows when a hash table is built, so the probe side's keys are first built into one by themselves.
    const keysAlone = { ...job, tables: job.tables.map((table) => ({ ...table, fields: [] })) };
    const validation = job.tables[probe].unique
      ? [{ ...build, job: keysAlone, probe: 1 - probe, onlyValidates: true }]
      : [];
    const { uploads, ...placed } = this.place(job, [probe]);
    const kernel = runner === 'hadoop' || build.kernel;
    return [...validation, build, ...uploads, { kind: 'probe', runner, ...placed, probe, kernel, output }];
  }

  private partition(job: Job): Stage {
    const { total, probe } = this.choice;
    // A partition should fit in the cache. A self-join holds each edge twice, and its rows are short.
    const partitionBytes = this.setting.tuning.blockBytes * (job.kind === 'join' ? 4 : 1 / 8);
    const partitions = Math.min(Math.ceil(total / partitionBytes) || 1, MOST_PARTITIONS);
    return {
      kind: 'partition',
      ...this.resources(),
      job: writing(job, this.output),
      probe,
      partitions,
      output: this.output,
    };
  }

  private shuffle(job: JoinJob): Stage[] {
    const { runner, output, reducers } = this;
    const { probe, ordered, total } = this.choice;
    const { uploads, ...placed } = this.place({ ...job, numbered: ordered }, [...job.tables.keys()]);
    const isLarge = job.tables.length === 2 && total >= this.setting.tuning.inlineBytes && !job.tables[probe].unique;
    const hints = runner === 'hadoop' && isLarge;
    // What was uploaded from a pipe is not there to be read again.
    const isRepeatable = (table: number) => this.prepared.tables[table].sources.every((source) => source.repeatable);
    const filtered = hints && isRepeatable(1 - probe) && this.canFilter(job) ? probe : undefined;
    const sampled = hints && isRepeatable(probe) && reducers > 1 ? probe : undefined;
    const { sorted, tuning } = this.setting;
    const blocks = runner === 'hadoop' && !sorted ? planBlocks(this.choice, reducers, tuning) : undefined;
    return [...uploads, { kind: 'shuffle', runner, ...placed, reducers, blocks, filtered, sampled, output }];
  }

  private rounds(job: SelfJoinJob): Stage[] {
    const { runner, reducers } = this;
    const { uploads, ...placed } = this.place(job, [0]);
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
    const stageOf = (round: Round): Stage => {
      const { job: own, inputs } = round.number === 1 ? placed : ofRoutes;
      const output = round.last ? this.output : 'routes';
      const repeats = isClosure && round.number > 1;
      return { kind: 'shuffle', runner, job: writing(own, output), inputs, round, repeats, reducers, output };
    };
    const rounds = [roundOf(job.ancestry, 1)];
    while (isClosure ? rounds.length < 2 : !rounds[rounds.length - 1].last)
      rounds.push(roundOf(job.ancestry, rounds.length + 1));
    return [...uploads, ...rounds.map(stageOf)];
  }

  private get reducers(): number {
    const { reducers, sorted } = this.setting;
    const { total } = this.choice;
    if (this.runner === 'local') return 1;
    return reducers ?? (sorted || !Number.isFinite(total) ? 1 : Math.min(Math.ceil(total / GIB) || 1, MOST_REDUCERS));
  }

  /** The job as the stage that reads these tables sees it, and the uploads that come before that stage. */
  private place<Kind extends Job>(job: Kind, read: number[]) {
    const uploaded = this.runner === 'hadoop' ? tablesToUpload(this.prepared, read) : [];
    const inputs: Inputs = job.tables.map((_, table) =>
      uploaded.includes(table) ? (`table ${table + 1}` as const) : null,
    );
    const tables = job.tables.map((table, index) => (inputs[index] ? { ...table, format: INNER } : table));
    const uploads = uploaded.map(
      (table): Stage => ({ kind: 'upload', runner: 'hadoop', job, table, output: `table ${table + 1}` }),
    );
    return { job: writing({ ...job, tables }, this.output), inputs, uploads };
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
