// Looks at a join's tables, and makes the job that every runner works from.

import type { Scope } from '../base/scope.js';
import { FileScanner } from '../formats/delimited/row-scanner.js';
import type { SniffedTable } from '../formats/delimited/sniff.js';
import { type Settings, suggest } from '../options/settings.js';
import type { JoinSpec } from '../options/spec.js';
import type { JoinJob, Reading, Table } from '../rules/job.js';
import { givesLeftAlone } from '../rules/join-types.js';
import {
  type Layout,
  parseQualified,
  planColumns,
  project,
  type Shaping,
  type TableShape,
  widthOfEmptyTable,
} from '../rules/layout.js';
import { makeRepeatable, type TableInput } from './inputs.js';
import { delimiterFor, keyRules, nullMarker, type Prepared, tableOf, withSizes } from './prepared.js';
import { tableRows } from './read-table.js';
import { sniffTables } from './sniff-tables.js';

export async function prepareJoin(
  spec: JoinSpec,
  inputs: TableInput[],
  settings: Settings,
  scope: Scope,
): Promise<Prepared<JoinJob>> {
  const { maxRowBytes, tuning, sorted } = settings;
  const settled = await sniffTables(inputs, spec);
  const rules = { ...keyRules(spec, settled), ranked: sorted && spec.rules.numeric };
  const reading = { rules, maxRowBytes, tuning };
  const tables = settled.map((own, table) => ({
    ...tableOf(own, spec),
    unique: spec.tables[table].unique ? inputs[table].name : undefined,
    saveUnmatched: spec.tables[table].unmatchedPath !== undefined,
  }));
  const delimiter = delimiterFor(spec.outputPath, settled[0], spec.outputFormat);
  const inResult = givesLeftAlone(spec.type) ? tables.slice(0, 1) : tables;
  const layout: Layout = { marker: nullMarker(spec, delimiter), widths: inResult.map(() => 1) };
  if (inResult !== tables && !tables[1].saveUnmatched) Object.assign(tables[1], { keep: [] });

  const hasHeader = settled.slice(0, inResult.length).some(({ names }) => names !== undefined);
  let header: Prepared['headers'][number];
  if (hasHeader || spec.pad || spec.coalesce || spec.select) {
    const shapes: TableShape[] = [];
    for (const [index, table] of inResult.entries()) {
      const width =
        settled[index].names?.length ?? (await widthOf(index, table, settled[index], { spec, inputs, reading, scope }));
      shapes.push({ width, key: table.key, names: settled[index].names });
    }
    const { columns, names } = planColumns(shapes, spec, suggest);
    header = hasHeader ? names : undefined;
    layout.widths = shapes.map(({ width }) => width);
    // Unmatched rows are saved as they were read, so their tables are not reshaped.
    if (spec.select || spec.coalesce || inResult.some((table) => table.saveUnmatched)) layout.columns = columns;
    for (const [index, table] of inResult.entries()) reshape(table, index, layout, spec);
  }

  return {
    job: {
      ...reading,
      kind: 'join',
      type: spec.type,
      tables,
      layout,
      formats: [delimiter, ...settled.map((own, table) => delimiterFor(spec.tables[table].unmatchedPath, own))],
      diagnose: spec.diagnose,
    },
    tables: inputs.map((input, table) => withSizes(input, settled[table])),
    headers: [header, ...settled.map(({ names }) => names)],
    notes: [...new Set(settled.flatMap((own) => own.notes))],
  };
}

/** Has the table's rows cut down or filled up as they are read, before any shuffle. */
function reshape(table: Table, index: number, layout: Layout, { select }: Shaping): void {
  if (table.saveUnmatched || (layout.columns && !select)) return;
  table.filler = layout.marker;
  if (layout.columns) table.keep = project(layout.columns, index);
  else table.width = layout.widths[index];
}

interface Context {
  spec: JoinSpec;
  inputs: TableInput[];
  reading: Reading;
  scope: Scope;
}

/** A table without a header is as wide as its widest row, which takes a pass over it to find. */
async function widthOf(
  index: number,
  table: Table,
  { sample, empty }: SniffedTable,
  { spec, inputs, reading, scope }: Context,
) {
  if (empty) return widthOfEmptyTable(index, table.key, spec);
  const seen = sample.reduce((widest, { cells }) => Math.max(widest, cells.length), 0);
  const isSeen = (cell: ReturnType<typeof parseQualified>) =>
    cell && (cell.table !== index || Number(cell.column) < seen);
  if (spec.select?.map(parseQualified).every(isSeen)) return seen;

  await makeRepeatable(inputs[index], table.dialect, reading, scope);
  const scanner = new FileScanner(table, reading);
  for await (const _ of tableRows({ input: inputs[index], table, reading, scope, phase: 'measuring' }, scanner));
  return Math.max(scanner.widest, 1);
}
