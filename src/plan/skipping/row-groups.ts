// Reads the footers of a table's files, to find the row groups that its condition does not rule out.
import type { Scope } from '../../base/scope.js';
import type { RowSizes } from '../../base/tuning.js';
import type { FileGroups, TableSkipper } from '../../operators/skipping/table-skipper.js';
import type { Source } from '../../storage/source.js';
import type { RowGroupQuestion } from '../../tasks/surveys/row-groups.js';
import { clusterFor, hasManyFiles } from '../cluster.js';
import type { TableInput } from '../inputs.js';

const FOOTERS_AT_ONCE = 8;

/**
 * Returns the row groups of each file that the condition may match. The map is empty if the format has no row groups,
 * or if the condition reads only partition columns. It is also empty if there are too many footers for the driver and
 * no survey may run, as under --explain.
 */
export async function wantedGroups(
  skipper: TableSkipper,
  table: Pick<TableInput, 'sources' | 'run'>,
  { maxRowBytes, tuning }: RowSizes,
  scope: Scope,
): Promise<Map<Source, FileGroups>> {
  if (!skipper.readsFooters) return new Map();
  const sources = table.sources.filter(({ storedSize }) => storedSize !== 0);
  let found: FileGroups[] = [];
  if (hasManyFiles({ ...table, sources })) {
    const { format, condition, inputColumns: columns } = skipper;
    const question: RowGroupQuestion = { kind: 'row groups', condition, columns, maxRowBytes, tuning };
    found = (await clusterFor(table)?.surveyFiles<FileGroups[]>(question, sources, format)) ?? [];
  } else {
    for (let from = 0; from < sources.length; from += FOOTERS_AT_ONCE) {
      scope.signal.throwIfAborted();
      const some = sources.slice(from, from + FOOTERS_AT_ONCE);
      found.push(...(await Promise.all(some.map(({ origin }) => skipper.wantedGroups(origin)))));
    }
  }
  return new Map(found.map((groups, index) => [sources[index], groups]));
}
