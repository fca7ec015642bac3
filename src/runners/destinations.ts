// Checks, opens and commits the outputs of a run: its result, its files of unmatched rows and its report. No file is
// moved into place until all of them are complete.
import { fstatSync } from 'node:fs';
import type { Writable } from 'node:stream';
import { JoinError, streamError, usageError } from '../base/errors.js';
import type { Scope } from '../base/scope.js';
import { type FormatSpec, INNER } from '../formats/format.js';
import { assembled } from '../formats/formats.js';
import { formatNamed } from '../formats/registry.js';
import { type ReportFormat, reportFormatOf } from '../options/report-format.js';
import type { Report } from '../rules/report.js';
import { tooFewMatches } from '../rules/too-few-matches.js';
import type { Output, Target } from '../storage/file-system.js';
import type { HdfsOutput } from '../storage/hadoop/hdfs-output.js';
import { checkNotAnInput, streamTarget } from '../storage/local/output.js';
import { fileSystemOf, isHadoopPath } from '../storage/schemes.js';
import { DISCARD, type Sink, streamSink } from '../storage/sink.js';
import { partEnding } from '../tasks/side-files.js';
import type { WorkbookOutput } from './workbook-output.js';

/**
 * The destination of an output: a path, `-` for standard output, or a caller's stream. If it is undefined, the output
 * is dropped.
 */
export type OutputPath = string | Writable | undefined;

export interface Targets {
  /**
   * The target of each channel: first the result, then each table's unmatched rows. Outputs that share a workbook have
   * the same target.
   */
  channels: (Target | undefined)[];
  report?: Target;
  reportFormat: ReportFormat;
  /** Whether the result may be discarded at the end of the run, as it is when a join falls short of --min-match. */
  mayDropResult?: boolean;
  /** The result's folder if it lies on Hadoop, where tasks can write it themselves. */
  hdfsResult?: HdfsOutput;
}

export async function checkTargets(
  paths: { channels: OutputPath[]; report?: OutputPath; mayDropResult?: boolean },
  inputs: Promise<string[]>,
  overwrite: boolean,
  scope: Scope,
): Promise<Targets> {
  const places = new Map<string, { target: Target; isWorkbook: boolean }>();
  const check = async (given: OutputPath): Promise<Target | undefined> => {
    if (given === undefined) return undefined;
    if (given === '') throw usageError("an output's name is empty", 'Give a path.');
    if (typeof given !== 'string') return checkStream(given, inputs);
    const path = given === '-' ? '/dev/stdout' : given;
    const target = await (await fileSystemOf(path, scope)).checkOutput(path, inputs, overwrite);
    if (target.place === undefined) return target;
    const isWorkbook = formatNamed(path) === 'xlsx';
    const other = places.get(target.place);
    if (other && !(other.isWorkbook && isWorkbook))
      throw usageError(
        `${path} is given for two outputs`,
        'Give each output its own name. Only a workbook (.xlsx) can hold several.',
      );
    if (!other) places.set(target.place, { target, isWorkbook });
    return other?.target ?? target;
  };
  const [report, ...channels] = await Promise.all([paths.report, ...paths.channels].map(check));
  const hdfsResult = isHadoopPath(paths.channels[0]) ? (channels[0] as HdfsOutput) : undefined;
  return {
    channels,
    report,
    reportFormat: reportFormatOf(paths.report),
    mayDropResult: paths.mayDropResult,
    hdfsResult,
  };
}

async function checkStream(stream: Writable, inputs: Promise<string[]>): Promise<Target> {
  if (stream === process.stdout) {
    checkNotAnInput('standard output', fstatSync(1), await inputs);
    return streamTarget(streamSink(stream, 'standard output'));
  }
  const name = 'the output stream';
  const { write } = streamSink(stream, name);
  // A result with no rows writes nothing, and so would not show that the stream has failed.
  const checkOpen = async (): Promise<void> => {
    if ('pending' in stream && stream.pending && !stream.destroyed) await write(new Uint8Array(0));
    if (stream.errored) throw streamError(stream.errored, name);
  };
  // The bytes are copied, because the caller's stream may keep them while the join reuses its buffers.
  return streamTarget({ write: (bytes) => write(Buffer.from(bytes)) }, checkOpen);
}

export interface Destinations {
  /** The sink of each channel: first the result, then each table's unmatched rows. */
  sinks: Sink[];
  /** Puts the outputs in place. If the join falls short of --min-match, it leaves out the result and then throws. */
  commit(report: Report): Promise<void>;
}

const BYTE_ORDER_MARK = Buffer.from('\ufeff');

/**
 * Opens all outputs of a run. `formats` and `headers` have an entry for each channel. If `rows` is given, it receives
 * the result in place of the result's target, without a header.
 */
export async function openDestinations(
  targets: Targets,
  headers: (Uint8Array | undefined)[],
  overwrite: boolean,
  scope: Scope,
  rows?: Sink,
  formats: FormatSpec[] = [],
): Promise<Destinations> {
  const { channels, reportFormat } = targets;
  const outputs: Output[] = [];
  const workbooks = new Map<Target, WorkbookOutput>();
  const unlessClosed = pipeWatch([rows, targets.report, ...channels].filter(Boolean).length);

  /** Adds an output to those that are closed and committed at the end of the run. */
  function keep(file: Output): Output {
    const output = unlessClosed(file);
    outputs.push(output);
    return output;
  }

  async function workbookAt(target: Target): Promise<WorkbookOutput> {
    const { WorkbookOutput } = await import('./workbook-output.js');
    const workbook =
      workbooks.get(target) ??
      new WorkbookOutput(keep(await target.open(undefined, overwrite)), target === targets.report, scope);
    workbooks.set(target, workbook);
    return workbook;
  }

  async function open(target: Target, channel: number): Promise<Sink> {
    const [header, format = INNER] = [headers[channel], formats[channel]];
    if (target === targets.report || channels.indexOf(target) < channels.lastIndexOf(target))
      return (await workbookAt(target)).addSheet(channel, format);
    const top = Buffer.concat([...('bom' in format ? [BYTE_ORDER_MARK] : []), ...(header ? [header] : [])]);
    const file = await target.open(top.length > 0 ? top : undefined, overwrite, partEnding(format));
    const waits = channel === 0 && targets.mayDropResult && target.place === undefined;
    return keep(inFormat(waits ? (await import('../storage/spooled.js')).heldBack(file, scope) : file, format));
  }

  const opened: Sink[] = [];
  for (const [channel, target] of channels.entries())
    opened.push(channel === 0 && rows ? rows : target ? await open(target, channel) : DISCARD);
  const sinks = opened.map(
    (sink): Sink => ({
      write: (bytes) => (scope.signal.aborted ? Promise.reject(scope.signal.reason) : sink.write(bytes)),
    }),
  );
  let reportFile: Output | undefined;
  if (targets.report && reportFormat === 'xlsx') await workbookAt(targets.report);
  else if (targets.report)
    reportFile = keep(await targets.report.open(undefined, overwrite, reportFormat === 'html' ? '.html' : ''));

  return {
    sinks,
    async commit(report) {
      const failure = tooFewMatches(report);
      // A result with no rows still has its header.
      for (const sink of sinks.slice(failure ? 1 : 0)) await sink.write(new Uint8Array(0));
      await reportFile?.write(Buffer.from(await spelledReport(report, reportFormat)));
      for (const workbook of workbooks.values()) await workbook.write(report, !failure);
      const wanted = outputs.filter((output) => !failure || output !== opened[0]);
      for (const output of wanted) await output.close();
      await scope.uninterrupted(() => commitAll(wanted));
      if (failure) throw failure;
    },
  };
}

const spelledReport = async (report: Report, format: ReportFormat): Promise<string> =>
  format === 'html' ? (await import('./report/html.js')).reportHtml(report) : `${JSON.stringify(report, null, 2)}\n`;

function inFormat(file: Output, format: FormatSpec): Output {
  const { write, close } = assembled(file, format);
  return {
    write,
    close: () => close().then(() => file.close()),
    commit: () => file.commit(),
    rollBack: async () => file.rollBack?.(),
  };
}

async function commitAll([first, ...others]: Output[]): Promise<void> {
  if (!first) return;
  await first.commit();
  try {
    await commitAll(others);
  } catch (error) {
    await first.rollBack?.();
    throw error;
  }
}

/**
 * Returns a wrapper for outputs that ignores a closed pipe, as when `head` exits early. The run ends only when the
 * readers of all its outputs have gone.
 */
function pipeWatch(outputs: number): (output: Output) => Output {
  let wanted = outputs;
  return (output) => {
    let closed = false;
    const onError = (error: unknown): void => {
      if (!(error instanceof JoinError) || error.code !== 'CLOSED_PIPE' || --wanted === 0) throw error;
      closed = true;
    };
    return {
      write: async (bytes) => (closed ? undefined : output.write(bytes).catch(onError)),
      close: async () => (closed ? undefined : output.close().catch(onError)),
      commit: () => output.commit(),
      rollBack: async () => output.rollBack?.(),
    };
  };
}
