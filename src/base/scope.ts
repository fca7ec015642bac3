import { promises as files, mkdtempSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { onAbort } from './abort.js';
import { asJoinError, callbackError } from './errors.js';

export interface Progress {
  phase: string;
  done: number;
  /** Absent when it is not known. */
  total?: number;
  unit: 'bytes' | 'names' | 'partitions' | 'percent';
}

type CleanUp = () => unknown;

/** The life of one run: its signal, its temporary folder, and all that must be undone at its end. */
export class Scope {
  private readonly controller = new AbortController();
  readonly signal: AbortSignal = this.controller.signal;
  private readonly cleanUps: CleanUp[] = [];
  private folder?: string;
  private pathCount = 0;

  private constructor(
    readonly tempDir: string,
    private readonly onProgress: ((progress: Progress) => unknown) | undefined,
    /** Ends the run with this error, from where a throw would reach nobody. */
    readonly fail: (error: unknown) => void,
  ) {}

  /** An abort does not wait for the work, which may be stuck on a pipe; the clean-ups stop it. */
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

  /** It never throws, so an event's listener may call it. */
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

  /** Clean-ups run last first. One that comes after the end is run at once, and stops the work that brought it. */
  defer(cleanUp: CleanUp): void {
    if (this.signal.aborted) void attempt(cleanUp);
    this.signal.throwIfAborted();
    this.cleanUps.push(cleanUp);
  }

  /** For what the other clean-ups may still be using. */
  deferToLast(cleanUp: CleanUp): void {
    this.signal.throwIfAborted();
    this.cleanUps.unshift(cleanUp);
  }

  /** Clean-ups wait for this step, so that an abort cannot leave an output half replaced. */
  uninterrupted(step: () => Promise<void>): Promise<void> {
    this.signal.throwIfAborted();
    const done = step();
    this.defer(() => done);
    return done;
  }

  /** A folder that only its owner can enter, made when it is first needed. */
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

/** A clean-up that fails must not hide the run's own outcome, or keep the others from running. */
async function attempt(cleanUp: CleanUp): Promise<void> {
  try {
    await cleanUp();
  } catch {}
}
