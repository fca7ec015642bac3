// Implements the numeric functions, and those that choose one of several values, such as `least` and `nullif`.
import { orderOf } from '../compare.js';
import { doubleAt, negate, type Rounding, rescale } from '../decimals.js';
import type { Type } from '../expression.js';
import { eachRow, type Operation } from '../operation.js';
import { type Term, typeOf } from '../terms.js';
import { derived } from '../unify.js';
import { entry, type FunctionEntry } from './entry.js';

const abs: Operation = ({ out, args: [from] }) =>
  eachRow((row) => {
    if (out.kind === 'double') out.values[row] = Math.abs(from.values[row]);
    else if (from.values[row] < 0 || (Number.isNaN(from.values[row]) && from.bigs[row] < 0n)) negate(out, from, row);
    else out.copy(row, from);
  });

/** Rounding to more places than this before the point gives zero, whatever the number. */
const FEWEST_PLACES = -2001;

function roundDouble(value: number, places: number): number {
  const unit = Number(`1e${Math.min(Math.abs(places), 400)}`);
  const scaled = places < 0 ? value / unit : value * unit;
  const whole = Math.sign(scaled) * Math.round(Math.abs(scaled));
  const rounded = places < 0 ? whole * unit : whole / unit;
  return Number.isFinite(rounded) ? rounded : places < 0 && Number.isFinite(value) ? 0 : value;
}

const rounder =
  (rounding: Rounding): Operation =>
  ({ out, args: [from, counts] }) =>
    eachRow((row) => {
      const places = counts ? Math.max(doubleAt(counts, row), FEWEST_PLACES) : 0;
      if (out.kind === 'decimal') rescale(out, from, row, Math.min(places, from.scales[row]), rounding);
      else if (rounding === 'nearest') out.values[row] = roundDouble(from.values[row], places);
      else out.values[row] = rounding === 'up' ? Math.ceil(from.values[row]) : Math.floor(from.values[row]);
    });

/**
 * Returns the type of a rounded number. Rounding never adds places, so the scale is known only if the argument's is, or
 * if no places are left.
 */
function roundedType([number, count]: Term[]): Type {
  const type = derived(typeOf(number));
  if (type.kind === 'double' || type.scale === 0) return type;
  const places = count ? Number(count.expression.text) : 0;
  const scale = places <= 0 ? 0 : Math.min(places, type.scale ?? Number.NaN);
  return { kind: 'decimal', scale: Number.isNaN(scale) ? undefined : scale };
}

/** Makes the operation of `greatest`, or of `least` if `sign` is -1. */
const extreme =
  (sign: number): Operation =>
  ({ out, args }) => {
    const order = orderOf(out.kind);
    return eachRow((row) => {
      let best = args[0];
      for (const arg of args) {
        if (arg.nulls[row] === 0 && (best.nulls[row] === 1 || order(arg, row, best, row) === sign)) best = arg;
      }
      out.copy(row, best);
    });
  };

const nullif: Operation = ({ out, args: [a, b] }) => {
  const order = orderOf(out.kind);
  return eachRow((row) => {
    if (a.nulls[row] + b.nulls[row] === 0 && order(a, row, b, row) === 0) out.setNull(row);
    else out.copy(row, a);
  });
};

export const NUMBER_FUNCTIONS: FunctionEntry[] = [
  entry('abs(number)', 'Gives the number without its sign.', {
    takes: ['number'],
    gives: ([number]) => derived(typeOf(number)),
    run: abs,
  }),
  entry('round(number[, places])', 'Rounds to that many places, or to a whole number. A half goes away from zero.', {
    takes: ['number', 'integer'],
    least: 1,
    gives: roundedType,
    run: rounder('nearest'),
  }),
  entry('floor(number)', 'Rounds down to a whole number.', {
    takes: ['number'],
    gives: roundedType,
    run: rounder('down'),
  }),
  entry('ceil(number)', 'Rounds up to a whole number.', { takes: ['number'], gives: roundedType, run: rounder('up') }),
  ...['least', 'greatest'].map((name) =>
    entry(`${name}(value, …)`, `Gives the ${name} of the values that are not null, in the order of \`<\`.`, {
      takes: ['text'],
      repeats: true,
      unifies: { isOrdered: true, isResult: true },
      takesNulls: true,
      run: extreme(name === 'least' ? -1 : 1),
    }),
  ),
  entry('coalesce(value, …)', 'Gives the first value that is not null.', {
    takes: ['text'],
    repeats: true,
    unifies: { isResult: true },
  }),
  entry('nullif(value, other)', 'Gives null if the two are equal, and otherwise the first.', {
    takes: ['text', 'text'],
    unifies: { isResult: true, keepsFirst: true },
    takesNulls: true,
    run: nullif,
  }),
];
