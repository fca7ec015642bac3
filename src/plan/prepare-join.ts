// Sniffs a join's tables, and makes the job that every stage works from.

import type { Scope } from '../base/scope.js';
import type { Field, Reading } from '../formats/format.js';
import { commonType } from '../formats/typed/types.js';
import type { JoinJob, Table } from '../operators/job.js';
import type { Writing } from '../options/common-spec.js';
import type { Settings } from '../options/settings.js';
import type { JoinSpec } from '../options/spec.js';
import { suggest } from '../options/suggest.js';
import { givesLeftAlone } from '../rules/join-types.js';
import {
  type Cell,
  type ColumnRange,
  groupColumns,
  planColumns,
  ROW_END,
  type TableShape,
  wholeRows,
} from '../rules/layout.js';
import { joinCondition } from './condition.js';
import type { TableInput } from './inputs.js';
import { widthOf } from './measure-width.js';
import { type OutputPlan, outputOf, type Prepared, scanOf, withSizes } from './prepared.js';
import { type SniffedTable, sniffTables } from './sniff-tables.js';

const WHOLE_ROW: ColumnRange[] = [[0, ROW_END]];

/** With `givesCells`, the result goes to a program and not to a file. */
export async function prepareJoin(
  spec: JoinSpec & { writing?: Writing },
  inputs: TableInput[],
  { maxRowBytes, tuning, sorted }: Settings,
  givesCells: boolean,
  scope: Scope,
): Promise<Prepared<JoinJob>> {
  const sniffed = await sniffTables(inputs, spec);
  const reading = { rules: { ...spec.rules, ranked: sorted && spec.rules.numeric }, maxRowBytes, tuning };
  const result = outputOf(sniffed[0], spec.outputPath, spec, spec.writing, givesCells);
  const unmatched = sniffed.map((own, table) => outputOf(own, spec.tables[table].unmatchedPath, spec));
  const { spelling, nullMarker } = result;
  const filler = result.filler();

  const inResult = givesLeftAlone(spec.type) ? sniffed.slice(0, 1) : sniffed;
  const hasHeader = inResult.some(({ names }) => names !== undefined);
  const isRectangular = hasHeader || result.isTyped || spec.pad || spec.coalesce || spec.select;
  const shaped = isRectangular && planColumns(await shapesOf(inResult, inputs, spec, reading, scope), spec, suggest);
  const { pieces, fields } = shaped
    ? groupColumns(shaped.columns, inResult.length, filler, spelling.delimiter)
    : { pieces: wholeRows(inResult.length, filler), fields: inResult.map(() => [WHOLE_ROW]) };

  const tables = sniffed.map((own, table): Table => {
    const { unique, unmatchedPath } = spec.tables[table];
    const ofResult = (fields[table] ?? []).map((ranges) => ({ ranges, spelling, filler }));
    const all = unmatchedPath === undefined ? ofResult : withWholeRow(ofResult, unmatched[table]);
    return {
      ...scanOf(own, spec, all),
      unique: unique ? inputs[table].name : undefined,
      saveUnmatched: unmatchedPath !== undefined,
    };
  });
  const layout = {
    pieces,
    delimiter: spelling.delimiter,
    fieldCounts: inResult.map((_, table) => tables[table].fields.length),
    emptyRow: spelling.style === 'csv' ? '""' : undefined,
  };
  const typeOf = (cells: Cell[]) => commonType(cells.map(({ table, column }) => sniffed[table].types?.[column]));
  const outputs = [
    shaped ? result.format(shaped.names, shaped.columns.map(typeOf)) : result.format(),
    ...unmatched.map((output, table) => output.format(sniffed[table].names, sniffed[table].types)),
  ];
  const { type, diagnose } = spec;
  return {
    job: { ...reading, kind: 'join', type, tables, layout, spelling, outputs, diagnose },
    tables: inputs.map((input, table) => withSizes(input, sniffed[table], tables[table])),
    headers: [shaped && hasHeader ? shaped.names : undefined, ...sniffed.map(({ names }) => names)],
    nullMarker,
    condition: joinCondition(inputs, sniffed),
    notes: [...new Set(sniffed.flatMap((own) => own.notes))],
  };
}

async function shapesOf(sniffed: SniffedTable[], inputs: TableInput[], spec: JoinSpec, reading: Reading, scope: Scope) {
  const shapes: TableShape[] = [];
  for (const [table, own] of sniffed.entries()) {
    const width = own.names?.length ?? (await widthOf(table, own, inputs[table], spec, reading, scope));
    shapes.push({ width, key: own.key, names: own.names });
  }
  return shapes;
}

/** Unmatched rows are saved as they were read, so they need a field of their own unless the result has the same. */
function withWholeRow(fields: Field[], { spelling }: OutputPlan): Field[] {
  const [first] = fields;
  const isSame =
    fields.length === 1 && first.ranges === WHOLE_ROW && JSON.stringify(first.spelling) === JSON.stringify(spelling);
  return isSame ? fields : [...fields, { ranges: WHOLE_ROW, spelling, filler: '' }];
}
