import { promises as files } from 'node:fs';
import { collectGarbage } from '../../base/garbage.js';
import type { Scope } from '../../base/scope.js';
import type { Settings } from '../../options/settings.js';
import type { Stage } from '../../plan/stages.js';
import { openFile, openStored } from '../../storage/local/read.js';
import { toTempFile } from '../../storage/sink.js';
import { fileOrigin } from '../../storage/source.js';
import type { Runner, StageContext, StageResult } from '../runner.js';
import { build, probe } from './broadcast.js';
import { WorkerPool } from './worker-pool.js';

export interface LocalRunner extends Runner {
  /** Threads take as long to start as tables to sniff, so a job that is sure to use them starts them first. */
  prestart(inputBytes: number): Promise<void>;
  /** They take as long to end as the report to make, so they need not wait for it. */
  dismiss(): void;
}

export function localRunner(settings: Settings, scope: Scope): LocalRunner {
  let pool: WorkerPool | undefined;
  const poolOf = async (threads: number): Promise<WorkerPool> => {
    pool ??= await WorkerPool.start(threads, scope);
    return pool;
  };

  async function runStage(stage: Stage, context: StageContext): Promise<StageResult> {
    switch (stage.kind) {
      case 'build':
        return build(stage, await poolOf(stage.threads), context);
      case 'probe':
        return probe(stage, await poolOf(0), context);
      case 'partition':
        return (await import('./partition.js')).partition(stage, await poolOf(stage.threads), context);
      case 'walk':
        return (await import('./walk-graph.js')).walkGraph(stage, await poolOf(stage.threads), context);
      case 'hold':
        return (await import('./ordered.js')).hold(stage, await poolOf(stage.threads), context);
      case 'match':
        return (await import('./ordered.js')).match(stage, await poolOf(0), context);
      case 'cut':
        return (await import('./ordered.js')).cut(stage, await poolOf(stage.threads), context);
      case 'shuffle':
        return (await import('./shuffle.js')).shuffle(stage, context);
      case 'write':
        return (await import('./write-result.js')).writeResult(stage, context);
      case 'keep':
        return (await import('../keep-rows.js')).keepRows(stage, context, context.sinks[0]);
      case 'upload':
        throw new Error('only the Hadoop runner uploads');
    }
  }

  return {
    async prestart(inputBytes) {
      const { runner, strategy, threads, tuning } = settings;
      const usesThreads = runner === 'local' && strategy !== 'repartition';
      if (usesThreads && inputBytes >= tuning.inlineBytes) await poolOf(threads);
    },

    dismiss() {
      if (!pool) return;
      const ending = pool.terminate();
      scope.defer(() => ending);
    },

    async run(stage, context) {
      if (!('output' in stage) || stage.output === 'result') return runStage(stage, context);
      const path = scope.tempPath();
      const result = await toTempFile(path, (sink) =>
        runStage(stage, { ...context, sinks: context.sinks.with(0, sink) }),
      );
      const file = { name: path, path, size: (await files.stat(path)).size };
      const parts = async () => [fileOrigin(file, { open: openStored })];
      return { ...result, relation: { file, parts, open: () => openFile(file), remove: () => files.rm(path) } };
    },

    async commands(stage, tables) {
      if (stage.kind === 'shuffle') return [(await import('./shuffle.js')).shuffleCommand(stage, tables, settings)];
      if (stage.kind === 'keep') return [(await import('../keep-rows.js')).keepCommand(settings)];
      return stage.kind === 'write' ? (await import('./write-result.js')).writeCommands(stage, settings) : [];
    },

    async release() {
      await pool?.terminate();
      pool = undefined;
      await collectGarbage();
    },
  };
}
