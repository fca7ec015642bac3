import { quotingOf } from '../formats/delimited/dialect.js';
import { INNER } from '../formats/format.js';
import { formatOf } from '../formats/formats.js';
import { CELLS } from '../formats/spelling.js';
import type { SelfJoinJob } from '../operators/job.js';
import type { Settings } from '../options/settings.js';
import type { SelfJoinSpec } from '../options/spec.js';
import { checkEdgeColumns } from '../options/values.js';
import { rangesOf } from '../rules/layout.js';
import { edgeCondition } from './condition.js';
import type { TableInput } from './inputs.js';
import { delimited, nullMarkerOf, outputDialect, type Prepared, scanOf, withSizes } from './prepared.js';
import { sniffTables } from './sniff-tables.js';

/** With `givesCells`, the result goes to a program and not to a file. */
export async function prepareSelfJoin(
  spec: SelfJoinSpec,
  input: TableInput,
  { maxRowBytes, tuning }: Settings,
  givesCells: boolean,
): Promise<Prepared<SelfJoinJob>> {
  const [sniffed] = await sniffTables([input], spec);
  checkEdgeColumns(sniffed.key);
  const { dialect } = sniffed;
  const written = outputDialect(sniffed, spec.outputPath, spec.outputFormat);
  const result = givesCells ? INNER : delimited(written);
  // The two names of an edge are told apart by a tab, so they have their output's spelling only if that hides no tab.
  const isTsvToTsv = dialect.delimiter === '\t' && written.delimiter === '\t' && quotingOf(dialect) !== 'csv';
  const spelling = isTsvToTsv ? formatOf(result).spelling : CELLS;
  const scan = scanOf(sniffed, spec, [{ ranges: rangesOf(sniffed.key), spelling, filler: '' }]);
  // With spaces between names, a third word is more likely part of a name than a column.
  const table = dialect.delimiter === ' ' && !spec.picksColumns ? { ...scan, width: scan.width ?? 2 } : scan;
  const { ancestry, diagnose } = spec;
  // A null is then an empty part of the key, so that a root's row keeps its name.
  const rules = { ...spec.rules, matchNulls: true };
  return {
    job: {
      kind: 'self-join',
      ancestry,
      tables: [table],
      rules,
      maxRowBytes,
      tuning,
      spelling,
      outputs: [result],
      diagnose,
    },
    tables: [withSizes(input, sniffed, table)],
    headers: [sniffed.writesHeader ? spec.names : undefined],
    nullMarker: nullMarkerOf(spec, written),
    condition: edgeCondition(input, sniffed),
    notes: sniffed.notes,
  };
}
