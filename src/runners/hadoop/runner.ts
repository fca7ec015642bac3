import { bufferOf } from '../../base/bytes.js';
import type { Scope } from '../../base/scope.js';
import { HashJoin } from '../../operators/hash/hash-join.js';
import { addHits, noHits } from '../../operators/hash/match-counts.js';
import { packHeld, unpackHits } from '../../operators/hash/serialise.js';
import { RESULT } from '../../operators/outputs.js';
import type { Settings } from '../../options/settings.js';
import { makeRepeatable } from '../../plan/inputs.js';
import { type Plan, planJob } from '../../plan/plan.js';
import type { Prepared } from '../../plan/prepared.js';
import type { Job, JoinJob, SelfJoinJob } from '../../rules/job.js';
import { roundOf } from '../../rules/rounds.js';
import { Tally } from '../../rules/tally.js';
import { Hdfs } from '../../storage/hadoop/hdfs.js';
import type { HdfsOutput } from '../../storage/hadoop/hdfs-output.js';
import {
  findHadoop,
  findStreamingJar,
  mapContainerBytes,
  requireHadoop,
  requireStreamingJar,
} from '../../storage/hadoop/installation.js';
import { chainRounds, jobOfRound, type Routes } from '../chain-rounds.js';
import { showCommand } from '../command.js';
import type { Runner } from '../execute.js';
import { holdTables } from '../hold.js';
import { copyTo, formatTo, type Outcome, type Sinks, tryInTurn, unformatted, writeChunks } from '../outcome.js';
import { shippingParent } from './job-files.js';
import { type JobOrder, Jobs } from './jobs.js';
import { buildFilter, findHotKeys } from './shuffle-hints.js';
import { streamingArguments } from './streaming-command.js';
import { placeTables, upload } from './upload-tables.js';

const HELD_FILE = 'mrjoin-held';
const FILTER_FILE = 'mrjoin-filter';

const nameOf = ({ job, tables }: Prepared): string =>
  `mrjoin ${job.kind} ${tables.map(({ name }) => name).join(' ')}`.slice(0, 200);

export function hadoopRunner(settings: Settings, scope: Scope, result?: HdfsOutput): Runner {
  return {
    plan: (prepared) => planJob(prepared, settings, mapContainerBytes(settings.properties)),

    async commands(prepared, plan) {
      const jobs = new Jobs(findStreamingJar() ?? 'hadoop-streaming.jar', nameOf(prepared), settings, scope, result);
      // The names of the two temporary folders are drawn when the job runs.
      const work = `${result?.parent ?? '/tmp/'}_mrjoin-XXXXXX`;
      const mapOnly = plan.strategies[0] === 'broadcast';
      const { job, files } = placeTables(prepared, mapOnly ? [plan.streamed] : [...prepared.tables.keys()], work);
      const order =
        job.kind === 'join'
          ? joinOrder({ job, files }, plan, jobs, mapOnly ? { held: [] } : { filter: plan.filters ? [] : undefined })
          : {
              spec: { job: jobOfRound(job, roundOf(job.ancestry, 1)), files },
              reducers: plan.reducers,
              direct: result !== undefined,
            };
      const described = jobs.describe(order, work, `${shippingParent(scope)}/mrjoin-XXXXXX`);
      return [showCommand({ program: findHadoop() ?? 'hadoop', args: streamingArguments(described.job) })];
    },

    run(prepared, plan, sinks) {
      requireHadoop();
      const jobs = new Jobs(requireStreamingJar(), nameOf(prepared), settings, scope, result);
      // It is made while the tables are read, and any error is thrown where it is awaited.
      jobs.workFolder().catch(() => {});
      const { job } = prepared;
      if (job.kind === 'self-join') return selfJoin({ ...prepared, job }, plan, sinks, jobs, scope);
      return tryInTurn(plan, prepared.notes, (strategy) =>
        (strategy === 'broadcast' ? mapOnlyJoin : shuffleJoin)({ ...prepared, job }, plan, sinks, jobs, scope),
      );
    },
  };
}

async function place<Kind extends Job>(prepared: Prepared<Kind>, read: number[], jobs: Jobs, scope: Scope) {
  const placement = placeTables(prepared, read, await jobs.workFolder());
  await upload(prepared, placement, scope);
  return placement;
}

interface Extras {
  held?: Uint8Array[];
  filter?: Uint8Array[];
  spread?: JobOrder['spec']['spread'];
}

function joinOrder(
  { job, files }: JobOrder['spec'],
  plan: Plan,
  { result }: Jobs,
  { held, filter, spread }: Extras,
): JobOrder {
  return {
    spec: {
      job: result ? job : unformatted(job),
      files,
      heldFile: held && HELD_FILE,
      filter: filter && { table: plan.streamed, file: FILTER_FILE },
      spread,
    },
    reducers: held ? 0 : plan.reducers,
    shipped: { ...(held && { [HELD_FILE]: held }), ...(filter && { [FILTER_FILE]: filter }) },
    direct: result !== undefined,
  };
}

/** A result in HDFS stays where the tasks wrote it. All else comes back through the driver. */
async function deliver(output: string, job: Job, sinks: Sinks, jobs: Jobs): Promise<void> {
  if (jobs.result) jobs.result.adopt(output);
  else await formatTo(sinks[RESULT], jobs.read(output, RESULT), job);
  for (const [table, { saveUnmatched }] of job.tables.entries()) {
    if (saveUnmatched) await copyTo(sinks[table + 1], jobs.read(output, table + 1));
  }
}

async function mapOnlyJoin(
  prepared: Prepared<JoinJob>,
  plan: Plan,
  sinks: Sinks,
  jobs: Jobs,
  scope: Scope,
): Promise<Outcome> {
  const { job } = prepared;
  const tally = new Tally(job);
  const { held } = await holdTables(prepared, plan, tally, scope);
  const order = joinOrder(await place(prepared, [plan.streamed], jobs, scope), plan, jobs, {
    held: packHeld(held.image),
  });
  const hits = noHits(held.index.size);
  const output = await jobs.run(order, 'joining', tally, (notes) => addHits(hits, unpackHits(notes.hits ?? '')));
  await deliver(output, job, sinks, jobs);
  await writeChunks(new HashJoin(job, held, tally).finish(hits), sinks);
  return { tally };
}

async function shuffleJoin(
  prepared: Prepared<JoinJob>,
  plan: Plan,
  sinks: Sinks,
  jobs: Jobs,
  scope: Scope,
): Promise<Outcome> {
  const { job, tables } = prepared;
  if (plan.filters) await makeRepeatable(tables[1 - plan.streamed], job.tables[1 - plan.streamed].dialect, job, scope);
  const [filter, spread] = await Promise.all([
    plan.filters ? buildFilter(prepared, plan, scope) : undefined,
    plan.samples ? findHotKeys(prepared, plan, scope) : undefined,
  ]);
  const placement = await place(prepared, [...tables.keys()], jobs, scope);
  const order = joinOrder(placement, plan, jobs, { filter: filter && [bufferOf(filter.words)], spread });
  const tally = new Tally(job);
  await deliver(await jobs.run(order, 'joining', tally), job, sinks, jobs);
  return { tally };
}

async function selfJoin(
  prepared: Prepared<SelfJoinJob>,
  plan: Plan,
  sinks: Sinks,
  jobs: Jobs,
  scope: Scope,
): Promise<Outcome> {
  const { job, files } = await place(prepared, [0], jobs, scope);
  const { result } = jobs;
  return chainRounds<Routes & { folder: string }>(
    job,
    {
      async run({ job: own, round, previous, phase }) {
        const direct = round.last && result !== undefined;
        const spec = {
          job: direct ? own : unformatted(own),
          round,
          files: previous ? [[{ name: previous.folder, path: previous.folder }]] : files,
        };
        const tally = new Tally(own);
        const folder = await jobs.run({ spec, reducers: plan.reducers, direct }, phase, tally);
        if (round.last) await deliver(folder, own, sinks, jobs);
        const routes = {
          folder,
          open: async () => jobs.read(folder, RESULT),
          remove: async () => void (await Hdfs.of(scope).run(['-rm', '-r', '-skipTrash', folder])),
        };
        return { tally: tally.toJSON(), routes: round.last ? undefined : routes };
      },
      adopt({ folder }) {
        const isFinal = result !== undefined && job.formats[RESULT] === '\t' && !job.rules.escaped;
        if (isFinal) result.adopt(folder);
        return isFinal;
      },
    },
    sinks[RESULT],
  );
}
