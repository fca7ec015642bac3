// Plans --where, --select and --drop over the result of a self-join.
import type { ByteText } from '../base/text.js';
import type { ColumnType } from '../formats/typed/types.js';
import type { Finish } from '../operators/computing/computing.js';
import type { SelfJoinSpec } from '../options/spec.js';
import { suggest } from '../options/suggest.js';
import { NO_NAMES } from '../rules/column-items.js';
import type { PlanValue } from '../rules/plan-values.js';
import { ResultColumns } from '../rules/result-columns.js';
import { bindSelect, bindWhere } from './bind-result.js';
import type { AggColumn, Formulas } from './formulas.js';
import type { OutputPlan } from './outputs.js';
import { allOver, emptyRowIn, overInputs } from './wanted-fields.js';

/** The columns that a self-join makes are numbered from here on, so that none is taken for a column of its table. */
const FIRST_COLUMN = 2 ** 29;

/**
 * Describes a column that the self-join itself produces, such as `steps`. `sample` returns some typical cells of it.
 */
export function madeColumn(
  place: number,
  name: ByteText,
  type: ColumnType | undefined,
  sample: () => Promise<ByteText[]> = async () => [],
): AggColumn {
  return { table: 0, column: FIRST_COLUMN + place, aggregate: { name, type, sample } };
}

/** Tells whether --where, --select or --drop is given. */
export const hasShaping = ({ where, select, drop }: SelfJoinSpec): boolean =>
  where.length > 0 || Boolean(select ?? drop);

/** Returns the result's columns as --select and --drop shape them, and the conditions of --where. */
export async function bindShape(columns: ResultColumns, spec: SelfJoinSpec, formulas: Formulas, out: OutputPlan) {
  const shaped = columns.shaped(spec, out.ignoresCase, await bindSelect(columns, spec, formulas));
  return { ...shaped, conditions: await bindWhere(columns, spec, formulas) };
}

/**
 * Plans the step that applies --where, --select and --drop to a self-join's rows, which have these cells with tabs
 * between them.
 */
export async function planFinishOfCells(cells: AggColumn[], spec: SelfJoinSpec, formulas: Formulas, out: OutputPlan) {
  const names = cells.map(({ aggregate }) => aggregate.name);
  const columns = new ResultColumns({ width: cells.length, key: [], names, values: cells }, NO_NAMES, suggest);
  const { values, conditions, ...shaped } = await bindShape(columns, spec, formulas, out);
  const inputs: PlanValue[] = [...cells];
  const { spelling } = out;
  const finish: Finish = {
    fields: cells.length,
    where: allOver(conditions, inputs),
    pieces: [],
    delimiter: spelling.delimiter,
    emptyRow: emptyRowIn(spelling),
  };
  for (const value of values) {
    const expression = overInputs(await formulas.asFormula(value), inputs);
    finish.pieces.push({ expression, spelling, nullCell: out.filler() });
  }
  return {
    ...shaped,
    finish,
    types: values.map((value) => formulas.typeOf(value)),
    filters: { tables: [], result: conditions.map(({ text }) => text) },
  };
}
