// Evaluates the operators + - * / % and the unary minus, on numbers, times and intervals.
import { DAY } from '../values/calendar.js';
import { addDecimals, doubleAt, multiplyDecimals, negate, remainderOfDecimals } from './decimals.js';
import { type Call, eachRow, type Loop, type Operation } from './operation.js';
import { addMonths, BILLION, clocksOf, MOST_SECONDS, secondsOfDay, setTime } from './times.js';
import type { Vector } from './vectors.js';

const ON_DECIMALS: Record<string, Operation> = {
  '+': addDecimals(1),
  '-': addDecimals(-1),
  '*': multiplyDecimals,
  '%': remainderOfDecimals,
};

/**
 * Evaluates an arithmetic operator. The type checker has put a time before what is added to it, and an interval before
 * its factor.
 */
export const arithmetic: Operation = (call) => {
  const { kind } = call.args[0];
  if (kind === 'decimal') return ON_DECIMALS[call.expression.op](call);
  if (kind === 'double') return onDoubles(call);
  const step = '+-'.includes(call.expression.op) ? timeAdder(call) : intervalMultiplier(call);
  return eachRow((row) => {
    step(row);
    if (Math.abs(call.out.values[row]) <= MOST_SECONDS) return;
    call.fail(row, 'the result lies beyond the times that can be written', 'Check the numbers and their units.');
  });
};

function onDoubles({ out, args: [a, b], expression: { op } }: Call): Loop {
  const [isSum, isDifference, isProduct, isQuotient] = [...'+-*/'].map((sign) => op === sign);
  return ({ rows, count }) => {
    for (let at = 0; at < count; at++) {
      const row = rows[at];
      const [x, y] = [a.values[row], b.values[row]];
      if (isSum || isDifference) out.values[row] = isSum ? x + y : x - y;
      else if (isProduct) out.values[row] = x * y;
      else if (y === 0) out.setNull(row);
      else out.values[row] = isQuotient ? x / y : x % y;
    }
  };
}

function timeAdder({ out, args: [a, b], expression }: Call): (row: number) => void {
  const sign = expression.op === '+' ? 1 : -1;
  const [{ zoned }, { counts }] = expression.args.map(({ type }) => type);
  const clocks = clocksOf(zoned && counts ? expression : { ...expression, timeZone: undefined });
  return (row) => {
    const [time, other] = [a.values[row], sign * b.values[row]];
    if (out.kind === 'decimal') out.values[row] = (time + other) / DAY;
    else if (b.kind === 'decimal') out.values[row] = time + other * DAY;
    else if (counts && out.kind === 'timestamp' && Math.abs(other) <= MOST_SECONDS) {
      const clock = clocks.clockOf(time);
      const later = counts === 'months' ? addMonths(clock, other) : clock + other;
      setTime(out, row, clocks.firstInstantOf(later), a.nanos[row] + sign * b.nanos[row]);
    } else setTime(out, row, time + other, a.nanos[row] + sign * b.nanos[row]);
    if (out.kind === 'time') out.values[row] = secondsOfDay(out.values[row]);
  };
}

/** Sets a row's interval to a length in seconds and nanoseconds times a factor, rounded to the microsecond. */
export function setMultiple(out: Vector, row: number, seconds: number, nanos: number, factor: number): void {
  const whole = Math.floor(seconds * factor);
  setTime(out, row, whole, 1000 * Math.round(((seconds * factor - whole) * BILLION + nanos * factor) / 1000));
}

function intervalMultiplier({ out, args: [a, b], expression: { op } }: Call): (row: number) => void {
  return (row) => {
    const number = b.kind === 'decimal' ? doubleAt(b, row) : b.values[row];
    const isByZero = op === '/' && number === 0;
    setMultiple(out, row, a.values[row], a.nanos[row], op === '*' || isByZero ? number : 1 / number);
    if (isByZero) out.setNull(row);
  };
}

export const negation: Operation = ({ out, args: [from] }) =>
  eachRow((row) =>
    out.kind === 'interval' ? setTime(out, row, 0 - from.values[row], -from.nanos[row]) : negate(out, from, row),
  );
