// Plans how a step puts its rows together.
//
// Most steps only concatenate fields. If cells are updated, computed or tested after the join, the join first gives
// those cells as plain text, followed by the fields that are only copied. A `Finish` then turns that intermediate row
// into the wanted one.
import { BETWEEN_FIELDS } from '../base/escapes.js';
import type { ByteText } from '../base/text.js';
import type { Expression } from '../expressions/expression.js';
import { type Finish, type FinishPiece, NO_ROW, type Update } from '../operators/computing/computing.js';
import type { Job } from '../operators/job.js';
import type { JoinSpec } from '../options/spec.js';
import { CARRIED_ROW_START, layOut, type Piece } from '../rules/layout.js';
import type { PlanValue, Updated } from '../rules/plan-values.js';
import { type Formula, type Formulas, isFormula } from './formulas.js';
import { allOver, overInputs, plainCell, type WantedField } from './wanted-fields.js';

interface StepRows {
  number: number;
  bound: { spec: Pick<JoinSpec, 'type' | 'update'>; firstRight: number };
  /** The conditions of --where that a joined row has to meet. */
  conditions: Formula[];
  /**
   * How the result's rows end. It is set only for the last step, whose rows go to the result and not to another step.
   */
  ending?: { emptyRow?: ByteText };
}

/**
 * Plans how a join step builds its output rows. `pieces` lays out the joined row, `update` applies --update to it, and
 * `finish` filters it and computes columns from the values in `inputs`. The fields that have to be read from each table
 * are added to `fields`.
 */
export function planRows(
  wanted: WantedField[],
  { number, bound, conditions, ending }: StepRows,
  fields: WantedField[][],
  formulas: Formulas,
): Pick<Job, 'update' | 'finish'> & { pieces: Piece[]; inputs: PlanValue[] } {
  const computed = planFormulas(wanted, conditions);
  const updated = bound.spec.update ? planUpdates(computed?.wanted ?? wanted, number, formulas) : undefined;
  const step = { number, type: bound.spec.type, firstRight: bound.firstRight };
  const pieces = layOut((updated ?? computed)?.wanted ?? wanted, step, fields);
  for (const left of updated?.lefts ?? []) pieces[left].filler = NO_ROW;
  const last = (computed ?? updated)?.finish;
  if (last) last.emptyRow = ending?.emptyRow;
  if (!ending && last) last.pieces.unshift({ text: '', closer: BETWEEN_FIELDS });
  else if (!ending) pieces.unshift(CARRIED_ROW_START);
  return { pieces, update: updated?.finish, finish: computed?.finish, inputs: computed?.inputs ?? [] };
}

/**
 * The plan for filtering a step's joined rows and computing their cells. `wanted` has the fields that the join has to
 * write for this: first the values that expressions read (`inputs`), then the fields that are only copied.
 */
interface Finishing {
  finish: Finish;
  inputs: PlanValue[];
  wanted: WantedField[];
}

/** Plans the computed columns of a result, and the conditions of --where that could not be applied sooner. */
function planFormulas(wanted: WantedField[], conditions: Formula[]): Finishing | undefined {
  if (conditions.length === 0 && !wanted.some(({ values }) => values.some(isFormula))) return undefined;
  const inputs: PlanValue[] = [];
  const where = allOver(conditions, inputs);
  const finishing = planFinish(wanted, inputs, (value) =>
    isFormula(value) ? { expression: overInputs(value, inputs) } : undefined,
  );
  return { ...finishing, finish: { ...finishing.finish, where } };
}

const isUpdatedIn = (step: number, value: PlanValue): value is Updated =>
  value !== 'indicator' && 'name' in value && value.step === step;

/** Plans the columns that this step's --update changes, with a counter of changed cells for each. */
function planUpdates(wanted: WantedField[], step: number, formulas: Formulas) {
  const inputs: PlanValue[] = [];
  const counted: Updated[] = [];
  const lefts: number[] = [];
  const finishing = planFinish(wanted, inputs, (value, copy) => {
    if (!isUpdatedIn(step, value)) return undefined;
    const [left, right] = value.inputs.map((input) => inputs.push(input) - 1);
    const spelled = value.inputs.map(copy) as Update['spelled'];
    const nullMarker = formulas.markerOf(value.inputs[1]);
    lefts.push(left);
    return { update: { left, right, spelled, nullMarker, counter: counted.push(value) - 1 } };
  });
  // A column that is selected twice has two counters of changed cells, and only the first is reported.
  const names = counted.map((value, counter) => (counted.indexOf(value) === counter ? value.name : null));
  return counted.length > 0 ? { ...finishing, finish: { ...finishing.finish, names }, lefts } : undefined;
}

type Computed = { expression: Expression } | { update: Update };

/**
 * Plans how an output row is made from a joined row. Each column for which `compute` returns an expression is computed,
 * and each run of columns between those is copied as one field. If an expression needs a cell formatted for the output,
 * `compute` calls `copy`, which adds a field for that cell and returns the field's number.
 */
function planFinish(
  wanted: WantedField[],
  inputs: PlanValue[],
  compute: (value: PlanValue, copy: (value: PlanValue) => number) => Computed | undefined,
): Finishing {
  const copied: WantedField[] = [];
  const pieces = wanted.flatMap((field) => {
    const { spelling, filler } = field;
    const own: FinishPiece[] = [];
    const copy = (value: PlanValue): number => copied.push({ ...field, values: [value] }) - 1;
    for (const value of field.values) {
      const computed = compute(value, copy);
      const closer = spelling.delimiter;
      if (computed) own.push({ ...computed, spelling, nullCell: filler, closer });
      else if ('field' in (own.at(-1) ?? {})) copied[copied.length - 1].values.push(value);
      else own.push({ field: copy(value), closer });
    }
    own[own.length - 1].closer = BETWEEN_FIELDS;
    return own;
  });
  for (const piece of pieces) {
    if ('field' in piece) piece.field += inputs.length;
    if ('update' in piece) for (const side of [0, 1]) piece.update.spelled[side] += inputs.length;
  }
  const fields = [...inputs.map(plainCell), ...copied];
  return { finish: { fields: fields.length, pieces, delimiter: BETWEEN_FIELDS }, inputs, wanted: fields };
}
