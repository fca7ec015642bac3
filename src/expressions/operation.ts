// What the operators, casts and functions have in common at run time.
import type { Batch } from './batch.js';
import type { Expression } from './expression.js';
import type { Selection, Vector } from './vectors.js';

/** One place in an expression where an operation is applied. Its vectors stay the same from batch to batch. */
export interface Call {
  out: Vector;
  args: Vector[];
  expression: Expression;
  batch: Batch;
  /** Fails the run, or under `try_cast` makes the row null. */
  fail(row: number, reason: string, remedy: string): void;
}

/** Fills a call's `out` at the selected rows, once its arguments have been evaluated there. */
export type Loop = (selection: Selection) => void;

/** An operation makes the loop for one call, and may prepare what its literal arguments allow. */
export type Operation = (call: Call) => Loop;

/** How an operator or a function is run. */
export interface Operator {
  /** Only `coalesce` has no operation, because it evaluates its arguments lazily, in branches.ts. */
  run?: Operation;
  /** The operation is also given the rows in which an argument is null. Otherwise those rows are null. */
  takesNulls?: boolean;
  /** Makes an optional fast path, which computes most rows straight from their cells and returns the others for `run`. */
  before?: (call: Call) => ((selection: Selection) => Selection) | undefined;
  /** Makes an optional loop that runs last, over all the selected rows. */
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

/** A cache of results is emptied once it has this many entries. Texts longer than the second limit are not cached. */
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
