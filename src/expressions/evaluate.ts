// Turns a checked expression into a tree of evaluators for one batch. Each is a closure over its own vector and a loop
// that was written beforehand, so no name or literal of the user's ever becomes code.
import { fromByteText } from '../base/text.js';
import { arithmetic, negation } from './arithmetic.js';
import type { Batch } from './batch.js';
import { anyOf, choice, coalesce, type Filter, logic, rowsWhereTrue } from './branches.js';
import { castFitter, conversion } from './casts.js';
import { CellError } from './cell-error.js';
import { columnEvaluator, literalEvaluator } from './columns.js';
import { between, COMPARISONS, compare, isDistinct, isIn } from './compare.js';
import { type Expression, inputsOf } from './expression.js';
import { functionNamed } from './functions/table.js';
import { filterInKernel } from './kernel-filters.js';
import { type Call, eachRow, type Operation, type Operator } from './operation.js';
import { kernelReader } from './read-text.js';
import { type Evaluator, Selection, Vector } from './vectors.js';

export type { Evaluator, Filter };

const OPERATORS = new Map<string, Operator>([
  ...[...COMPARISONS.keys()].map((sign): [string, Operator] => [sign, { run: compare }]),
  ...[...'+-*/%'].map((sign): [string, Operator] => [sign, { run: arithmetic }]),
  ['negate', { run: negation }],
  ['cast', { run: conversion, before: kernelReader, after: castFitter }],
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

/**
 * Returns the filter that keeps the rows for which a condition is true. A filter need not tell false from null, so each
 * part of an `and` sees only the rows that passed the parts before it.
 */
export function filterOf(condition: Expression, batch: Batch): Filter {
  const { op, args } = condition;
  if (op !== 'and' && op !== 'or') {
    return filterInKernel(condition, batch, rowsWhereTrue(evaluatorOf(condition, batch), batch.capacity));
  }
  const filters = args.map((arg) => filterOf(arg, batch));
  if (op === 'or') return anyOf(filters, batch.capacity);
  return (selection) => filters.reduce((rows, filter) => filter(rows), selection);
}

/**
 * Returns one evaluator for all identical casts of a column, so that its cells are parsed once for each batch. They are
 * parsed again only if a later use selects rows that the previous one may not have covered.
 */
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
  const { run, takesNulls, before, after } = OPERATORS.get(expression.op) ?? (functionNamed(expression.op) as Operator);
  const call = { out, args, expression, batch, fail };
  const [first, loop, last] = [before?.(call), (run as Operation)(call), after?.(call)];
  const present = new Selection(takesNulls ? 0 : batch.capacity);
  const apply = (selection: Selection): void => {
    for (let index = 0; index < operands.length; index++) {
      const operand = operands[index].evaluate(selection);
      if (!takesNulls) out.addNulls(operand, selection);
    }
    loop(out.hasNulls ? present.narrow(selection, out.nulls, 0) : selection);
  };
  return {
    vector: out,
    evaluate(selection) {
      out.clear();
      const rest = first ? first(selection) : selection;
      if (rest.count > 0) apply(rest);
      last?.(selection);
      return out;
    },
  };
}
