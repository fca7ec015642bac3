// What a task has for the driver beside its result: unmatched rows, and notes for the report.
import { join } from 'node:path';
import { RESULT } from '../operators/outputs.js';
import { SIDE_PREFIX } from '../storage/names.js';
import { type ClosableSink, fileSink, type Sink, streamSink } from '../storage/sink.js';
import { send } from './hadoop-streams.js';

/** The environment variable that names the folder for them outside Hadoop. */
export const SIDE_FOLDER = 'MRJOIN_SIDE_FOLDER';

/** On Hadoop they are in this folder of the job's output. */
export const HADOOP_SIDE_FOLDER = `${SIDE_PREFIX}side`;

export const NOTES = `${SIDE_PREFIX}notes`;
export const MATCH_COUNTS = `${SIDE_PREFIX}matches`;

export const channelFile = (channel: number): string =>
  channel === RESULT ? 'part' : `${SIDE_PREFIX}unmatched${channel}`;

export type Role = 'map' | 'reduce';

/** Where a task's bytes go. */
export interface TaskOutput {
  readonly shuffle: Sink;
  readonly result: Sink;
  /** Whether anyone will read its notes. */
  readonly takesNotes: boolean;
  sideFile(name: string): Sink;
  close(): Promise<void>;
}

export function localOutput(role: Role, hasNotes: boolean): TaskOutput {
  const stdout = streamSink(process.stdout, 'standard output');
  const folder = process.env[SIDE_FOLDER];
  const files = new Map<string, ClosableSink>();
  return {
    shuffle: stdout,
    result: stdout,
    takesNotes: hasNotes && folder !== undefined,
    sideFile(name) {
      const path = join(folder ?? '.', `${name}-${role}`);
      const file = files.get(name) ?? fileSink(path, path);
      files.set(name, file);
      return file;
    },
    async close() {
      for (const file of files.values()) await file.close();
    },
  };
}

/** All goes through the task's own output. The adapter writes the files, and numbers them by task. */
export function hadoopOutput(role: Role, shuffle: 'shuffle' | 'record'): TaskOutput {
  const sinkOf = (channel: string): Sink => ({ write: async (bytes) => send(channel, bytes) });
  return {
    shuffle: sinkOf(shuffle),
    result: sinkOf(channelFile(RESULT)),
    takesNotes: true,
    sideFile: (name) => sinkOf(`${HADOOP_SIDE_FOLDER}/${name}-${role}`),
    close: async () => send('end'),
  };
}
