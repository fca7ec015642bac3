import type { Settings } from '../options/settings.js';
import type { SelfJoinSpec } from '../options/spec.js';
import { checkEdgeColumns } from '../options/values.js';
import type { SelfJoinJob } from '../rules/job.js';
import type { TableInput } from './inputs.js';
import { delimiterFor, keyRules, type Prepared, tableOf, withSizes } from './prepared.js';
import { sniffTables } from './sniff-tables.js';

export async function prepareSelfJoin(
  spec: SelfJoinSpec,
  input: TableInput,
  settings: Settings,
): Promise<Prepared<SelfJoinJob>> {
  const { maxRowBytes, tuning } = settings;
  const [settled] = await sniffTables([input], spec);
  checkEdgeColumns(settled.key);
  const table = { ...tableOf(settled, spec), keep: settled.key };
  // With spaces between names, a third word is more likely part of a name than a column.
  if (table.dialect.delimiter === ' ' && !spec.picksColumns) table.width ??= 2;
  return {
    job: {
      kind: 'self-join',
      ancestry: spec.ancestry,
      tables: [table],
      rules: keyRules(spec, [settled]),
      maxRowBytes,
      tuning,
      formats: [delimiterFor(spec.outputPath, settled, spec.outputFormat)],
      diagnose: spec.diagnose,
    },
    tables: [withSizes(input, settled)],
    headers: [spec.tables[0].header ? spec.names : undefined],
    notes: settled.notes,
  };
}
