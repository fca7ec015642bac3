import type { Table } from '../data/tables';
import { peersFor } from '../peers';
import { type Bounds, fasterThanEveryPeer } from '../targets';
import { DEFAULT_MEMORY_MIB, type JoinJob, joinedRows } from './join-job';
import type { Contender, ExpectedRows, Workload } from './workload';

export const MRJOIN = 'mrjoin';

export function againstEveryPeer(
  id: string,
  title: string,
  job: JoinJob,
  bounds: Bounds = { must: 1, aim: 2 },
): Workload {
  return { id, title, contenders: [mrjoinJoin(job), ...peersFor(job)], targets: [fasterThanEveryPeer(MRJOIN, bounds)] };
}

/** The job as a user would type it, with no option that has its default value. */
export function mrjoinJoin(job: JoinJob, options: string[] = []): Contender {
  const { left, right } = job;
  const keys = left.hasHeader ? ['--left-on', job.leftKey.join(','), '--right-on', job.rightKey.join(',')] : [];
  const columns = [...job.leftColumns, ...job.rightColumns];
  const select = columns.length < left.columns.length + right.columns.length ? ['--select', columns.join(',')] : [];
  const memory = job.memoryMib === DEFAULT_MEMORY_MIB ? [] : ['--memory', `${job.memoryMib}m`];
  return mrjoin('join', [left, right], [...keys, ...select, ...memory, ...options], joinedRows(job));
}

export function mrjoin(command: string, inputs: Table[], options: string[], rows: ExpectedRows): Contender {
  const file = `out.${rows.format}`;
  const argv: Contender['argv'] = ['mrjoin', command, ...inputs.map((table) => table.file), ...options, '-o', file];
  return {
    name: MRJOIN,
    inputs: inputs.flatMap((table) => [table, table.plain ?? []].flat()),
    argv,
    output: { file, rows },
  };
}
