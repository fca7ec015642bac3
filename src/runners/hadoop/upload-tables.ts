// Gets each table to where tasks can read it.

import type { Scope } from '../../base/scope.js';
import { INNER_FORM } from '../../formats/delimited/dialect.js';
import { FileScanner } from '../../formats/delimited/row-scanner.js';
import type { Prepared } from '../../plan/prepared.js';
import { tableRows } from '../../plan/read-table.js';
import type { Job } from '../../rules/job.js';
import { Hdfs } from '../../storage/hadoop/hdfs.js';
import type { LocalFile } from '../../storage/local/read.js';
import { isHidden } from '../../storage/names.js';
import type { Source } from '../../storage/source.js';
import { pathInTask } from '../../tasks/task-spec.js';

export interface Placement<Kind extends Job> {
  job: Kind;
  files: LocalFile[][];
  /** The tables that the driver has to upload. */
  uploads: number[];
}

/** Hadoop would skip a hidden file, split a list at a comma, expand a glob or a variable, and unzip by the name alone. */
const isReadInPlace = ({ name, remote, decoded }: Source): boolean =>
  remote &&
  !decoded &&
  !isHidden(name.replace(/.*\//, '')) &&
  !/[,\\*?[\]{}]|\.(GZ|Gz|gZ|bz2|deflate|snappy|lz4|zst)$/.test(name);

/** A table that tasks cannot read as it is stored is uploaded in the inner form, which splits anywhere. */
export function placeTables<Kind extends Job>(
  { job, tables }: Prepared<Kind>,
  read: number[],
  folder: string,
): Placement<Kind> {
  // A task knows only its input's path, so one path cannot stand for two files, or two ways to read one.
  const claims = new Map<string, string>();
  const canClaim = (table: number): boolean =>
    tables[table].sources.every(({ name }) => {
      const claim = JSON.stringify([name, job.tables[table].dialect]);
      if (!claims.has(pathInTask(name))) claims.set(pathInTask(name), claim);
      return claims.get(pathInTask(name)) === claim;
    });
  const uploads = read.filter((table) => {
    const { sources } = tables[table];
    return sources.length === 0 || !sources.every(isReadInPlace) || !canClaim(table);
  });
  const files = tables.map(({ name, sources }, table) => {
    if (uploads.includes(table)) return [{ name, path: `${folder}/table-${table + 1}` }];
    return read.includes(table) ? sources.map((source) => ({ name: source.name, path: source.name })) : [];
  });
  const inPlace = (table: number): boolean => read.includes(table) && !uploads.includes(table);
  const placed = job.tables.map((table, index) => (inPlace(index) ? table : { ...table, dialect: INNER_FORM }));
  return { job: { ...job, tables: placed }, files, uploads };
}

/** Rows are checked on the way, so a bad one is reported with its own file and line before any job starts. */
export async function upload(
  { job, tables }: Prepared,
  { files, uploads }: Placement<Job>,
  scope: Scope,
): Promise<void> {
  for (const index of uploads) {
    const table = { ...job.tables[index], keep: undefined, filler: undefined };
    const scanner = new FileScanner(table, job);
    await Hdfs.of(scope).put(files[index][0].path, async (sink) => {
      for await (const _ of tableRows(
        { input: tables[index], table, reading: job, scope, phase: 'uploading' },
        scanner,
      )) {
        await sink.write(scanner.inner);
      }
    });
  }
}
