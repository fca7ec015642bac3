// Where a run's result, unmatched rows and report go. Nothing takes its place until all of them are complete.
import { fstatSync } from 'node:fs';
import type { Writable } from 'node:stream';
import { JoinError, streamError, usageError } from '../base/errors.js';
import type { Scope } from '../base/scope.js';
import { type FormatSpec, INNER } from '../formats/format.js';
import { assembled } from '../formats/formats.js';
import type { Report } from '../rules/report.js';
import type { Output, Target } from '../storage/file-system.js';
import type { HdfsOutput } from '../storage/hadoop/hdfs-output.js';
import { checkNotAnInput, streamTarget } from '../storage/local/output.js';
import { fileSystemOf, isHadoopPath } from '../storage/schemes.js';
import { DISCARD, type Sink, streamSink } from '../storage/sink.js';
import { partEnding } from '../tasks/side-files.js';

/** A path, `-` for standard output, or a caller's stream. Without one, the output is dropped. */
export type OutputPath = string | Writable | undefined;

export interface Targets {
  /** By channel: the result, then each table's unmatched rows. */
  channels: (Target | undefined)[];
  report?: Target;
  /** The result's folder, if tasks can write it themselves. */
  hdfsResult?: HdfsOutput;
}

export async function checkTargets(
  paths: { channels: OutputPath[]; report?: OutputPath },
  inputs: Promise<string[]>,
  overwrite: boolean,
  scope: Scope,
): Promise<Targets> {
  const places = new Set<string>();
  const check = async (given: OutputPath): Promise<Target | undefined> => {
    if (given === undefined) return undefined;
    if (given === '') throw usageError("an output's name is empty", 'Give a path.');
    if (typeof given !== 'string') return checkStream(given, inputs);
    const path = given === '-' ? '/dev/stdout' : given;
    const target = await (await fileSystemOf(path, scope)).checkOutput(path, inputs, overwrite);
    if (target.place === undefined) return target;
    if (places.has(target.place))
      throw usageError(`${path} is given for two outputs`, 'Give each output its own name.');
    places.add(target.place);
    return target;
  };
  const [report, ...channels] = await Promise.all([paths.report, ...paths.channels].map(check));
  return { channels, report, hdfsResult: isHadoopPath(paths.channels[0]) ? (channels[0] as HdfsOutput) : undefined };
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
  // A caller's stream may keep the bytes that it is given, and ours are reused.
  return streamTarget({ write: (bytes) => write(Buffer.from(bytes)) }, checkOpen);
}

export interface Destinations {
  /** By channel. */
  sinks: Sink[];
  commit(report: Report): Promise<void>;
}

const BYTE_ORDER_MARK = Buffer.from('\ufeff');

/** `formats` and `headers` are by channel. `rows` takes the place of the result's target, and gets no header. */
export async function openDestinations(
  targets: Targets,
  headers: (Uint8Array | undefined)[],
  overwrite: boolean,
  scope: Scope,
  rows?: Sink,
  formats: FormatSpec[] = [],
): Promise<Destinations> {
  const outputs: Output[] = [];
  const unlessClosed = pipeWatch([rows, targets.report, ...targets.channels].filter(Boolean).length);
  const open = async (target?: Target, header?: Uint8Array, format: FormatSpec = INNER): Promise<Sink> => {
    if (target === undefined) return DISCARD;
    const top = Buffer.concat([...('bom' in format ? [BYTE_ORDER_MARK] : []), ...(header ? [header] : [])]);
    const file = await target.open(top.length > 0 ? top : undefined, overwrite, partEnding(format));
    const output = unlessClosed(inFormat(file, format));
    outputs.push(output);
    return output;
  };

  const sinks: Sink[] = [];
  for (const [channel, target] of targets.channels.entries()) {
    const sink = channel === 0 && rows ? rows : await open(target, headers[channel], formats[channel]);
    sinks.push({ write: (bytes) => (scope.signal.aborted ? Promise.reject(scope.signal.reason) : sink.write(bytes)) });
  }
  const reportSink = await open(targets.report);
  return {
    sinks,
    async commit(report) {
      // A result with no rows still has its header.
      for (const sink of sinks) await sink.write(new Uint8Array(0));
      await reportSink.write(Buffer.from(`${JSON.stringify(report, null, 2)}\n`));
      for (const output of outputs) await output.close();
      await scope.uninterrupted(() => commitAll(outputs));
    },
  };
}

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

/** A reader that leaves early, as `head` does, ends the run only when no other output is still wanted. */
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
