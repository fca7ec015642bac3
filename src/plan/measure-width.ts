// Finds how many columns a table has.
import type { Scope } from '../base/scope.js';
import type { Reading } from '../formats/format.js';
import { formatOf } from '../formats/formats.js';
import { Kernel } from '../kernel/kernel.js';
import type { Spec } from '../options/spec.js';
import { noFindings } from '../rules/counts.js';
import { parseQualified, widthOfEmptyTable } from '../rules/layout.js';
import type { WidthQuestion } from '../tasks/surveys/width.js';
import { clusterFor, hasManyFiles, isTooLargeToRead } from './cluster.js';
import { makeRepeatable, type TableInput } from './inputs.js';
import { scanOf } from './prepared.js';
import { tableRows } from './read-table.js';
import type { SniffedTable } from './sniffed.js';

/**
 * The kernel with which each run measures its tables. A run may have hundreds of tables and measures them one after
 * another, so they share one.
 */
const kernels = new WeakMap<Scope, Kernel>();

/**
 * Returns a table's number of columns. A table without a header is as wide as its widest row, which may take a pass to
 * find.
 */
export async function widthOf(
  table: number,
  sniffed: SniffedTable,
  input: TableInput,
  spec: Spec,
  reading: Reading,
  scope: Scope,
): Promise<number> {
  if (sniffed.names) return sniffed.names.length;
  if (sniffed.empty) return widthOfEmptyTable(table, sniffed.key, spec);
  if (sniffed.typed) return sniffed.typed.spec.columns.length;
  const seen = sniffed.sample.reduce((widest, { cells }) => Math.max(widest, cells.length), 0);
  const selected = spec.select?.map(parseQualified);
  if (selected?.every((cell) => cell && (cell.table !== table || Number(cell.column) < seen))) return seen;

  const scan = scanOf(sniffed, spec, []);
  if (isTooLargeToRead(input) || hasManyFiles(input)) {
    const { maxRowBytes, tuning, rules } = reading;
    const question: WidthQuestion = { kind: 'width', scan, maxRowBytes, tuning, rules };
    // When no Hadoop job may inspect the table, as under --explain, the width of the first rows is used.
    return Math.max((await clusterFor(input)?.survey<number>(question, input.sources, scan.format)) ?? seen, 1);
  }
  await makeRepeatable(input, scan.format, reading, scope);
  const kernel = kernels.get(scope) ?? Kernel.withOwnHeap();
  kernels.set(scope, kernel);
  const scanner = formatOf(scan.format).scanner(scan, reading, noFindings(), kernel);
  for await (const _ of tableRows({ input, format: scan.format, sizes: reading, scope, phase: 'measuring' }, scanner));
  return Math.max(scanner.widest, 1);
}
