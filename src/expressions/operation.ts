// These types and helpers are shared at run time by all operators, casts and functions.
import type { Batch } from './batch.js';
import type { Expression } from './expression.js';
import type { Selection, Vector } from './vectors.js';

/** One place in an expression where an operation is applied. Its vectors stay the same from batch to batch. */
export interface Call {
  out: Vector;
  args: Vector[];
  expression: Expression;
  batch: Batch;
  /** Throws an error for a row whose value cannot be computed, or under `try_cast` makes that value null. */
  fail(row: number, reason: string, remedy: string): void;
}

/** A function that computes an operation's results for the selected rows, once its arguments have been evaluated. */
export type Loop = (selection: Selection) => void;

/** A function that builds the loop for one use of an operator or function. It may precompute from literal arguments. */
export type Operation = (call: Call) => Loop;

/** The run-time implementation of an operator or a function. */
export interface Operator {
  /** Builds the main loop. Only `coalesce` has none, because branches.ts evaluates its arguments lazily. */
  run?: Operation;
  /** True if the loop also gets the rows in which an argument is null. Otherwise the result is null in those rows. */
  takesNulls?: boolean;
  /**
   * Builds an optional fast path, which computes most rows straight from their cells and leaves the others to `run`.
   */
  before?: (call: Call) => ((selection: Selection) => Selection) | undefined;
  /** Builds an optional loop that runs after the operation's main loop, over all the selected rows. */
  after?: (call: Call) => Loop | undefined;
}

/**
 * Makes a loop from a function of one row. The busiest operations write their own loops, to save a call for each row.
 */
export const eachRow =
  (step: (row: number) => void): Loop =>
  ({ rows, count }) => {
    for (let at = 0; at < count; at++) step(rows[at]);
  };

/** A cache of results is emptied at MOST_REMEMBERED entries. Texts longer than LONGEST_REMEMBERED are not cached. */
const MOST_REMEMBERED = 10_000;
const LONGEST_REMEMBERED = 100;

/**
 * Memoises a slow function of a cell, as a column's values often repeat. If the cache fills up with few hits, it is no
 * longer used.
 */
export function remembering<Result>(compute: (text: string) => Result): (text: string) => Result {
  const results = new Map<string, Result>();
  let hits = 0;
  let isWorthwhile = true;
  return (text) => {
    if (!isWorthwhile || text.length > LONGEST_REMEMBERED) return compute(text);
    let result = results.get(text);
    if (result !== undefined) hits++;
    else {
      if (results.size === MOST_REMEMBERED) {
        isWorthwhile = hits > MOST_REMEMBERED / 4;
        hits = 0;
        results.clear();
      }
      result = compute(text);
      results.set(text, result);
    }
    return result;
  };
}
