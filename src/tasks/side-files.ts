// Names the side files, in which a task on Hadoop leaves reports and unmatched rows for the driver. They all lie in one
// folder of the job's output.

import type { FormatSpec } from '../formats/format.js';
import { isTypedName } from '../formats/registry.js';
import { stepsOf } from '../operators/job.js';
import { RESULT } from '../operators/outputs.js';
import { SIDE_PREFIX } from '../storage/names.js';
import type { JobWork, Reporting } from './task-spec.js';

export const SIDE_FOLDER = `${SIDE_PREFIX}side`;

/** The name of the side file that holds a task's report, as JSON. */
export const REPORTS = `${SIDE_PREFIX}report`;

/** Returns the name of the side file for a channel other than the result's, such as a table's unmatched rows. */
export const channelFile = (channel: number): string => `${SIDE_PREFIX}unmatched${channel}`;

/**
 * Returns the name of the folder for a channel that tasks write as finished part files, which the driver only has to
 * rename.
 */
export const channelFolder = (channel: number): string => `${SIDE_PREFIX}parts${channel}`;

/**
 * Returns the ending of a part file, by which other programs know its format. Delimited text has none, as in any job.
 */
export const partEnding = ({ name }: FormatSpec): string => (isTypedName(name) ? `.${name}` : '');

/** A finished file that a task writes. The adapter adds the task's number to its name. */
export interface PartFile {
  name(): string;
  format: FormatSpec;
}

/**
 * Returns the part files that a task writes, by channel. Hadoop numbers mappers by the size of their splits, so a part
 * that a later stage will read is named after its `split` too, which keeps the rows in the order of the files.
 */
export function partFilesOf(
  { job, partChannels = [] }: JobWork & Reporting,
  role: 'map' | 'reduce',
  split?: () => number,
) {
  const format = job.outputs[RESULT];
  const place = (): string => (split && format.name === 'inner' ? `-${String(split()).padStart(5, '0')}` : '');
  const parts = new Map<number, PartFile>([[RESULT, { name: () => `part${place()}${partEnding(format)}`, format }]]);
  const unmatched = job.kind === 'join' ? stepsOf(job).flatMap(({ outputs }) => outputs.slice(1)) : [];
  for (const channel of partChannels) {
    const own = unmatched[channel - 1];
    const name = `${SIDE_FOLDER}/${channelFolder(channel)}/part-${role}${partEnding(own)}`;
    parts.set(channel, { name: () => name, format: own });
  }
  return parts;
}
