// Samples the first cells of a column, which show whether it holds numbers, times or text.

import { textAt } from '../base/bytes.js';
import type { Place } from '../base/errors.js';
import { unescapeCell } from '../base/escapes.js';
import type { Scope } from '../base/scope.js';
import type { ByteText } from '../base/text.js';
import type { Reading } from '../formats/format.js';
import { formatOf } from '../formats/formats.js';
import { noFindings } from '../rules/counts.js';
import { isNullValue } from '../values/values.js';
import type { BoundTable } from './bound-table.js';
import { firstOfPartition } from './folders.js';
import { scanOfCells, tableMarker } from './prepared.js';
import { tableRows } from './read-table.js';

const SAMPLED_VALUES = 100;

/** Returns some of a column's first cells that are not null, with the file and, if known, the line of the first. */
export async function sampleValues(
  { input, sniffed, spec }: BoundTable,
  column: number,
  reading: Reading,
  scope: Scope,
): Promise<{ cells: ByteText[]; place: Place }> {
  const marker = tableMarker(sniffed, spec);
  const file = input.sources[0]?.name;
  const partition = sniffed.folder?.partitions[column - sniffed.folder.stored];
  if (partition !== undefined) return firstOfPartition(input, partition, marker);
  const rows = sniffed.sample.filter(({ cells }) => !isNullValue(cells[column] ?? '', marker));
  if (rows.length > 0 || !input.sources.every(({ repeatable }) => repeatable)) {
    return { cells: rows.map(({ cells }) => cells[column]), place: { file, line: rows[0]?.line } };
  }
  // The table has to be scanned, because sniffing keeps no rows of a typed table, or because all the sniffed cells are
  // null.
  const scan = scanOfCells({ sniffed, spec }, [column]);
  const scanner = formatOf(scan.format).scanner(scan, reading, noFindings());
  const cells: ByteText[] = [];
  for await (const batch of tableRows(
    { input, format: scan.format, sizes: reading, scope, phase: 'sampling' },
    scanner,
  )) {
    for (let row = 0; row < batch.count && cells.length < SAMPLED_VALUES; row++) {
      const cell = textAt(batch.view, batch.starts[row], batch.ends[row]);
      if (!isNullValue(cell, marker)) cells.push(unescapeCell(cell));
    }
    if (cells.length > 0) break;
  }
  return { cells, place: { file } };
}
