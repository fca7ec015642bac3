// The tables that a command line has named so far, and their columns.
import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename } from 'node:path';
import { Readable } from 'node:stream';
import { type JoinOptions, join } from '../../library/index.js';
import type { Values } from '../../options/command-line.js';
import { camelCase, formsOf, type Side } from '../../options/forms.js';

export interface Table {
  /** What may come before a dot and one of its columns. */
  names: string[];
  columns(): Promise<string[]>;
}

const LONGEST_WAIT_MS = 3000;

/** A shell puts a name on the line as it is, so one that could be taken for more than a name is not offered. */
const PLAIN_NAME = /^(?!\d+$)[\p{L}\p{N}_][\p{L}\p{M}\p{N}_ .()/%#+@-]*$/u;

export function tablesOf(operands: string[], values: Values, steps: { table: string; values: Values }[]): Table[] {
  const first = operands.map((path, index) => {
    const isNamed = index === Math.min(1, operands.length - 1);
    return tableAt(path, index === 0 ? 'left' : 'right', [values], isNamed ? values.as : undefined);
  });
  return [...first, ...steps.map((step) => tableAt(step.table, 'right', [step.values, values], step.values.as))];
}

/** `given` holds the nearest options first. */
function tableAt(path: string, side: Side, given: Values[], alias: unknown): Table {
  const options: Record<string, unknown> = {};
  for (const { name, base, option, side: formSide } of formsOf('join', 'library')) {
    if (option.group !== 'Input' || formSide !== 'left') continue;
    options[camelCase(name)] = given
      .map((values) => values[`${side}-${base}`] ?? values[base])
      .find((value) => value !== undefined);
  }
  if (options.leftNames === undefined) options.leftHeader ??= true;
  return {
    names: [side, String(alias ?? basename(path).split('.')[0])],
    columns: () => headerOf(path.replace(/^~(?=\/)/, homedir()), options).catch(() => []),
  };
}

/** Starts a join that gives the table's rows as they are, and stops it at the first. */
async function headerOf(path: string, options: JoinOptions): Promise<string[]> {
  // A pipe would be used up, and a cluster is too slow for a key press.
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats ? !stats.isFile() && !stats.isDirectory() : !path.includes('*') || path.includes('://')) return [];
  const signal = AbortSignal.timeout(LONGEST_WAIT_MS);
  const job = join(path, Readable.from(['key\n']), {
    ...options,
    rightHeader: true,
    on: 1,
    type: 'anti',
    threads: 1,
    quiet: true,
    signal,
  });
  try {
    for await (const _ of job) break;
  } catch {
    // The header is known before any row can be at fault.
  }
  return (job.header ?? []).filter((name) => PLAIN_NAME.test(name));
}
