// Makes the single stages of a plan. It gives each stage its memory, threads, partitions and reducers, and adds the
// uploads that bring its tables to Hadoop. `plan.ts` and `plan-self-join.ts` decide which stages a job needs.
import { INNER } from '../formats/format.js';
import type { Method } from '../operators/exchange/exchange.js';
import type { Job } from '../operators/job.js';
import type { Choice, PlanSettings } from './choose-strategy.js';
import { countPartitions, partitionBytes, partitionMemory } from './exchange-size.js';
import type { Prepared } from './prepared.js';
import { finishOfPairs } from './self-join-finish.js';
import type { ExchangeStage, RelationName, Resources, Stage, StageBase, StageOfStep } from './stages.js';

/** A step's place in its chain. */
export interface ChainPosition {
  step: number;
  /** The size in bytes of all the chain's tables as text. It decides whether threads are worth starting. */
  total: number;
  /**
   * The temporary relations that hold the step's left table and its result. Each is absent where the user's own file is
   * used.
   */
  input?: RelationName;
  output?: RelationName;
}

const GIB = 2 ** 30;
const MOST_REDUCERS = 999;

/** The driver sorts this many times `Tuning.spillBytes` in about the time that Hadoop takes to start a job. */
const SPILLS_SORTED_IN_DRIVER = 16;

/**
 * A small job keeps its partitions in memory instead of on disk. It may use IN_MEMORY_PER_BYTE bytes for each byte of
 * its tables, but no more than this in total.
 */
const MOST_IN_MEMORY_BYTES = 32 << 20;
const IN_MEMORY_PER_BYTE = 8;

export class StageMaker {
  readonly runner: Stage['runner'];

  constructor(
    readonly prepared: Prepared,
    readonly settings: PlanSettings,
    readonly choice: Choice,
    readonly position: ChainPosition,
  ) {
    this.runner = settings.runner;
  }

  /**
   * Makes the stage that sorts the result's rows. Reducers do the sorting if the tables are large and the rows are to
   * stay on Hadoop. A result that the user asked to have sorted is one part file, so it takes one reducer.
   */
  sort(lines: Placed<Job> & { output: RelationName }, by: 'key' | 'cells', isDownloaded: boolean) {
    const isSmall = this.position.total <= SPILLS_SORTED_IN_DRIVER * this.settings.tuning.spillBytes;
    const stage = this.exchange(
      lines,
      { operator: 'sort', by },
      undefined,
      isSmall || isDownloaded ? 'local' : this.runner,
    );
    return lines.output === 'result' ? { ...stage, reducers: 1 } : stage;
  }

  /**
   * Makes a stage that partitions rows and then processes each partition. `need` is the memory it would take to join
   * all rows at once. Without it, the runner chooses the number of partitions from the size of the stage's input.
   */
  exchange(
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

  resources(runner = this.runner): Resources {
    const { tuning, threads } = this.settings;
    return { runner, memory: this.choice.memory, threads: this.position.total < tuning.inlineBytes ? 0 : threads };
  }

  get reducers(): number {
    const { reducers, sorted } = this.settings;
    const { total } = this.choice;
    return reducers ?? (sorted || !Number.isFinite(total) ? 1 : Math.min(Math.ceil(total / GIB) || 1, MOST_REDUCERS));
  }

  placed<Kind extends Job>(job: Kind): Placed<Kind> {
    return { job, inputs: job.tables.map((_, table) => (table === 0 && this.position.input) || null) };
  }

  /**
   * Returns the upload stages for those tables in `read` that Hadoop's tasks cannot reach, such as local files, and the
   * job rewritten to read the uploads. The local runner needs none.
   */
  withinReach<Kind extends Job>({ job, inputs }: Placed<Kind>, read: number[], output: RelationName) {
    const isOutOfReach = (table: number): boolean =>
      inputs[table]
        ? inputs[table] !== this.position.input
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

/** A job, with the place from which a stage reads each of its tables: the user's files or an earlier stage's output. */
export type Placed<Kind extends Job> = Pick<StageBase<Kind>, 'job' | 'inputs'>;

/**
 * Adapts a job to a stage that writes to `output`. Any output but the final result is written in the internal row
 * format.
 */
export function writing<Kind extends Job>(job: Kind, output: RelationName): Kind {
  if (output === 'result') return job;
  const finish = job.kind === 'self-join' ? finishOfPairs(job.finish, output) : job.finish;
  return { ...job, finish, outputs: [INNER, ...job.outputs.slice(1)] };
}
