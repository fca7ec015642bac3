// Tells from the bounds of a file's or a row group's columns whether a condition can be true for any of its rows.
//
// Each part of the condition gets the set of outcomes that it may have, of true and false. Null is neither, so `and`,
// `or` and `not` combine the sets by SQL's three-valued logic. A part whose columns each have a single value, as
// partition columns do, is simply evaluated. A comparison with a constant is decided from the column's least and
// greatest values. Any other part may be true or false. Bounds are read and compared by the evaluator that filters the
// rows, so the two cannot disagree on what a value means.
import { JoinError } from '../../base/errors.js';
import { escapeCell, NULL_CELL } from '../../base/escapes.js';
import type { ByteText } from '../../base/text.js';
import { Batch } from '../../expressions/batch.js';
import { orderOf } from '../../expressions/compare.js';
import { evaluatorOf } from '../../expressions/evaluate.js';
import { type Expression, inputsOf } from '../../expressions/expression.js';
import type { Vector } from '../../expressions/vectors.js';
import type { Bounds } from '../../formats/typed/bounds.js';
import type { ColumnType } from '../../formats/typed/types.js';
import { EITHER, FALSE, type Outcomes, type RangeRule, rangeRuleOf, TRUE } from './ranges.js';

/** Returns the outcomes that a condition may have, given the bounds of each column that it reads. */
export type Test = (bounds: Bounds[]) => Outcomes;

/**
 * Makes a function that tests a condition against the bounds of its columns. `types` has the type of each column that
 * the condition reads, or undefined for a column of a text file.
 */
export const outcomesOf = (condition: Expression, types: (ColumnType | undefined)[]): Test =>
  new Tester(types).testOf(condition);

export const mayBeTrue = (outcomes: Outcomes): boolean => (outcomes & TRUE) !== 0;

const swapped = (outcomes: Outcomes): Outcomes => (outcomes & TRUE ? FALSE : 0) | (outcomes & FALSE ? TRUE : 0);

/** Returns the column's only value, if its least and greatest values are the same. */
const onlyValue = ({ least, greatest }: Bounds): ByteText | undefined =>
  least !== undefined && least === greatest ? escapeCell(least) : undefined;

/** Returns the special cells, null and NaN, that a column may hold although its bounds do not cover them. */
const oddCells = ({ mayHaveNulls, mayHaveValues, mayHaveNaN }: Bounds): ByteText[] => [
  ...(mayHaveNulls ? [NULL_CELL] : []),
  ...(mayHaveValues && mayHaveNaN ? ['NaN'] : []),
];

/** Returns the cell that a column has in every row, if its statistics show that all rows have the same one. */
function onlyCell(bounds: Bounds): ByteText | undefined {
  if (!bounds.mayHaveValues) return NULL_CELL;
  return oddCells(bounds).length === 0 ? onlyValue(bounds) : undefined;
}

class Tester {
  private readonly batch: Batch;

  constructor(private readonly types: (ColumnType | undefined)[]) {
    this.batch = new Batch(types.length, undefined, 1);
  }

  testOf(condition: Expression): Test {
    const { op, args } = condition;
    if (op !== 'and' && op !== 'or' && op !== 'not') return this.leafTest(condition);
    const tests = args.map((arg) => this.testOf(arg));
    if (op === 'not') return (bounds) => swapped(tests[0](bounds));
    const [needsAll, needsAny] = op === 'and' ? [TRUE, FALSE] : [FALSE, TRUE];
    return (bounds) =>
      tests.map((test) => test(bounds)).reduce((a, b) => (a & b & needsAll) | ((a | b) & needsAny), needsAll);
  }

  private leafTest(leaf: Expression): Test {
    const evaluate = this.evaluator(leaf);
    const outcomesFor = (cellOf: (input: number) => ByteText | undefined): Outcomes => {
      const vector = evaluate(cellOf);
      return !vector ? EITHER : vector.nulls[0] ? 0 : vector.values[0] ? TRUE : FALSE;
    };
    const inputs = inputsOf(leaf);
    if (inputs.length !== 1) {
      return (bounds) =>
        inputs.every((input) => onlyCell(bounds[input]) !== undefined)
          ? outcomesFor((input) => onlyCell(bounds[input]))
          : EITHER;
    }
    const rule = rangeRuleOf(leaf, this.types[inputs[0]]);
    const inRange = rule ? this.rangeTest(rule) : () => EITHER;
    return (all) => {
      const bounds = all[inputs[0]];
      const odd = oddCells(bounds).reduce((outcomes, cell) => outcomes | outcomesFor(() => cell), 0);
      if (!bounds.mayHaveValues) return odd;
      const value = onlyValue(bounds);
      return odd | (value === undefined ? inRange(bounds) : outcomesFor(() => value));
    };
  }

  private rangeTest({ subject, constants, decide }: RangeRule): (bounds: Bounds) => Outcomes {
    const values = constants.map((constant) => evaluatorOf(constant, this.batch).vector);
    const evaluate = this.evaluator(subject);
    const order = orderOf(subject.type.kind);
    const ordersOf = (bound: ByteText | undefined, ifUnknown: number): number[] => {
      const vector = bound === undefined ? undefined : evaluate(() => escapeCell(bound));
      return values.map((value) => (!vector || vector.nulls[0] ? ifUnknown : order(vector, 0, value, 0)));
    };
    return ({ least, greatest }) => decide(ordersOf(least, -1), ordersOf(greatest, 1));
  }

  /**
   * Returns a function that evaluates the expression on one row of cells. It gives undefined if a cell cannot be read
   * as the type that the expression needs. The file is then not skipped, and its scan reports the cell with its line.
   */
  private evaluator(expression: Expression): (cellOf: (input: number) => ByteText | undefined) => Vector | undefined {
    const { batch, types } = this;
    const evaluator = evaluatorOf(expression, batch);
    return (cellOf) => {
      try {
        batch.loadCells([types.map((_, input) => cellOf(input) ?? NULL_CELL)]);
        return evaluator.evaluate(batch.all);
      } catch (error) {
        if (error instanceof JoinError) return undefined;
        throw error;
      }
    };
  }
}
