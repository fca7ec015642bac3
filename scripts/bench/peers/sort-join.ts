import type { Table } from '../data/tables';
import { type JoinJob, joinedRows } from '../workloads/join-job';
import { type Contender, type Peer, pipeline } from '../workloads/workload';

export const SORT_JOIN: Peer = {
  id: 'sort',
  name: 'sort + join',
  programs: ['sort', 'join'],
  versionArguments: ['--version'],
};

/** The two sorts before `join` run at the same time, so each gets half of the memory. */
export function sortCommand(memoryMib: number): string {
  return `sort -S ${memoryMib / 2}M`;
}

/** `join` takes a key of one column. Here the right table's must be its first. */
export function sortAndJoin(job: JoinJob, { distinct = false } = {}): Contender {
  const { left, right } = job;
  const leftKey = positionOf(left, job.leftKey[0] as string);
  // A tab sorts before any digit, so whole lines sort by their first column, and faster than with -k.
  // With -u only the keys are compared, so the whole line is one too.
  const leftOrder = leftKey === 1 ? '' : ` -t $'\\t' -k ${leftKey},${leftKey}${distinct ? ' -k 1' : ''}`;
  const sort = `${sortCommand(job.memoryMib)}${distinct ? ' -u' : ''}`;
  const columns = [
    ...job.leftColumns.map((name) => `1.${positionOf(left, name)}`),
    ...job.rightColumns.map((name) => `2.${positionOf(right, name)}`),
  ];
  const sorted = `<(${sort}${leftOrder} ${left.file}) <(${sort} ${right.file})`;
  return {
    name: SORT_JOIN.name,
    peer: SORT_JOIN,
    inputs: [left, right],
    argv: pipeline(`join -t $'\\t' -1 ${leftKey} -o ${columns.join(',')} ${sorted}`),
    stdout: 'out.tsv',
    output: { file: 'out.tsv', rows: joinedRows(job) },
  };
}

/** The column's place, counted from 1. */
function positionOf(table: Table, column: string): number {
  return table.columns.indexOf(column) + 1;
}
