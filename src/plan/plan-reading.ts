// Plans how one table of a step is read: what its format's scanner is asked for, and what is computed from that.

import { NULL_CELL } from '../base/escapes.js';
import type { Field, Scan } from '../formats/format.js';
import { INNER } from '../formats/format.js';
import type { JobTable } from '../operators/job.js';
import { rangesOf } from '../rules/layout.js';
import { mergedPartsOf, type PlanValue, sourceColumnsOf } from '../rules/plan-values.js';
import type { BoundTable } from './bound-table.js';
import { type Formula, type Formulas, isAggColumn, isFormula } from './formulas.js';
import { type CellSource, scanOf, scanOfCells } from './prepared.js';
import { allOver, overInputs, plainCell, resultColumnsOf, type WantedField } from './wanted-fields.js';

/**
 * The key, the fields and the filters that a join needs from a table. Fields that an expression computes come first in
 * `fields`, and each holds just one value.
 */
interface Wants {
  key: PlanValue[];
  fields: WantedField[];
  conditions: Formula[];
}

export interface TableReading {
  table: JobTable;
  /** The columns and fields that the format's scanner has to read. */
  scan: Scan;
  /** If the table is the result of a chain's earlier steps, the fields that the previous step has to write. */
  asked: WantedField[];
  /** The values that the table's expressions read. */
  inputs: PlanValue[];
}

/** Plans the scan of one table. If `source` is undefined, the table is the result of the chain's earlier steps. */
export async function planReading(
  source: BoundTable | undefined,
  wants: Wants,
  formulas: Formulas,
): Promise<TableReading> {
  const { key, fields, conditions } = wants;
  const inputs: PlanValue[] = [];
  const expressionsOf = async (values: PlanValue[]) => {
    const expressions = [];
    for (const value of values) expressions.push(overInputs(await formulas.asFormula(value), inputs));
    return expressions.length > 0 ? expressions : undefined;
  };
  const computesKey = key.some(isFormula);
  const computedFields = fields.findLastIndex(({ values }) => values.some(isFormula)) + 1;
  const expressions = {
    where: allOver(conditions, inputs),
    key: await expressionsOf(computesKey ? key : []),
    cells: await expressionsOf(fields.slice(0, computedFields).flatMap(({ values }) => values)),
  };
  const scanned = [...inputs.map(plainCell), ...fields.slice(computedFields)];
  const carriedKey = computesKey ? [] : key;
  const scanFor = (own: WantedField[]): Scan =>
    source ? scanOf(source.sniffed, source.spec, own.map(asRanges)) : carriedScan(carriedKey, own, formulas);
  const scan = scanFor(scanned);
  const asked = [...carriedKey.flatMap(mergedPartsOf).map(plainCell), ...scanned];
  if (!Object.values(expressions).some(Boolean)) return { table: scan, scan, asked, inputs };

  const computing = { inputs: inputs.length, scanKey: scan.key, scanFields: scan.fields, ...expressions };
  const cells = Array.from({ length: computedFields }, (_, field) => withoutRanges(fields[field]));
  const computedKey = { key: [...key.keys()], keyMarkers: key.map((value) => formulas.markerOf(value)) };
  const table = {
    ...scan,
    ...(computesKey && computedKey),
    fields: [...cells, ...scan.fields.slice(inputs.length)],
    computing,
  };
  return { table, scan, asked, inputs };
}

/**
 * Returns the scan of an earlier step's result. The cells of a merged key stay separate in it, as each has the null
 * marker of its own table.
 */
function carriedScan(key: PlanValue[], fields: WantedField[], formulas: Formulas): Scan {
  return {
    format: INNER,
    key: [...key.keys()],
    keyCells: key.map((value) => mergedPartsOf(value).map((part) => formulas.markerOf(part))),
    nullMarker: NULL_CELL,
    fields: fields.map(withoutRanges),
  };
}

const withoutRanges = ({ spelling, filler }: WantedField): Field => ({ ranges: [], spelling, filler });

const asRanges = (field: WantedField): Field => ({
  ...withoutRanges(field),
  ranges: rangesOf(field.values.flatMap(sourceColumnsOf).map(({ column }) => column)),
  resultColumns: resultColumnsOf(field),
});

/**
 * Returns the table and the column behind each of an expression's inputs, so that an error can name the line of a bad
 * cell.
 */
export const cellSourcesOf = (inputs: PlanValue[], tables: BoundTable[]): CellSource[] =>
  inputs.flatMap((value, field) =>
    sourceColumnsOf(value)
      .filter((cell) => !isAggColumn(cell))
      .map(({ table, column }) => ({
        input: tables[table].input,
        scan: scanOfCells(tables[table], [column]),
        field,
      })),
  );
