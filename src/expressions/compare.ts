// Compares two values of the same kind. The type checker has already cast both operands of a comparison to that kind.
import { compareBytes, hashBytes, sameBytes } from '../base/bytes.js';
import { doubleAt, orderOfDecimals } from './decimals.js';
import { type Kind, TIMESTAMP } from './expression.js';
import { eachRow, type Operation } from './operation.js';
import { textReader } from './read-text.js';
import { Vector } from './vectors.js';

/** A function that compares two non-null values, and returns -1, 0 or 1. */
export type Order = (a: Vector, rowA: number, b: Vector, rowB: number) => number;

const orderOfTexts: Order = (a, rowA, b, rowB) =>
  Math.sign(compareBytes(a.view, a.starts[rowA], a.ends[rowA], b.view, b.starts[rowB], b.ends[rowB]));

/** Compares two doubles. As in DuckDB, NaN equals itself and is greater than every other number. */
const orderOfDoubles: Order = (a, rowA, b, rowB) => {
  const [x, y] = [a.values[rowA], b.values[rowB]];
  return x < y ? -1 : x > y ? 1 : Number(Number.isNaN(x)) - Number(Number.isNaN(y));
};

const orderOfTimes: Order = (a, rowA, b, rowB) => {
  const difference = a.values[rowA] - b.values[rowB] || a.nanos[rowA] - b.nanos[rowB];
  return Number(difference > 0) - Number(difference < 0);
};

export function orderOf(kind: Kind): Order {
  if (kind === 'text') return orderOfTexts;
  if (kind === 'decimal') return orderOfDecimals;
  return kind === 'double' || kind === 'boolean' ? orderOfDoubles : orderOfTimes;
}

/** Maps each comparison to a mask of the outcomes that make it true: 1 for less, 2 for equal and 4 for greater. */
export const COMPARISONS = new Map([
  ['<', 1],
  ['=', 2],
  ['<=', 3],
  ['>', 4],
  ['!=', 5],
  ['>=', 6],
]);

export const compare: Operation = ({ out: { values }, args: [a, b], expression }) => {
  const orders = COMPARISONS.get(expression.op) ?? 0;
  const order = orderOf(a.kind);
  return ({ rows, count }) => {
    for (let at = 0; at < count; at++) values[rows[at]] = (orders >> (order(a, rows[at], b, rows[at]) + 1)) & 1;
  };
};

/** Evaluates `is distinct from`. Two nulls are not distinct, and a null is distinct from any value. */
export const isDistinct: Operation = ({ out, args: [a, b] }) => {
  const order = orderOf(a.kind);
  return eachRow((row) => {
    out.values[row] = a.nulls[row] | b.nulls[row] ? a.nulls[row] ^ b.nulls[row] : order(a, row, b, row) & 1;
  });
};

/**
 * Evaluates `between`. A value beyond one bound gives false even if the other is null, as `low <= x and x <= high`
 * does.
 */
export const between: Operation = ({ out, args: [value, low, high] }) => {
  const order = orderOf(value.kind);
  return eachRow((row) => {
    if (value.nulls[row] === 1) return out.setNull(row);
    const isBelow = low.nulls[row] === 0 && order(value, row, low, row) < 0;
    out.values[row] = Number(!isBelow && (high.nulls[row] === 1 || order(value, row, high, row) <= 0));
    if (out.values[row] === 1 && low.nulls[row] + high.nulls[row] > 0) out.setNull(row);
  });
};

/** Evaluates `in`. The list's literals are looked up in a hash table, and its other items are compared one by one. */
export const isIn: Operation = ({ out, args: [subject, ...items], expression }) => {
  const { values = [] } = expression;
  const literals = new Vector(subject.kind, values.length);
  // A list that is compared with a date may hold timestamps, so its literals are read as timestamps.
  const type = subject.kind === 'date' ? TIMESTAMP : expression.args[0].type;
  const read = textReader({ op: 'literal', type, args: [] });
  for (const [index, text] of values.entries()) read(text, literals, index);
  const has = (subject.kind === 'text' ? textSetOf : valueSetOf)(literals, values.length);
  const order = orderOf(subject.kind);
  return ({ rows, count }) => {
    for (let at = 0; at < count; at++) {
      const row = rows[at];
      let nulls = subject.nulls[row];
      let isFound = nulls === 0 && has(subject, row);
      for (let item = 0; item < items.length && !isFound && subject.nulls[row] === 0; item++) {
        nulls += items[item].nulls[row];
        isFound = items[item].nulls[row] === 0 && order(subject, row, items[item], row) === 0;
      }
      out.values[row] = Number(isFound);
      if (!isFound && nulls > 0) out.setNull(row);
    }
  };
};

type ValueSet = (vector: Vector, row: number) => boolean;

function textSetOf(literals: Vector, count: number): ValueSet {
  const mask = 2 ** (34 - Math.clz32(count)) - 1;
  const slots = new Int32Array(mask + 1).fill(-1);
  const slotOf = ({ view, starts, ends }: Vector, row: number): number => {
    const length = ends[row] - starts[row];
    for (let slot = hashBytes(view, starts[row], ends[row], 0) & mask; ; slot = (slot + 1) & mask) {
      const index = slots[slot];
      if (index < 0) return slot;
      const start = literals.starts[index];
      if (literals.ends[index] - start === length && sameBytes(view, starts[row], literals.view, start, length)) {
        return slot;
      }
    }
  };
  for (let index = 0; index < count; index++) slots[slotOf(literals, index)] = index;
  return (vector, row) => slots[slotOf(vector, row)] >= 0;
}

/**
 * Builds a set of numbers or times, keyed by the nearest double. Equal values have the same key, but unequal ones may
 * too, so the literals with one key are chained and compared exactly.
 */
function valueSetOf(literals: Vector, count: number): ValueSet {
  const order = orderOf(literals.kind);
  const keyOf = literals.kind === 'decimal' ? doubleAt : (vector: Vector, row: number) => vector.values[row];
  const lastWithKey = new Map<number, number>();
  const previous = new Int32Array(count);
  for (let index = 0; index < count; index++) {
    previous[index] = lastWithKey.get(keyOf(literals, index)) ?? -1;
    lastWithKey.set(keyOf(literals, index), index);
  }
  return (vector, row) => {
    let index = lastWithKey.get(keyOf(vector, row)) ?? -1;
    while (index >= 0 && order(vector, row, literals, index) !== 0) index = previous[index];
    return index >= 0;
  };
}
