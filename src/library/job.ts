import { onAbort } from '../base/abort.js';
import { usageError } from '../base/errors.js';
import { fromByteText } from '../base/text.js';
import { namesOf } from '../formats/typed/table.js';
import type { Column } from '../formats/typed/types.js';
import type { Request } from '../options/options.js';
import type { ColumnRef } from '../rules/columns.js';
import type { Report } from '../rules/report.js';
import { execute, explain } from '../runners/execute.js';
import type { Call } from './call.js';
import { LineQueue } from './line-queue.js';
import { nullBlankKeys } from './null-keys.js';
import { objectDecoder } from './objects/decoder.js';
import { claimStreams } from './one-pass.js';
import { openTables } from './open-tables.js';
import { errorWithOptionNames, reportWithOptionNames } from './option-names.js';
import { requestOf, tablesOf } from './request.js';
import type { Row } from './row-types.js';
import { cellsOf, linesOf } from './rows.js';
import { AS_TABLE } from './table.js';

/** The command sets this property of a job, so that its messages name flags and not the library's options. */
export const NAMES_FLAGS = Symbol.for('mrjoin.namesFlags');

/** A join that can be run once: take its rows as objects or as strings, or call `run` to write them to `output`. */
export class Job<Result = Row> implements AsyncIterable<string[]> {
  /** The result's column names, if it has a header. They are set before the first row is yielded, or the loop ends. */
  header?: string[];
  private nullMarker = '';
  /** The typed columns of the result, when the result is produced as JSON Lines. */
  private columns: Column[] = [];
  private outcome?: Promise<Report>;
  private hasRead = false;

  constructor(private readonly call: Call) {}

  /**
   * The job's report, which settles when the job ends. Await it after the loop over the rows, because the job waits
   * until its rows are taken. Reading this property starts a job that has not been started.
   */
  get report(): Promise<Report> {
    return this.outcome ?? this.run();
  }

  /** Runs the job to its end. Without `output`, the rows are counted and dropped. */
  async run(): Promise<Report> {
    this.checkUnused();
    this.outcome = (async () => this.execute(this.request()))();
    return this.outcome;
  }

  /**
   * Describes the job's plan, the reason for it and its commands. Nothing is joined, but a table that is a stream or a
   * job is used up.
   */
  async explain(): Promise<string> {
    return this.withTables(this.request(), explain);
  }

  /** Yields the result's rows as arrays of strings. A missing cell is the null marker. */
  [Symbol.asyncIterator](): AsyncGenerator<string[], void> {
    return this.take(false, (batch) => cellsOf(batch, this.nullMarker));
  }

  /** Yields the result's rows as objects. Values keep their types, and a missing cell is `null`. */
  objects(): AsyncGenerator<Result, void> {
    return this.take(true, this.objectParser());
  }

  /** Runs the job, and returns all of the result's rows as an array of objects. */
  async toArray(): Promise<Result[]> {
    const parse = this.objectParser();
    const all: Result[] = [];
    for await (const objects of this.take(true, (batch) => [parse(batch)])) for (const row of objects) all.push(row);
    return all;
  }

  /** Yields the result as JSON Lines, for another job that has this job as one of its tables. */
  async *[AS_TABLE](columns: Column[], keys: ColumnRef[], signal: AbortSignal): AsyncGenerator<Buffer> {
    yield* this.take(true, (batch) => [nullBlankKeys(batch, keys, this.columns, this.nullMarker)], signal);
    for (const column of this.columns) columns.push(column);
  }

  private objectParser(): (batch: Buffer) => Result[] {
    let decode: ReturnType<typeof objectDecoder> | undefined;
    return (batch) => {
      decode ??= objectDecoder(this.columns);
      return linesOf(batch).map(decode) as Result[];
    };
  }

  /** Runs the job, and yields the items that `parse` makes of each batch of the result's lines. */
  private async *take<T>(asJson: boolean, parse: (batch: Buffer) => T[], outer?: AbortSignal): AsyncGenerator<T, void> {
    this.checkUnused();
    const request = this.request();
    const { options } = request;
    if (options.output !== undefined)
      throw usageError(
        'the rows cannot be returned, because the job has the `output` option',
        'Call run(), or leave `output` out.',
      );
    options.signal?.throwIfAborted();
    const stop = new AbortController();
    const signal = AbortSignal.any([stop.signal, options.signal ?? [], outer ?? []].flat());
    const queue = new LineQueue(asJson, (header, nullMarker, format) => {
      this.columns = 'columns' in format ? format.columns : [];
      this.header = (asJson ? namesOf(this.columns) : header)?.map(fromByteText);
      this.nullMarker = fromByteText(nullMarker);
    });
    const own = { ...options, signal, ...(asJson && { outputFormat: 'jsonl' }) };
    this.outcome = this.execute({ ...request, options: own } as Request, queue);
    const ended = this.outcome.then(queue.end, queue.end);
    try {
      for await (const batch of queue.batches()) {
        for (const item of parse(batch)) {
          signal.throwIfAborted();
          yield item;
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

  private request(): Request {
    try {
      return requestOf(this.call);
    } catch (error) {
      throw this.reworded(error);
    }
  }

  private async execute(request: Request, queue?: LineQueue): Promise<Report> {
    const report = await this.withTables(request, (opened) => execute(opened, queue));
    return NAMES_FLAGS in this ? report : reportWithOptionNames(report);
  }

  private reworded(error: unknown): unknown {
    return NAMES_FLAGS in this ? error : errorWithOptionNames(error);
  }

  /** Opens the caller's tables, runs `work` on the request that has them, and then closes the tables. */
  private async withTables<T>(request: Request, work: (request: Request) => Promise<T>): Promise<T> {
    const { signal } = request.options;
    const tables = tablesOf(this.call);
    claimStreams(tables, this.hasRead);
    this.hasRead = true;
    signal?.throwIfAborted();
    const end = new AbortController();
    const stopListening = onAbort(signal, () => end.abort());
    try {
      return await work(await openTables(request, tables, end.signal));
    } catch (error) {
      throw signal?.aborted ? signal.reason : this.reworded(error);
    } finally {
      stopListening();
      end.abort();
    }
  }

  private checkUnused(): void {
    if (this.outcome)
      throw usageError('this job has already been started', 'Make a new one with join() or selfJoin().');
  }
}
