import type { Command } from '../workloads/workload';

/** One command that the sweep times. */
export interface Entry extends Facts {
  /** What it is called in the results, and what `--only` searches. */
  label: string;
  /** A line of Bash, which names files from tables.ts. */
  command: string;
  /** The file that the command writes its rows to. */
  output: string;
}

export interface Facts {
  /** About how many rows it writes for each order. Without it, the command must write as many as the plain join does. */
  rows?: number;
  /** It runs on this share of the rows, as does the plain join that it is compared with. */
  size?: number;
  /** Why it may cost more than twice the plain join. It needs a `peer`, whose time shows whether others pay too. */
  reason?: string;
  peer?: PeerJob;
}

/** The same work as DuckDB's query on the command's tables `l` and `r`, or as a command that writes the same file. */
export type PeerJob = { sql: string } | (Command & { name: string });

export const PLAIN_TABLES = 'orders.csv customers.csv';
export const JOINED = 'l JOIN r ON l.customer = r.customer';

/** Makes an entry of the arguments of `mrjoin`. The rows go to `out.csv`, unless the arguments have a `-o`. */
export function mrjoin(args: string, facts: Facts = {}, label = args): Entry {
  const output = / -o (\S+)/.exec(args)?.[1];
  return { label, command: `mrjoin ${args}${output ? '' : ' -o out.csv'}`, output: output ?? 'out.csv', ...facts };
}

/** Makes an entry of the plain join with more options. They may replace its key. */
export function option(options: string, facts?: Facts): Entry {
  const key = /--(left-)?on\b/.test(options) ? '' : '--on customer ';
  return mrjoin(`join ${PLAIN_TABLES} ${key}${options}`, facts, options);
}

/** Makes an entry of the plain join with another file in place of the orders. Options may follow its name. */
export function reading(fileAndOptions: string, facts?: Facts): Entry {
  const [file, ...options] = fileAndOptions.split(' ');
  return mrjoin(['join', file, 'customers.csv --on customer', ...options].join(' '), facts, fileAndOptions);
}

export function shell(command: string, facts: Facts = {}): Entry {
  return { label: command, command: `${command} > out.tsv`, output: 'out.tsv', ...facts };
}

export const PLAIN = { ...option('--on customer'), label: 'the plain join' };
