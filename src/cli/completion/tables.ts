// Finds the tables that a half-typed command line names, and reads their column names for Tab completion.
import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename } from 'node:path';
import { Readable } from 'node:stream';
import { type JoinOptions, join } from '../../library/index.js';
import type { Values } from '../../options/command-line.js';
import { camelCase, formsOf, type Side } from '../../options/forms.js';

export interface Table {
  /** The names by which `NAME.column` can refer to this table. */
  names: string[];
  columns(): Promise<string[]>;
}

const LONGEST_WAIT_MS = 3000;

/**
 * Only names like these are offered. A shell inserts a completion unquoted, so other characters could run as shell
 * syntax.
 */
const PLAIN_NAME = /^(?!\d+$)[\p{L}\p{N}_][\p{L}\p{M}\p{N}_ .()/%#+@-]*$/u;

export function tablesOf(operands: string[], values: Values, steps: { table: string; values: Values }[]): Table[] {
  const first = operands.map((path, index) => {
    const isNamed = index === Math.min(1, operands.length - 1);
    return tableAt(path, index === 0 ? 'left' : 'right', [values], isNamed ? values.as : undefined);
  });
  return [...first, ...steps.map((step) => tableAt(step.table, 'right', [step.values, values], step.values.as))];
}

/**
 * Describes a table of the command line, with the options that say how to read it. `given` has the sets of options that
 * apply to the table, with a step's own options before the defaults.
 */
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

/** Reads a table's column names by starting an anti join against an empty table, and stopping it at the first row. */
async function headerOf(path: string, options: JoinOptions): Promise<string[]> {
  // Pipes and cluster paths get no completions. Reading a pipe would use it up, and a cluster answers too slowly.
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
    // An error in a row does not matter here, because the header has been read by then.
  }
  return (job.header ?? []).filter((name) => PLAIN_NAME.test(name));
}
