import { isHidden } from '../storage/names.js';
import type { Source } from '../storage/source.js';
import { pathInTask } from '../tasks/task-spec.js';
import type { Prepared } from './prepared.js';

/** Hadoop would skip a hidden file, split a list at a comma, expand a glob or a variable, and unzip by the name alone. */
const isReadInPlace = ({ name, remote, decoded }: Source): boolean =>
  remote &&
  !decoded &&
  !isHidden(name.replace(/.*\//, '')) &&
  !/[,\\*?[\]{}]|\.(GZ|Gz|gZ|bz2|deflate|snappy|lz4|zst)$/.test(name);

/** Of the tables that a job's tasks read, those that they cannot read as they are stored. */
export function tablesToUpload({ job, tables }: Prepared, read: number[]): number[] {
  // A task knows only its input's path, so one path cannot stand for two files, or two ways to read one.
  const claims = new Map<string, string>();
  const canClaim = (table: number): boolean =>
    tables[table].sources.every(({ name }) => {
      const claim = JSON.stringify([name, job.tables[table].format]);
      if (!claims.has(pathInTask(name))) claims.set(pathInTask(name), claim);
      return claims.get(pathInTask(name)) === claim;
    });
  return read.filter((table) => {
    const { sources } = tables[table];
    return sources.length === 0 || !sources.every(isReadInPlace) || !canClaim(table);
  });
}
