// What the mapper and the reducer share: reading column numbers, and turning an error into a message and an exit
// status.

import { asJoinError, type JoinError, usageError } from '../base/errors.js';
import { printable, shown } from '../base/text.js';
import { DEFAULT_MAX_ROW_BYTES, tuningFrom } from '../base/tuning.js';
import { dialectOf } from '../formats/delimited/dialect.js';
import type { FormatSpec } from '../formats/format.js';
import { formatOf } from '../formats/formats.js';
import { parseSize } from '../options/values.js';
import { isName, parseColumns } from '../rules/columns.js';
import { inTask } from './hadoop-env.js';
import { send } from './hadoop-streams.js';
import type { TaskSpec } from './task-spec.js';

export const TSV: FormatSpec = { name: 'delimited', dialect: dialectOf('\t') };

/** Returns the settings that every job has when a user runs the mapper or the reducer directly, without the driver. */
export const jobInPipe = (options: { 'max-row-size'?: string }) => ({
  rules: {},
  maxRowBytes: parseSize(options['max-row-size'] ?? DEFAULT_MAX_ROW_BYTES, '--max-row-size'),
  tuning: tuningFrom(process.env.MRJOIN_TUNING),
  spelling: formatOf(TSV).spelling,
  outputs: [TSV],
  diagnose: false,
});

export function parseWidths(options: { 'left-width'?: string; 'right-width'?: string }): number[] {
  return (['left-width', 'right-width'] as const).map((name) => {
    if (/^[1-9]\d{0,5}$/.test(options[name] ?? '')) return Number(options[name]);
    throw usageError(`--${name} needs a number of columns`, 'Give both widths, as in --left-width 2 --right-width 3.');
  });
}

export function columnNumbers(list: string, option: string): number[] {
  return parseColumns(list, option).map((column) => {
    if (!isName(column)) return column;
    throw usageError(
      `${option} names the column ${shown(column)}, but no header is read here`,
      'Give its number, or use the mrjoin command.',
    );
  });
}

export function keyColumns(options: { on?: string; 'left-on'?: string; 'right-on'?: string }): number[][] {
  return (['left-on', 'right-on'] as const).map((name) =>
    columnNumbers(options[name] ?? options.on ?? '1', options[name] === undefined ? '--on' : `--${name}`),
  );
}

export async function fail(name: string, thrown: unknown, spec?: TaskSpec): Promise<JoinError> {
  const error = asJoinError(thrown);
  // In a Hadoop task, every error needs a non-zero status, even a closed pipe, or Hadoop would take the output for
  // complete.
  process.exitCode = inTask() ? error.exitStatus || 1 : error.exitStatus;
  process.stdin.destroy();
  if (process.exitCode !== 0) console.error(`${name}: ${printable(error.message)}`);
  if (spec && error.code !== 'CLOSED_PIPE') {
    send('fault', `${JSON.stringify(error)}\n`);
    // The process exits with status 0, and the adapter then fails the task. After any other status, Streaming would not
    // wait for the adapter to save the error.
    process.exitCode = 0;
  }
  return error;
}
