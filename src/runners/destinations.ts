// Where a run's result, unmatched rows and report go. Nothing takes its place until all of them are complete.
import { fstatSync } from 'node:fs';
import type { Writable } from 'node:stream';
import { JoinError, usageError } from '../base/errors.js';
import { escapeCell } from '../base/escapes.js';
import type { Scope } from '../base/scope.js';
import { RowFormatter } from '../formats/delimited/row-formatter.js';
import type { JoinOptions } from '../options/options.js';
import { isHdfs } from '../options/settings.js';
import type { Prepared } from '../plan/prepared.js';
import type { Report } from '../rules/report.js';
import type { HdfsOutput } from '../storage/hadoop/hdfs-output.js';
import {
  checkNotAnInput,
  checkOutput,
  isStreamPath,
  type OutputFile,
  openOutput,
  realTarget,
} from '../storage/output-file.js';
import { DISCARD, type Sink, streamSink } from '../storage/sink.js';
import type { Sinks } from './outcome.js';

/** An output that has been checked, but not yet touched. */
type Target = string | Writable | HdfsOutput | undefined;

export interface Targets {
  /** By channel. */
  channels: Target[];
  report: Target;
  /** The result's folder, if it is in HDFS. */
  hdfsResult?: HdfsOutput;
}

export async function checkTargets(options: JoinOptions, inputs: Promise<string[]>, scope: Scope): Promise<Targets> {
  const { output, unmatchedLeft, unmatchedRight, report, overwrite = false } = options;
  const places = new Set<string>();
  const claim = (place: string, path: string): void => {
    if (places.has(place)) throw usageError(`${path} is given for two outputs`, 'Give each output its own name.');
    places.add(place);
  };
  const check = async (given?: string | Writable): Promise<Target> => {
    const target = given === '-' ? '/dev/stdout' : given;
    if (target === '') throw usageError("an output's name is empty", 'Give a path.');
    if (isHdfs(target)) {
      claim(target.replace(/\/+$/, ''), target);
      return (await import('../storage/hadoop/hdfs-output.js')).HdfsOutput.check(target, inputs, overwrite, scope);
    }
    if (typeof target === 'string') {
      await checkOutput(target, await inputs, overwrite);
      if (!(await isStreamPath(target))) claim(await realTarget(target), target);
    } else if (target === process.stdout) {
      await checkNotAnInput('standard output', fstatSync(1), await inputs);
    }
    return target;
  };
  const [reportTarget, ...channels] = await Promise.all([report, output, unmatchedLeft, unmatchedRight].map(check));
  return { channels, report: reportTarget, hdfsResult: isHdfs(output) ? (channels[0] as HdfsOutput) : undefined };
}

export interface Destinations {
  sinks: Sinks;
  commit(report: Report): Promise<void>;
}

/** `rows` takes the place of the result's target, and gets no header. */
export async function openDestinations(
  targets: Targets,
  prepared: Prepared,
  overwrite: boolean,
  scope: Scope,
  rows?: Sink,
): Promise<Destinations> {
  const files: Omit<OutputFile, 'discard'>[] = [];
  const unlessClosed = pipeWatch([rows, targets.report, ...targets.channels].filter(Boolean).length);
  const open = async (target: Target, header?: Uint8Array): Promise<Sink> => {
    if (target === undefined) return DISCARD;
    if (typeof target !== 'string' && 'commit' in target) {
      target.header = header;
      files.push(target);
      return target;
    }
    if (typeof target !== 'string') return withHeader(unlessClosed(sinkOf(target)), header);
    const file = await openOutput(target, overwrite);
    scope.defer(file.discard);
    const watched = unlessClosed(file);
    files.push({ ...file, ...watched });
    return withHeader(watched, header);
  };

  const sinks: Sinks = [];
  for (const [channel, target] of targets.channels.entries()) {
    const sink = channel === 0 && rows ? rows : await open(target, headerLine(prepared, channel));
    sinks.push({ write: (bytes) => (scope.signal.aborted ? Promise.reject(scope.signal.reason) : sink.write(bytes)) });
  }
  const reportSink = await open(targets.report);
  return {
    sinks,
    async commit(report) {
      // A result with no rows still has its header.
      for (const sink of sinks) await sink.write(new Uint8Array(0));
      await reportSink.write(Buffer.from(`${JSON.stringify(report, null, 2)}\n`));
      for (const file of files) await file.close();
      await scope.uninterrupted(async () => {
        for (const file of files) await file.commit();
      });
    },
  };
}

/** A reader that leaves early, as `head` does, ends the run only when no other output is still wanted. */
function pipeWatch(outputs: number) {
  let wanted = outputs;
  return (output: Sink & Partial<Pick<OutputFile, 'close'>>): Pick<OutputFile, 'write' | 'close'> => {
    let closed = false;
    const onError = (error: unknown): void => {
      if (!(error instanceof JoinError) || error.code !== 'CLOSED_PIPE' || --wanted === 0) throw error;
      closed = true;
    };
    return {
      write: async (bytes) => (closed ? undefined : output.write(bytes).catch(onError)),
      close: async () => (closed ? undefined : output.close?.().catch(onError)),
    };
  };
}

/** A caller's stream may keep the bytes that it is given, and ours are reused. */
function sinkOf(stream: Writable): Sink {
  if (stream === process.stdout) return streamSink(stream, 'standard output');
  const { write } = streamSink(stream, 'the output stream');
  return { write: (bytes) => write(Buffer.from(bytes)) };
}

/** The header waits for the first rows, so that a job that fails early writes nothing. */
function withHeader(sink: Sink, header?: Uint8Array): Sink {
  let waiting = header;
  return {
    async write(bytes) {
      const first = waiting;
      waiting = undefined;
      if (first) await sink.write(first);
      if (bytes.length > 0) await sink.write(bytes);
    },
  };
}

function headerLine({ job, headers }: Prepared, channel: number): Uint8Array | undefined {
  const { escaped = false } = job.rules;
  const names = headers[channel]?.map((name) => (escaped ? escapeCell(name) : name));
  return (
    names && new RowFormatter(job.formats[channel], escaped).format(Buffer.from(`${names.join('\t')}\n`, 'latin1'))
  );
}
