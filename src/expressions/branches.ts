// Implements the operators that evaluate each operand only for the rows that reach it: `and`, `or`, `case` and
// `coalesce`. So a condition can guard a later part of an expression against cells that the part could not read.
import type { Evaluator } from './vectors.js';
import { Selection, type Vector } from './vectors.js';

/** A function that returns the selected rows for which a condition is true. The result is valid until its next call. */
export type Filter = (selection: Selection) => Selection;

export function rowsWhereTrue(condition: Evaluator, capacity: number): Filter {
  const kept = new Selection(capacity);
  return (selection) => {
    const { values, nulls } = condition.evaluate(selection);
    const { rows, count } = selection;
    let length = 0;
    for (let at = 0; at < count; at++) {
      const row = rows[at];
      kept.rows[length] = row;
      length += values[row] & ~nulls[row] & 1;
    }
    return kept.filled(length, selection);
  };
}

/** Divides the rows among branches. Each branch sees only the rows that no earlier one has taken. */
class Sieve {
  /** A flag for each row, which is 1 once a branch has taken the row. */
  readonly taken: Uint8Array;
  private readonly rest: Selection;

  constructor(capacity: number) {
    this.taken = new Uint8Array(capacity);
    this.rest = new Selection(capacity);
  }

  /** Calls `branch` once for each branch in order, and stops early when every row has been taken. */
  run(selection: Selection, branches: number, branch: (index: number, rest: Selection) => void): void {
    this.taken.fill(0);
    let rest = selection;
    for (let index = 0; index < branches && rest.count > 0; index++) {
      branch(index, rest);
      if (index + 1 < branches) rest = this.rest.narrow(rest, this.taken, 0);
    }
  }
}

/** Returns a filter that keeps the rows that pass at least one of the given filters. */
export function anyOf(filters: Filter[], capacity: number): Filter {
  const [sieve, kept] = [new Sieve(capacity), new Selection(capacity)];
  const branch = (index: number, rest: Selection): void => {
    const { rows, count } = filters[index](rest);
    for (let at = 0; at < count; at++) sieve.taken[rows[at]] = 1;
  };
  return (selection) => {
    sieve.run(selection, filters.length, branch);
    return kept.narrow(selection, sieve.taken, 1);
  };
}

function branchEvaluator(
  vector: Vector,
  count: number,
  branch: (index: number, rest: Selection, taken: Uint8Array) => void,
) {
  const sieve = new Sieve(vector.nulls.length);
  const evaluate = (selection: Selection): Vector => {
    vector.clear();
    sieve.run(selection, count, (index, rest) => branch(index, rest, sieve.taken));
    return vector;
  };
  return { vector, evaluate };
}

/**
 * Evaluates `and` or `or` in SQL's three-valued logic. `decisive` is the operand value that settles a row's result: 0
 * for `and`, and 1 for `or`.
 */
export const logic = (out: Vector, operands: Evaluator[], decisive: number): Evaluator =>
  branchEvaluator(out, operands.length, (index, rest, taken) => {
    const { values, nulls } = operands[index].evaluate(rest);
    for (let at = 0; at < rest.count; at++) {
      const row = rest.rows[at];
      out.values[row] = values[row];
      if (nulls[row] === 1) out.setNull(row);
      else if (values[row] === decisive) {
        out.nulls[row] = 0;
        taken[row] = 1;
      }
    }
  });

/** Evaluates a `case`. There is one result for each condition, followed by the result of `else`. */
export const choice = (out: Vector, conditions: Filter[], results: Evaluator[]): Evaluator =>
  branchEvaluator(out, results.length, (index, rest, taken) => {
    const chosen = index < conditions.length ? conditions[index](rest) : rest;
    const result = results[index].evaluate(chosen);
    for (let at = 0; at < chosen.count; at++) {
      out.copy(chosen.rows[at], result);
      taken[chosen.rows[at]] = 1;
    }
  });

export const coalesce = (out: Vector, operands: Evaluator[]): Evaluator =>
  branchEvaluator(out, operands.length, (index, rest, taken) => {
    const operand = operands[index].evaluate(rest);
    for (let at = 0; at < rest.count; at++) {
      const row = rest.rows[at];
      if (operand.nulls[row] === 1 && index + 1 < operands.length) continue;
      out.copy(row, operand);
      taken[row] = 1;
    }
  });
