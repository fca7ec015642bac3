import { mkdtempSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { asJoinError } from './errors.js';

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
    readonly progress: (progress: Progress) => void,
  ) {}

  /** An abort does not wait for the work, which may be stuck on a pipe; the clean-ups stop it. */
  static async run<T>(
    tempDir: string,
    { signal, onProgress = () => {} }: { signal?: AbortSignal; onProgress?: (progress: Progress) => void },
    work: (scope: Scope) => Promise<T>,
  ): Promise<T> {
    signal?.throwIfAborted();
    const scope = new Scope(tempDir, onProgress);
    const aborted = new Promise<never>((_, reject) => {
      signal?.addEventListener('abort', () => reject(signal.reason), { signal: scope.signal });
    });
    try {
      return await Promise.race([work(scope), aborted]);
    } catch (error) {
      throw signal?.aborted ? signal.reason : asJoinError(error);
    } finally {
      scope.controller.abort();
      for (let next = scope.cleanUps.pop(); next; next = scope.cleanUps.pop()) await attempt(next);
    }
  }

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
      this.deferToLast(() => rm(folder, { recursive: true, force: true, maxRetries: 3 }));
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
