// What the table of functions says about each one.
import type { Type } from '../expression.js';
import type { Operator } from '../operation.js';
import type { Term } from '../terms.js';
import type { Meeting } from '../unify.js';

/**
 * What an argument is converted to. A `number` is a decimal or a double, a `time` is a date or a timestamp, and a `clock`
 * may also be a time of day. A `literal` is a text that is known at planning, such as a format.
 */
export type Parameter = 'text' | 'literal' | 'number' | 'double' | 'integer' | 'time' | 'clock' | 'time or integer';

export interface FunctionEntry extends Operator {
  name: string;
  /** The call and one or two sentences about it, as messages and the manual show them. An operator has no help. */
  usage: string;
  help: string;
  takes: Parameter[];
  /** The fewest arguments, if the last parameters may be left out. */
  least?: number;
  /** The last parameter may be given any number of times. */
  repeats?: boolean;
  /** If this is set, the arguments are cast to one common type, which is also the result's, and not as `takes` says. */
  meeting?: Meeting;
  /** The result's type. A function here may also refuse a literal argument, by throwing a mistake. */
  gives?: Type | ((args: Term[]) => Type);
  /**
   * The function only tidies its first argument, as `trim` does. Where its result is ordered, as under `<`, the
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
