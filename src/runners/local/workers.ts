// Manages the worker threads of one run. They are started when a stage first needs them and has memory for them, and
// ended when a later stage does not.

import { collectGarbage } from '../../base/garbage.js';
import type { Scope } from '../../base/scope.js';
import { sum } from '../../base/sum.js';
import type { Job, JobTable } from '../../operators/job.js';
import type { Resources } from '../../plan/stages.js';
import { threadsThatFit } from './address-space.js';
import { BlockBuffers } from './block-buffers.js';
import type { Thread } from './worker-handle.js';
import { inlineWorker, threadWorker } from './worker-handle.js';
import { WorkerPool } from './worker-pool.js';

/** The memory that one thread needs for itself: its JavaScript heap, its kernel, its blocks and its ring buffer. */
const THREAD_BYTES = 48 << 20;
/**
 * Each table of a job adds this many bytes to every thread and to the driver, which matters in a job with hundreds of
 * tables.
 */
const TABLE_BYTES = 160 << 10;
/**
 * Each column that is read from Parquet adds this many bytes to every thread and to the driver, which matters in a
 * table with thousands of columns.
 */
const COLUMN_BYTES = 48 << 10;
/**
 * The memory that threads may use beyond --memory. A run may take 200 MB more than that option says, and Node and the
 * driver need the rest.
 */
const FREE_BYTES = 128 << 20;

const bytesOf = ({ format }: JobTable): number =>
  TABLE_BYTES + (format.name === 'parquet' ? COLUMN_BYTES * (format.wanted ?? format.columns).length : 0);

export class Workers {
  private readonly threads: Thread[] = [];
  private buffers?: BlockBuffers;

  constructor(private readonly scope: Scope) {
    scope.defer(() => this.terminate());
  }

  /**
   * Returns a pool with the stage's number of threads, or with as many as fit in its memory. `buildBytes` is the memory
   * that held tables take, and `bytesEach` what each thread needs beyond the usual. Fewer threads give the same output.
   * If there are none, the pool runs tasks in the driver's own thread.
   */
  async within(
    stage: Pick<Resources, 'threads' | 'memory'> & { job?: Job },
    buildBytes = 0,
    bytesEach = 0,
  ): Promise<WorkerPool> {
    const { threads, scope } = this;
    const forTables = sum((stage.job?.tables ?? []).map(bytesOf));
    const room = Math.max(stage.memory - buildBytes, 0) + FREE_BYTES - forTables;
    const fitting = Math.floor(Math.max(room, 0) / (THREAD_BYTES + forTables + bytesEach));
    const wanted = Math.min(stage.threads, fitting);
    await this.terminate(wanted);
    // If no thread fits, the driver does the work itself. It collects garbage first, as V8 would otherwise let its heap
    // grow in proportion to what the planner had held.
    if (stage.threads > 0 && wanted === 0) await collectGarbage();
    for (
      let more = wanted > threads.length ? Math.min(wanted - threads.length, threadsThatFit(stage.memory)) : 0;
      more > 0;
      more--
    ) {
      threads.push(await threadWorker());
      if (scope.signal.aborted) await this.terminate();
    }
    this.buffers ??= new BlockBuffers(stage.threads > 0);
    return new WorkerPool(threads.length > 0 ? [...threads] : [inlineWorker()], scope, this.buffers, room);
  }

  /** Ends all threads but the first `kept`, which frees their memory. */
  async terminate(kept = 0): Promise<void> {
    await Promise.all(this.threads.splice(kept).map((thread) => thread.terminate()));
  }

  /** Frees what finished stages held. Memory that threads share is freed only when each of them has let go of it. */
  async collectGarbage(): Promise<void> {
    await Promise.all(this.threads.map((thread) => thread.collectGarbage()));
    await collectGarbage();
  }
}
