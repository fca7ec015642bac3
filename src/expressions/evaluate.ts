// Turns a checked expression into a tree of evaluators for one batch. Each is a closure over its own vector and a loop
// that was written beforehand, so no name or literal of the user's ever becomes code.
import { fromByteText } from '../base/text.js';
import { arithmetic, negation } from './arithmetic.js';
import type { Batch } from './batch.js';
import { anyOf, choice, coalesce, type Filter, logic, rowsWhereTrue } from './branches.js';
import { cast } from './casts.js';
import { CellError } from './cell-error.js';
import { columnEvaluator, literalEvaluator } from './columns.js';
import { between, COMPARISONS, compare, isDistinct, isIn } from './compare.js';
import { type Expression, inputsOf } from './expression.js';
import { functionNamed } from './functions/table.js';
import { type Call, eachRow, type Operation } from './operation.js';
import { type Evaluator, Selection, Vector } from './vectors.js';

export type { Evaluator, Filter };

interface Operator {
  run?: Operation;
  /** The operation is also given the rows in which an argument is null. Otherwise those rows are null. */
  takesNulls?: boolean;
}

const OPERATORS = new Map<string, Operator>([
  ...[...COMPARISONS.keys()].map((sign): [string, Operator] => [sign, { run: compare }]),
  ...[...'+-*/%'].map((sign): [string, Operator] => [sign, { run: arithmetic }]),
  ['negate', { run: negation }],
  ['cast', { run: cast }],
  ['in', { run: isIn, takesNulls: true }],
  ['between', { run: between, takesNulls: true }],
  ['is distinct from', { run: isDistinct, takesNulls: true }],
  ['is null', { run: ({ out, args }) => eachRow((row) => (out.values[row] = args[0].nulls[row])), takesNulls: true }],
  ['not', { run: ({ out, args }) => eachRow((row) => (out.values[row] = 1 - args[0].values[row])) }],
]);

export function evaluatorOf(expression: Expression, batch: Batch): Evaluator {
  const { op, type, args } = expression;
  if (op === 'column') return columnEvaluator(expression, batch);
  if (op === 'literal') return literalEvaluator(expression, batch);
  if (op === 'cast' && args[0].op === 'column' && type.kind !== 'text') return sharedReader(expression, batch);
  const out = new Vector(type.kind, batch.capacity);
  const evaluators = (parts: Expression[]) => parts.map((part) => evaluatorOf(part, batch));
  if (op === 'and' || op === 'or') return logic(out, evaluators(args), Number(op === 'or'));
  if (op === 'coalesce') return coalesce(out, evaluators(args));
  if (op !== 'case') return applying(expression, out, batch);
  const conditions = args.filter((_, index) => index % 2 === 0 && index < args.length - 1);
  const results = args.filter((_, index) => index % 2 === 1 || index === args.length - 1);
  const filters = conditions.map((condition) => filterOf(condition, batch));
  return choice(out, filters, evaluators(results));
}

/** A filter need not tell false from null, so each part of an `and` sees only the rows that passed the parts before it. */
export function filterOf(condition: Expression, batch: Batch): Filter {
  const { op, args } = condition;
  if (op !== 'and' && op !== 'or') return rowsWhereTrue(evaluatorOf(condition, batch), batch.capacity);
  const filters = args.map((arg) => filterOf(arg, batch));
  if (op === 'or') return anyOf(filters, batch.capacity);
  return (selection) => filters.reduce((rows, filter) => filter(rows), selection);
}

/** A column that is read as values in several places is read only once, unless the later place needs other rows. */
function sharedReader(expression: Expression, batch: Batch): Evaluator {
  const key = JSON.stringify({ ...expression, label: undefined });
  const known = batch.shared.get(key);
  if (known) return known;
  const { vector, evaluate } = applying(expression, new Vector(expression.type.kind, batch.capacity), batch);
  let stamp = -1;
  const reader: Evaluator = {
    vector,
    evaluate(selection) {
      if (selection.isWithin(stamp)) return vector;
      stamp = selection.stamp;
      return evaluate(selection);
    },
  };
  batch.shared.set(key, reader);
  return reader;
}

function applying(expression: Expression, out: Vector, batch: Batch): Evaluator {
  const operands = expression.args.map((arg) => evaluatorOf(arg, batch));
  const args = operands.map(({ vector }) => vector);
  const fail: Call['fail'] = (row, reason, remedy) => {
    if (expression.cause === 'try_cast') return out.setNull(row);
    const [input] = inputsOf(expression);
    const where = expression.label === undefined ? '' : `in ${fromByteText(expression.label)}, `;
    throw new CellError(where + reason, remedy, row, input, input === undefined ? undefined : batch.cell(input, row));
  };
  const { run, takesNulls } = OPERATORS.get(expression.op) ?? (functionNamed(expression.op) as Operator);
  const loop = (run as Operation)({ out, args, expression, batch, fail });
  const present = new Selection(takesNulls ? 0 : batch.capacity);
  return {
    vector: out,
    evaluate(selection) {
      out.clear();
      for (const operand of operands) {
        const { hasNulls, nulls } = operand.evaluate(selection);
        if (!hasNulls || takesNulls) continue;
        const { rows, count } = selection;
        for (let at = 0; at < count; at++) out.nulls[rows[at]] |= nulls[rows[at]];
        out.hasNulls = true;
      }
      loop(out.hasNulls ? present.narrow(selection, out.nulls, 0) : selection);
      return out;
    },
  };
}
