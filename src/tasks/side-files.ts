// What a task has for the driver beside its result: unmatched rows, and notes for the report.
import { join } from 'node:path';
import type { FormatSpec } from '../formats/format.js';
import { assembled } from '../formats/formats.js';
import { isTypedName } from '../formats/registry.js';
import { RESULT } from '../operators/outputs.js';
import { SIDE_PREFIX } from '../storage/names.js';
import { type ClosableSink, DISCARD, fileSink, type Sink, streamSink } from '../storage/sink.js';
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

/** Other programs go by a part's ending. Delimited text has none, as in any job. */
export const partEnding = ({ name }: FormatSpec): string => (isTypedName(name) ? `.${name}` : '');

/**
 * All goes through the task's own output. The adapter writes the files, and numbers them by task. `format` is that of
 * the task's part, if it gives one.
 */
export function hadoopOutput(role: Role, shuffle: 'shuffle' | 'record', format?: FormatSpec): TaskOutput {
  const sinkOf = (channel: string): Sink => ({ write: async (bytes) => send(channel, bytes) });
  const part = format && sinkOf(channelFile(RESULT) + partEnding(format));
  const result = part && assembled(part, format);
  return {
    shuffle: sinkOf(shuffle),
    result: result ?? DISCARD,
    takesNotes: true,
    sideFile: (name) => sinkOf(`${HADOOP_SIDE_FOLDER}/${name}-${role}`),
    async close() {
      // As in any job, a task with no rows to give still has its part file.
      await part?.write(new Uint8Array(0));
      await result?.close();
      send('end');
    },
  };
}
