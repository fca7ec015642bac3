// Decides a condition from a column's least and greatest values, where that is possible: for comparisons with
// constants, `between`, `in`, `is null`, and tests of a prefix.
import { COMPARISONS } from '../../expressions/compare.js';
import type { Expression, Kind } from '../../expressions/expression.js';
import type { ColumnType } from '../../formats/typed/types.js';

/**
 * The set of outcomes that a condition may have for some rows, with one bit for true and one for false. Null has no
 * bit.
 */
export type Outcomes = number;
export const TRUE = 1;
export const FALSE = 2;
export const EITHER = TRUE | FALSE;

export interface RangeRule {
  /**
   * The expression that is compared with the constants. It is the column itself, or a cast that keeps the column's
   * order.
   */
  subject: Expression;
  constants: Expression[];
  /**
   * Returns whether the condition may be true and whether it may be false. The arguments say how the least and the
   * greatest value of the tested expression compare with each of the condition's constants, as -1, 0 or 1.
   */
  decide(least: number[], greatest: number[]): Outcomes;
}

const outcomes = (mayBeTrue: boolean, mayBeFalse: boolean): Outcomes =>
  (mayBeTrue ? TRUE : 0) | (mayBeFalse ? FALSE : 0);

/**
 * Returns the rule that decides a condition from the bounds of its one column, whose type is given. Returns undefined
 * if the condition has none of the known forms.
 */
export function rangeRuleOf(condition: Expression, type: ColumnType | undefined): RangeRule | undefined {
  const rule = ruleOf(condition);
  if (!rule || !keepsOrder(rule.subject, type)) return undefined;
  return rule.constants.every(({ op, text }) => op === 'literal' && text !== undefined) ? rule : undefined;
}

function ruleOf({ op, args, values = [] }: Expression): RangeRule | undefined {
  const [subject, ...constants] = args;
  const literal = (text: string): Expression => ({ op: 'literal', type: subject.type, args: [], text });
  const trueOrders = COMPARISONS.get(op);
  if (trueOrders) {
    const isTurned = subject.op === 'literal';
    const decide: RangeRule['decide'] = ([least], [greatest]) => {
      const truths = [-1, 0, 1]
        .filter((order) => order >= Math.min(least, greatest) && order <= Math.max(least, greatest))
        .map((order) => (trueOrders & (1 << (1 + (isTurned ? -order : order)))) !== 0);
      return outcomes(truths.includes(true), truths.includes(false));
    };
    return isTurned ? { subject: constants[0], constants: [subject], decide } : { subject, constants, decide };
  }
  if (op === 'is null') return { subject, constants, decide: () => FALSE };
  if (op === 'between') return { subject, constants, decide: between };
  if (op === 'in') {
    return {
      subject,
      constants: [...values.map(literal), ...constants],
      decide: (least, greatest) =>
        outcomes(
          least.some((order, place) => order <= 0 && greatest[place] >= 0),
          true,
        ),
    };
  }
  const pattern = constants.length === 1 && constants[0].op === 'literal' ? constants[0].text : undefined;
  if (pattern === undefined || (op !== 'starts_with' && op !== 'like')) return undefined;
  const prefix = op === 'like' ? pattern.replace(/[%_\\].*/s, '') : pattern;
  const isPrefixAlone = op === 'starts_with' || pattern === `${prefix}%`;
  if (!/[^\xff]$/.test(prefix)) return undefined;
  const successor = prefix.slice(0, -1) + String.fromCharCode(prefix.charCodeAt(prefix.length - 1) + 1);
  return {
    subject,
    constants: [literal(prefix), literal(successor)],
    decide: (least, greatest) =>
      outcomes(greatest[0] >= 0 && least[1] < 0, !isPrefixAlone || least[0] < 0 || greatest[1] >= 0),
  };
}

const between: RangeRule['decide'] = (least, greatest) =>
  outcomes(greatest[0] >= 0 && least[1] <= 0, least[0] < 0 || greatest[1] > 0);

/** The family of each kind of value. A cast between two kinds of the same family keeps the order of the values. */
const FAMILIES: Partial<Record<Kind | ColumnType['kind'], string>> = {
  string: 'text',
  text: 'text',
  integer: 'number',
  float: 'number',
  decimal: 'number',
  double: 'number',
  date: 'time',
  timestamp: 'time',
};

/**
 * Says whether an expression sorts in the same order as its column, so that the column's bounds apply to it. They do
 * not apply to strings that are read as numbers, or to numbers that are read as text. Nor do they apply to a time that
 * is converted to another zone, as clocks go back every autumn.
 */
function keepsOrder({ op, args, type, cause }: Expression, column: ColumnType | undefined): boolean {
  const family = column && FAMILIES[column.kind];
  if (!column || family === undefined || FAMILIES[type.kind] !== family) return false;
  if (op === 'column') return true;
  if (op !== 'cast' || cause === 'try_cast' || Boolean(type.zoned) !== ('utc' in column && column.utc)) return false;
  return args[0].op === 'column' || keepsOrder(args[0], column);
}
