// Runs an exchange (a stage that partitions rows) on this machine. Threads first append runs of partitioned rows to
// temporary files, one for each thread, and then join the partitions.
import type { Scope } from '../../base/scope.js';
import { sum } from '../../base/sum.js';
import type { ExchangePlan } from '../../operators/exchange/exchange.js';
import { operatorOf } from '../../operators/exchange/operators.js';
import { Spill } from '../../operators/exchange/spill.js';
import { DRIVER_CHANNEL } from '../../operators/ordered/ordering.js';
import { planExchange } from '../../plan/exchange-size.js';
import { expectedSize, makeRepeatable } from '../../plan/inputs.js';
import type { ExchangeStage, Exchanging } from '../../plan/stages.js';
import { Tally } from '../../rules/tally.js';
import { ScratchFile } from '../../storage/scratch-file.js';
import { appendingTo } from '../../storage/sink.js';
import type { StoredPartition } from '../../tasks/exchange-tasks.js';
import type { RoutedRun } from '../../tasks/store-runs.js';
import type { StageContext, StageRead, StageResult } from '../runner.js';
import { readFor, writeChunks } from '../runner.js';
import type { PendingStates } from './pending-states.js';
import { BLOCKS_PER_MORSEL, inBlocksOf, type WorkerPool } from './worker-pool.js';
import type { Workers } from './workers.js';

/**
 * The number of blocks in a work unit that is partitioned. Each work unit adds a piece to every partition, so smaller
 * work units would mean more reads, while larger ones would not fit in the processor's cache.
 */
const BLOCKS_PER_RUN = 2;
/**
 * An upper bound on the memory that any operator needs to join a partition, in bytes for each byte of its entries and
 * for each of its rows.
 */
const MOST_NEED = { perByte: 2, perRow: 128 };

export async function exchange(
  stage: ExchangeStage,
  workers: Workers,
  context: StageContext,
): Promise<StageResult & { states?: PendingStates }> {
  const { scope } = context;
  const tally = new Tally(stage.job);
  const files = new ScratchFiles(scope);
  const { plan, spill } = await routeRows(stage, await workers.within(stage), files, tally, context);
  const { bytes, rows } = spill.largest();
  const memory = Math.min(plan.memory, MOST_NEED.perByte * bytes + MOST_NEED.perRow * rows);
  const setup = { ...plan, memory, stores: spill.stores };
  function* partitions(): Generator<StoredPartition> {
    for (let number = 0; number < spill.partitions; number++) yield { number, pieces: spill.piecesOf(number) };
  }
  const phase = `${context.phasePrefix}${stage.method.operator === 'sort' ? 'sorting' : 'joining'}`;
  const noteDone = ({ number }: StoredPartition): void =>
    scope.progress({ phase, done: number + 1, total: spill.partitions, unit: 'partitions' });
  if (stage.leavesStates) return { tally, states: { setup, partitions, noteDone, files } };

  const { settle } = operatorOf(plan);
  const driverFile = settle && files.open();
  const sinks = driverFile
    ? Object.assign([...context.sinks], { [DRIVER_CHANNEL]: appendingTo(driverFile) })
    : context.sinks;
  const pool = await workers.within(stage, 0, memory);
  await pool.run({ task: 'joinPartitions', setup: () => setup, tally, sinks }, partitions(), (_, own) => noteDone(own));
  if (settle && driverFile) await writeChunks(settle(plan, driverFile, tally), sinks);
  files.close();
  return { tally };
}

/**
 * Runs the first phase of a partitioning stage, which samples the tables if it needs split points, and then divides
 * their rows into partitions.
 */
export async function routeRows(
  stage: Exchanging,
  pool: WorkerPool,
  files: ScratchFiles,
  tally: Tally,
  context: StageContext,
): Promise<{ plan: ExchangePlan; spill: Spill }> {
  const { job, method, inMemoryBytes } = stage;
  const { sinks, scope, settings } = context;
  const { onlyTable } = stage;
  // A piped table is saved first, because this plan may still run out of memory, and the next plan would have to read
  // the table again.
  if (onlyTable !== undefined)
    await makeRepeatable(context.tables[onlyTable], job.tables[onlyTable].format, job, scope);
  const reads: StageRead[] = [];
  // Aggregating a table merges more rows when the work unit is larger, so it gets larger work units than plain
  // partitioning does.
  const blocks = method.operator === 'group table' ? BLOCKS_PER_MORSEL : BLOCKS_PER_RUN;
  const doing = inMemoryBytes > 0 ? 'loading' : 'partitioning';
  for (const table of onlyTable === undefined ? job.tables.keys() : [onlyTable])
    reads.push(inBlocksOf(blocks, await readFor(stage, table, doing, context)));
  const plan = planExchange(stage, sum(reads.map(({ input }) => expectedSize(input))));

  const { sampling } = operatorOf(plan);
  if (sampling && plan.partitions > 1) {
    const chooser = sampling.chooser(plan);
    const sampled = reads.filter(({ table }) => sampling.tables(plan).includes(table));
    for (const { input, format } of sampled) await makeRepeatable(input, format, job, scope);
    const phase = { task: 'sample', setup: () => plan, tally: new Tally(job), sinks } as const;
    await pool.scan(
      phase,
      sampled.map((read) => ({ ...read, phase: 'sampling' })),
      chooser.add,
    );
    plan.splitPoints = chooser.splitPoints();
  }

  const held = inMemoryBytes > 0 ? Buffer.allocUnsafeSlow(inMemoryBytes) : undefined;
  const spill = files.keep(
    new Spill(job.tables.length, { held, folder: held ? settings.tempDir : scope.tempFolder() }),
  );
  // The buffer for a run of partitioned rows is four times the size of a work unit. Short rows take a few times their
  // size in that buffer, and all rows of a work unit should still fit in one run.
  const runBytes = 4 * BLOCKS_PER_RUN * job.tuning.blockBytes;
  const setup = () => ({ ...plan, method, runBytes, file: held ? undefined : files.open() });
  const routing = { task: 'route', setup, tally, sinks } as const;
  const store = (runs: RoutedRun[]): void => {
    for (const run of runs) 'store' in run ? spill.add(run) : spill.write(run.table, run);
  };
  const [oldTable] = method.operator === 'diff' && method.isOldHeld ? context.buildSides : [];
  if (oldTable) await (await import('./held-diff.js')).routeUnequalRows(oldTable, pool, routing, reads, store);
  else await pool.scan(routing, reads, store);
  return { plan, spill };
}

/** The temporary files that a stage's threads use, which are closed together. */
export class ScratchFiles {
  private readonly opened: { close(): void }[] = [];

  constructor(private readonly scope: Scope) {
    // The files are closed last, after the threads have stopped. Otherwise a thread could write to a descriptor that
    // has been reused for another file.
    scope.deferToLast(() => this.close());
  }

  open(): ScratchFile {
    return this.keep(new ScratchFile(this.scope.tempFolder()));
  }

  keep<File extends { close(): void }>(file: File): File {
    this.opened.push(file);
    return file;
  }

  close(): void {
    for (const file of this.opened.splice(0)) file.close();
  }
}
