// Defines an entry in the table of functions: a function's name, help, parameters, result type and implementation.
import type { Type } from '../expression.js';
import type { Operator } from '../operation.js';
import type { Term } from '../terms.js';
import type { UnifyRules } from '../unify.js';

/**
 * The type that a function's argument is cast to. A `number` is a decimal or a double, a `time` is a date or a
 * timestamp, and a `clock` may also be a time of day. A `literal` is a text that is known at planning, such as a
 * format.
 */
export type Parameter = 'text' | 'literal' | 'number' | 'double' | 'integer' | 'time' | 'clock' | 'time or integer';

export interface FunctionEntry extends Operator {
  name: string;
  /**
   * The function's signature and a short description, as messages and the manual show them. An operator has no help.
   */
  usage: string;
  help: string;
  takes: Parameter[];
  /** The fewest arguments that the function takes, if its last parameters may be left out. */
  least?: number;
  /** True if the last parameter may be given any number of times. */
  repeats?: boolean;
  /** The rules for casting all the arguments to one common type, which is also the result's. They override `takes`. */
  unifies?: UnifyRules;
  /** The result's type, or a function that derives it from the arguments and may throw to refuse a literal one. */
  gives?: Type | ((args: Term[]) => Type);
  /**
   * True if the function only tidies its first argument, as `trim` does. Where its result is ordered, as under `<`, the
   * result's type is then inferred from the first rows, as a text column's is.
   */
  cleans?: boolean;
}

export const entry = (
  usage: string,
  help: string,
  rest: Omit<FunctionEntry, 'name' | 'usage' | 'help'>,
): FunctionEntry => ({
  name: usage.split('(')[0],
  usage,
  help,
  ...rest,
});
