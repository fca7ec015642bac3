import { usageError } from '../base/errors.js';
import type { Request } from '../options/options.js';
import { allTables } from '../options/steps.js';
import type { Report } from '../rules/report.js';
import { execute, explain } from '../runners/execute.js';
import type { Call } from './call.js';
import { claimStreams } from './one-pass.js';
import { requestOf } from './request.js';
import { RowQueue } from './row-queue.js';

/** A join that can be run once: iterate it for its rows, or call `run` to write them to the `output` option. */
export class Job implements AsyncIterable<string[]> {
  /** The result's column names, if it has a header. Set by the time of the first row, or the end of the loop. */
  header?: string[];
  private outcome?: Promise<Report>;
  private hasRead = false;

  constructor(private readonly call: Call) {}

  /** Settles when the job ends. Await it after the loop: rows that nobody takes hold the job up. */
  get report(): Promise<Report> {
    return this.outcome ?? this.run();
  }

  /** Runs the job to its end. Without `output`, the rows are counted and dropped. */
  async run(): Promise<Report> {
    this.checkUnused();
    this.outcome = this.start();
    return this.outcome;
  }

  /** The plan, its reason and its commands. Nothing is run, but a table that is a stream is used up. */
  async explain(): Promise<string> {
    return explain(this.claimed(requestOf(this.call)));
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<string[], void> {
    this.checkUnused();
    const request = requestOf(this.call);
    const { options } = request;
    if (options.output !== undefined)
      throw usageError('the rows go to the `output` option', 'Call run(), or leave `output` out.');
    options.signal?.throwIfAborted();
    const stop = new AbortController();
    const signal = AbortSignal.any([stop.signal, ...(options.signal ? [options.signal] : [])]);
    const queue = new RowQueue((header) => {
      this.header = header;
    });
    this.outcome = this.start({ ...request, options: { ...options, signal } } as Request, queue);
    const ended = this.outcome.then(queue.end, queue.end);
    try {
      for await (const batch of queue.batches()) {
        for (const row of batch) {
          signal.throwIfAborted();
          yield row;
        }
      }
      await this.outcome;
    } finally {
      // If the loop was left early, the job stops and cleans up before the caller goes on.
      stop.abort();
      await ended;
      queue.release();
    }
  }

  private async start(request = requestOf(this.call), rows?: RowQueue): Promise<Report> {
    return execute(this.claimed(request), rows);
  }

  private claimed(request: Request): Request {
    claimStreams(allTables(request), this.hasRead);
    this.hasRead = true;
    return request;
  }

  private checkUnused(): void {
    if (this.outcome)
      throw usageError('this job has already been started', 'Make a new one with join() or selfJoin().');
  }
}
