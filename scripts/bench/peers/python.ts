import { join } from 'node:path';
import type { Command } from '../workloads/workload';

/** The Python that has Polars and ClickHouse. `install-peers` makes it. */
export const PYTHON = 'mrjoin-peers-python';

/** Only the lines of `work` are timed. */
export function timedPython(setUp: string[], work: string[]): Command {
  return { argv: [PYTHON, join(__dirname, 'timed.py'), setUp.join('; '), work.join('\n')], timesItself: true };
}

/** The value as Python spells it. The names hold nothing that needs an escape. */
export function literal(value: boolean | string[]): string {
  if (typeof value === 'boolean') return value ? 'True' : 'False';
  return `[${value.map((name) => `'${name}'`).join(', ')}]`;
}
