// Removes the files and row groups that a condition rules out from a prepared table, and lowers the table's estimated
// size to match.
import { sum } from '../../base/sum.js';
import type { JobTable } from '../../operators/job.js';
import type { FileGroups } from '../../operators/skipping/table-skipper.js';
import type { ByteRange } from '../../storage/file-system.js';
import type { Source } from '../../storage/source.js';
import type { Skipped } from '../inputs.js';
import type { PreparedTable } from '../prepared.js';

interface Selection {
  allFiles: Source[];
  /**
   * `kept` has the files that may hold rows which pass the table's filter, judging by their partition values and the
   * transaction log. `groups` has the row groups that may, for those files whose footers were read.
   */
  kept: Source[];
  groups: Map<Source, FileGroups>;
}

export function withoutSkipped(
  table: PreparedTable,
  scan: JobTable,
  { allFiles, kept, groups }: Selection,
): [PreparedTable, JobTable] {
  const shareOf = (source: Source): number => groups.get(source)?.[2] ?? 1;
  const sources = kept.filter((source) => shareOf(source) > 0);
  const allRowGroups = sum([...groups.values()].map(([count]) => count));
  const skipped: Skipped = {
    files: allFiles.length - sources.length,
    allFiles: allFiles.length,
    rowGroups: allRowGroups - sum([...groups.values()].map(([count, own]) => own?.length ?? count)),
    allRowGroups,
  };
  if (skipped.files === 0 && skipped.rowGroups === 0) return [{ ...table, skipped }, scan];

  const keptGroups = sources
    .filter((source) => shareOf(source) < 1)
    .map((source): [string, ByteRange[]] => [source.name, groups.get(source)?.[1] ?? []]);
  const measured = table.sources.filter(({ name }) => table.described?.has(name) ?? true);
  const keptBytes = sum(sources.map((source) => source.expectedSize * shareOf(source)));
  const share = keptBytes && keptBytes / sum(measured.map(({ expectedSize }) => expectedSize));
  const textSize = table.textSize && table.textSize * share;
  const format = keptGroups.length > 0 ? { ...scan.format, keptGroups: Object.fromEntries(keptGroups) } : scan.format;
  return [
    { ...table, sources, textSize, skipped },
    { ...scan, format },
  ];
}

/** Removes a table's filter. This is used when the filter is known to be true for every row of the remaining files. */
export function withoutCondition({ computing, ...table }: JobTable): JobTable {
  return computing?.key || computing?.cells ? { ...table, computing: { ...computing, where: undefined } } : table;
}
