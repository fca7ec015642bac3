// The threads of one run. They are started when a stage first has use and memory for them, and ended when it has not.

import { collectGarbage } from '../../base/garbage.js';
import type { Scope } from '../../base/scope.js';
import { sum } from '../../base/sum.js';
import type { Job, Table } from '../../operators/job.js';
import type { Resources } from '../../plan/stages.js';
import { threadsThatFit } from './address-space.js';
import { BlockBuffers } from './block-buffers.js';
import type { Thread } from './worker-handle.js';
import { inlineWorker, threadWorker } from './worker-handle.js';
import { WorkerPool } from './worker-pool.js';

/** What a thread takes beside the tables that are held: its JavaScript heap, its kernel, its blocks and its ring. */
const THREAD_BYTES = 48 << 20;
/** Each table of a job takes this much more in each thread and in the driver, which counts where there are hundreds. */
const TABLE_BYTES = 160 << 10;
/** Each column that is read from Parquet takes this much too, which counts where there are thousands. */
const COLUMN_BYTES = 48 << 10;
/** A run may take 200 MB beyond --memory. Node and the driver need some of that, and the rest is for threads. */
const FREE_BYTES = 128 << 20;

const bytesOf = ({ format }: Table): number =>
  TABLE_BYTES + (format.name === 'parquet' ? COLUMN_BYTES * (format.wanted ?? format.columns).length : 0);

export class Workers {
  private readonly threads: Thread[] = [];
  private buffers?: BlockBuffers;

  constructor(private readonly scope: Scope) {
    scope.defer(() => this.terminate());
  }

  /**
   * Gives the stage's threads, or as many as fit in its memory beside `buildBytes` if each takes `bytesEach` more than
   * usual. Short of memory, a job is slower but gives the same bytes. A stage with no threads runs in the driver's own.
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
    // The driver then does the work itself, and V8 would let its garbage grow with what the planner had held.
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

  /** Ends all threads but the first so many, which frees their memory. */
  async terminate(kept = 0): Promise<void> {
    await Promise.all(this.threads.splice(kept).map((thread) => thread.terminate()));
  }

  /** Frees what finished stages held. Memory that threads share is freed only when each of them has let go of it. */
  async collectGarbage(): Promise<void> {
    await Promise.all(this.threads.map((thread) => thread.collectGarbage()));
    await collectGarbage();
  }
}
