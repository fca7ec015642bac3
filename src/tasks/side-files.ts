// What a task has for the driver beside its output: unmatched rows, and notes for the report.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createWriteStream, mkdtempSync, type WriteStream } from 'node:fs';
import { join } from 'node:path';
import { finished } from 'node:stream/promises';
import { failOn, JoinError } from '../base/errors.js';
import { RESULT } from '../operators/outputs.js';
import type { TallyData } from '../rules/tally.js';
import { SIDE_PREFIX } from '../storage/names.js';
import { type Sink, streamSink } from '../storage/sink.js';
import { heartbeat, inTask, property } from './task.js';

/** The environment variable that names the folder for them outside Hadoop. */
export const SIDE_FOLDER = 'MRJOIN_SIDE_FOLDER';

/** Hadoop's readers pass over names that start like this. */
export const NOTES = `${SIDE_PREFIX}notes`;

export const channelFile = (channel: number): string =>
  channel === RESULT ? 'part' : `${SIDE_PREFIX}unmatched${channel}`;

export interface Notes extends TallyData {
  /** From a mapper that joins: its match counts, packed. */
  matchCounts?: string;
}

/** The files are written locally. In Hadoop they are then uploaded together, as each upload costs a JVM. */
export class SideFiles {
  private readonly streams = new Map<string, WriteStream>();
  private folder = process.env[SIDE_FOLDER];

  /** `suffix` tells this task's files from those of the others. */
  constructor(private readonly suffix: string) {}

  sink(name: string): Sink {
    // YARN removes a task's working folder when the task ends.
    this.folder ??= inTask() ? mkdtempSync('mrjoin-') : '.';
    const path = join(this.folder, `${name}-${this.suffix}`);
    const stream = this.streams.get(path) ?? createWriteStream(path, { mode: 0o600 });
    this.streams.set(path, stream);
    return streamSink(stream, path);
  }

  async close(uploadTo?: string): Promise<void> {
    for (const [path, stream] of this.streams) await finished(stream.end()).catch(failOn(path));
    if (uploadTo !== undefined && this.streams.size > 0) await upload([...this.streams.keys()], uploadTo);
  }
}

/** What a task puts here is kept only if its attempt succeeds. */
export function attemptFolder(jobOutput: string): string | undefined {
  const folder = property('mapreduce.task.output.dir');
  // Letters beyond ASCII may have been lost from the property's start.
  const inOutput = /\/_temporary\/[^/]+\/_temporary\/[^/]+$/.exec(folder ?? '')?.[0];
  return inOutput === undefined ? folder : jobOutput + inOutput;
}

/** It runs for a moment, inside the task's limits on real and virtual memory. */
const SMALL_JVM = [
  '-Xmx48m',
  '-Xss512k',
  '-XX:+UseSerialGC',
  '-XX:TieredStopAtLevel=1',
  '-XX:CompressedClassSpaceSize=16m',
  '-XX:ReservedCodeCacheSize=16m',
];

async function upload(paths: string[], folder: string): Promise<void> {
  // A YARN container need not have the hadoop command, but it has the JVM and the class path that the task runs on.
  const { CONTAINER_ID, JAVA_HOME } = process.env;
  const [command, ...start] =
    CONTAINER_ID && JAVA_HOME
      ? [join(JAVA_HOME, 'bin', 'java'), ...SMALL_JVM, 'org.apache.hadoop.fs.FsShell']
      : ['hadoop', 'fs'];
  const env = { ...process.env, LC_ALL: 'C.UTF-8', MALLOC_ARENA_MAX: '1' };
  const child = spawn(command, [...start, '-put', ...paths, folder], { env, stdio: ['ignore', 'ignore', 'inherit'] });
  const timer = setInterval(heartbeat, 10_000, 'uploading');
  const [status] = await once(child, 'close').finally(() => clearInterval(timer));
  if (status !== 0) {
    throw new JoinError(
      'JOB_FAILED',
      `a task could not write here: ${command} ended with status ${status}`,
      "Look in the task's log.",
      { file: folder },
    );
  }
}
