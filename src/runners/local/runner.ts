import { promises as files } from 'node:fs';
import type { Scope } from '../../base/scope.js';
import { Arena } from '../../operators/hash/arena.js';
import { isFuzzy } from '../../operators/job.js';
import { isOrdered } from '../../operators/ordered/ordering.js';
import type { Settings } from '../../options/settings.js';
import type { Stage } from '../../plan/stages.js';
import { Tally } from '../../rules/tally.js';
import { openFile, openStored } from '../../storage/local/read.js';
import { toTempFile } from '../../storage/sink.js';
import { fileOrigin } from '../../storage/source.js';
import type { Relation, Runner, StageContext, StageResult } from '../runner.js';
import { readFor } from '../runner.js';
import { build, probe } from './broadcast.js';
import type { PendingStates } from './pending-states.js';
import { Workers } from './workers.js';

export interface LocalRunner extends Runner {
  /**
   * Starts the worker threads early, if the input is large enough to need them. Starting them takes about as long as
   * sniffing the tables, so the two overlap.
   */
  prestart(inputBytes: number): Promise<void>;
  /** Stops the threads in the background, while the report is built. */
  dismiss(): void;
}

/** After a build side of more than this size, the threads are restarted to make sure that its memory is freed. */
const LARGE_BUILD_BYTES = 16 << 20;
const SLIGHT_BUILD_BYTES = 4 << 20;
const PLENTY_BYTES = 512 << 20;

export function localRunner(settings: Settings, scope: Scope): LocalRunner {
  const workers = new Workers(scope);
  let buildBytes = 0;
  /** The kinds of the stages that have run since memory was last freed. */
  const kinds: Stage['kind'][] = [];
  /** The partial aggregates that the last stage has left for the next one to merge. */
  let states: PendingStates | undefined;

  async function runStage(stage: Stage, context: StageContext): Promise<StageResult> {
    const pending = states;
    states = undefined;
    kinds.push(stage.kind);
    switch (stage.kind) {
      case 'build': {
        const built = await (isFuzzy(stage.job)
          ? (await import('./fuzzy.js')).buildFuzzy
          : isOrdered(stage.job)
            ? (await import('./ordered.js')).buildOrdered
            : build)(stage, workers, context, pending);
        const side = built.buildSide ?? built.orderedBuild ?? built.fuzzyBuild;
        buildBytes += side ? new Arena(side.heap).top : Infinity;
        return built;
      }
      case 'probe':
        if (isFuzzy(stage.job)) return (await import('./fuzzy.js')).probeFuzzy(stage, workers, context);
        return (isOrdered(stage.job) ? (await import('./ordered.js')).probeOrdered : probe)(stage, workers, context);
      case 'exchange': {
        const result = await (await import('./exchange.js')).exchange(stage, workers, context);
        states = result.states;
        return result;
      }
      case 'walk':
        return (await import('./walk-graph.js')).walkGraph(stage, workers, context);
      case 'tree':
        buildBytes += stage.need;
        return (await import('./hold-tree.js')).holdTree(stage, workers, context);
      case 'write': {
        const { job } = stage;
        const phase = { task: 'write', setup: () => ({ job }), tally: new Tally(job), sinks: context.sinks } as const;
        await (await workers.within(stage)).scan(phase, [await readFor(stage, 0, 'writing', context)]);
        return { tally: phase.tally };
      }
      case 'upload':
        throw new Error('only the Hadoop runner uploads');
    }
  }

  return {
    async prestart(inputBytes) {
      if (settings.runner === 'local' && inputBytes >= settings.tuning.inlineBytes)
        await workers.within(settings, inputBytes);
    },

    dismiss() {
      const ending = workers.terminate();
      scope.defer(() => ending);
    },

    async run(stage, context) {
      if (!('output' in stage) || stage.output === 'result') return runStage(stage, context);
      if (stage.output === 'groups' || stage.job.groupings) {
        const { result, relation } = await (await import('../few-groups.js')).toMemoryOrFile(
          stage.job.tuning.blockBytes,
          scope,
          (sink) => runStage(stage, { ...context, sinks: context.sinks.with(0, sink) }),
        );
        return { ...result, relation: typeof relation === 'string' ? await relationAt(relation) : relation };
      }
      const path = scope.tempPath();
      const result = await toTempFile(path, (sink) =>
        runStage(stage, { ...context, sinks: context.sinks.with(0, sink) }),
      );
      return { ...result, relation: await relationAt(path) };
    },

    commands: async () => [],

    async release(isAbandoned) {
      // Garbage collection takes tens of milliseconds, so it is skipped after one small broadcast join if there is
      // plenty of memory.
      const isSlight = kinds.join() === 'build,probe' && buildBytes < SLIGHT_BUILD_BYTES;
      if (isSlight && !isAbandoned && settings.memory >= PLENTY_BYTES) return;
      kinds.length = 0;
      // The threads are ended in two cases. After an abandoned plan, they still have work units in their queues. After
      // a large build side, V8's compiler may keep a reference to the finished task, so only ending the thread is sure
      // to free it.
      if (isAbandoned || buildBytes > LARGE_BUILD_BYTES) await workers.terminate();
      buildBytes = 0;
      await workers.collectGarbage();
    },
  };
}

/**
 * Returns a `Relation` (a stage's temporary result) for a temporary file. This is a top-level function because the
 * result outlives its stage, and closures made inside the stage would keep the stage's hash tables alive.
 */
async function relationAt(path: string): Promise<Relation> {
  const file = { name: path, path, size: (await files.stat(path)).size };
  const parts = async () => [fileOrigin(file, { open: openStored })];
  return { file, isLocal: true, parts, open: () => openFile(file), remove: () => files.rm(path) };
}
