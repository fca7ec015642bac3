import { promises as files, mkdtempSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { onAbort } from './abort.js';
import { asJoinError, callbackError } from './errors.js';

export interface Progress {
  phase: string;
  done: number;
  /** The amount of work in the phase, if that is known. */
  total?: number;
  unit: 'bytes' | 'names' | 'partitions' | 'percent';
}

type CleanUp = () => unknown;

/** The lifetime of one run. It holds the abort signal, the temporary folder, and the clean-ups to run at the end. */
export class Scope {
  private readonly controller = new AbortController();
  readonly signal: AbortSignal = this.controller.signal;
  private readonly cleanUps: CleanUp[] = [];
  private folder?: string;
  private pathCount = 0;

  private constructor(
    readonly tempDir: string,
    private readonly onProgress: ((progress: Progress) => unknown) | undefined,
    /** Ends the run with an error. It is for callbacks, where a thrown error would reach nobody. */
    readonly fail: (error: unknown) => void,
  ) {}

  /**
   * Runs some work in a new scope, and then runs its clean-ups. An abort does not wait for the work, which may be stuck
   * on a pipe; the clean-ups stop it.
   */
  static async run<T>(
    tempDir: string,
    { signal, onProgress }: { signal?: AbortSignal; onProgress?: (progress: Progress) => void },
    work: (scope: Scope) => Promise<T>,
  ): Promise<T> {
    signal?.throwIfAborted();
    let reject = (_: unknown): void => {};
    const failed = new Promise<never>((_, own) => {
      reject = own;
    });
    const scope = new Scope(tempDir, onProgress, (error) => {
      reject(error);
      scope.controller.abort(error);
    });
    const stopListening = onAbort(signal, () => scope.fail(signal?.reason));
    try {
      return await Promise.race([failed, work(scope)]);
    } catch (error) {
      throw signal?.aborted ? signal.reason : asJoinError(error);
    } finally {
      stopListening();
      scope.controller.abort();
      for (let next = scope.cleanUps.pop(); next; next = scope.cleanUps.pop()) await attempt(next);
    }
  }

  /** Reports progress to the caller's callback. This never throws, so it is safe to call from an event listener. */
  readonly progress = (progress: Progress): void => {
    if (!this.onProgress || this.signal.aborted) return;
    const fail = (error: unknown): void => this.fail(callbackError(error, 'onProgress'));
    try {
      const result = this.onProgress(progress);
      if (result instanceof Promise) result.catch(fail);
    } catch (error) {
      fail(error);
    }
  };

  /**
   * Registers a clean-up. Clean-ups run in reverse order. If the run has already ended, this runs it at once and
   * throws.
   */
  defer(cleanUp: CleanUp): void {
    if (this.signal.aborted) void attempt(cleanUp);
    this.signal.throwIfAborted();
    this.cleanUps.push(cleanUp);
  }

  /** Registers a clean-up that runs after all others, for something that they may still be using. */
  deferToLast(cleanUp: CleanUp): void {
    this.signal.throwIfAborted();
    this.cleanUps.unshift(cleanUp);
  }

  /** Runs a step that the clean-ups wait for, so that an abort cannot leave an output half replaced. */
  uninterrupted(step: () => Promise<void>): Promise<void> {
    this.signal.throwIfAborted();
    const done = step();
    this.defer(() => done);
    return done;
  }

  /** Returns the run's temporary folder, which is made on first use and which only its owner can enter. */
  tempFolder(): string {
    this.signal.throwIfAborted();
    if (this.folder !== undefined) return this.folder;
    try {
      const folder = mkdtempSync(resolve(this.tempDir, 'mrjoin-'));
      this.deferToLast(() => files.rm(folder, { recursive: true, force: true, maxRetries: 3 }));
      this.folder = folder;
      return folder;
    } catch (error) {
      throw asJoinError(error, `${this.tempDir} (the temporary folder)`);
    }
  }

  readonly tempPath = (): string => join(this.tempFolder(), `file-${++this.pathCount}`);
}

/** Runs a clean-up and ignores its failure, which must not hide the run's own outcome or stop the other clean-ups. */
async function attempt(cleanUp: CleanUp): Promise<void> {
  try {
    await cleanUp();
  } catch {}
}
