// Converts values from one type to another, for explicit casts and for those that the type checker adds.
import type { ByteBuffer } from '../base/byte-buffer.js';
import type { ByteText } from '../base/text.js';
import { FRACTION_DIGITS } from '../formats/typed/types.js';
import { DAY } from '../values/calendar.js';
import { bigPowerOf, doubleAt, POWERS, rescale } from './decimals.js';
import { type Expression, isTemporal, type Type } from './expression.js';
import { type Call, eachRow, type Loop } from './operation.js';
import { readText } from './read-text.js';
import { appendClock, appendDate, appendDigits, lengthOf, plainWriter, spellValue, type ValueWriter } from './spell.js';
import { clocksOf, secondsOfDay } from './times.js';
import { nameOfType } from './types.js';

/**
 * Returns the loop that rounds a cast's results and checks their range, or undefined if the type needs neither. The
 * loop runs after the conversion itself, and skips nulls.
 */
export const castFitter = (call: Call): Loop | undefined => {
  const fit = fitterOf(call);
  const { nulls } = call.out;
  return fit && eachRow((row) => nulls[row] === 0 && fit(row));
};

export function conversion(call: Call): Loop {
  const { out, args, expression } = call;
  const [from] = args;
  if (out.kind === 'text' && from.kind !== 'text') {
    const write = textWriter(expression);
    return eachRow((row) => {
      const { length } = out.bytes;
      write(out.bytes, from, row);
      out.closeText(row, length);
    });
  }
  if (isTemporal(expression.type) && from.kind !== 'text') return timeConversion(call);
  if (out.kind === from.kind) return eachRow((row) => out.copy(row, from));
  if (from.kind === 'text') return readText(call);
  if (out.kind === 'decimal' && from.kind === 'double') return doublesAsDecimals(call);
  return eachRow((row) => {
    const value = from.kind === 'decimal' ? doubleAt(from, row) : from.values[row];
    out.values[row] = out.kind === 'boolean' ? Number(value !== 0) : value;
    out.scales[row] = 0;
  });
}

/**
 * Casts doubles to exact numbers. As in DuckDB, halves round to even for an integer, and away from zero for a decimal.
 */
function doublesAsDecimals({ out, args: [from], expression: { type }, fail }: Call): Loop {
  const { scale = 0, column } = type;
  const unit = Number(`1e${scale}`);
  return eachRow((row) => {
    const value = from.values[row] * unit;
    if (!Number.isFinite(value)) return fail(row, `${from.values[row]} does not fit ${nameOfType(type)}`, TOO_LARGE);
    const rounded = Math.round(Math.abs(value));
    const isOddHalf = column?.kind === 'integer' && Math.abs(value) % 1 === 0.5 && rounded % 2 === 1;
    out.setDecimal(row, BigInt(Math.sign(value) * (rounded - Number(isOddHalf))), scale);
  });
}

function timeConversion({ out, args: [from], expression }: Call): Loop {
  const clocks = clocksOf(expression);
  const [wasZoned, isZoned] = [expression.args[0].type.zoned, expression.type.zoned];
  return eachRow((row) => {
    let seconds = from.values[row];
    if (wasZoned && !isZoned) seconds = clocks.clockOf(seconds);
    if (isZoned && !wasZoned) seconds = clocks.firstInstantOf(seconds);
    if (out.kind === 'date') seconds -= secondsOfDay(seconds);
    out.values[row] = out.kind === 'time' ? secondsOfDay(seconds) : seconds;
    out.nanos[row] = out.kind === 'date' ? 0 : from.nanos[row];
  });
}

const TOO_LARGE = 'Cast to a wider type, or write try_cast, which gives null for such a value.';

/**
 * Returns a function that rounds one converted value to its type's scale or precision. For an explicit cast, it also
 * checks that the value is within the type's range.
 */
function fitterOf({ out, expression: { type, cause }, fail }: Call): ((row: number) => void) | undefined {
  const { scale, column } = type;
  if (!column || (cause !== 'cast' && cause !== 'try_cast')) {
    // The cells of an integer column need no rounding. Any other number is rounded to the scale of its type.
    if (scale === undefined || (column && scale === 0)) return undefined;
    return (row) => out.scales[row] !== scale && rescale(out, out, row, scale);
  }
  if ('unit' in column && column.unit !== 'ns') {
    const unit = POWERS[9 - FRACTION_DIGITS[column.unit]];
    return (row) => (out.nanos[row] -= out.nanos[row] % unit);
  }
  if (column.kind === 'float' && column.bits === 32) {
    return (row) => {
      const value = out.values[row];
      out.values[row] = asFloat(value);
      if (Number.isFinite(value) && !Number.isFinite(out.values[row]))
        fail(row, `${value} does not fit float`, TOO_LARGE);
    };
  }
  if (scale === undefined) return undefined;
  const [low, high] = limitsOf(type);
  const [roughLow, roughHigh] = [Number(low), Number(high)];
  return (row) => {
    if (out.scales[row] !== scale) rescale(out, out, row, scale);
    if (out.values[row] >= roughLow && out.values[row] <= roughHigh) return;
    if (out.bigAt(row) >= low && out.bigAt(row) <= high) return;
    fail(row, `${spellValue(type, out, row).slice(0, 60)} does not fit ${nameOfType(type)}`, TOO_LARGE);
  };
}

function limitsOf({ column }: Type): [low: bigint, high: bigint] {
  if (column?.kind === 'integer') {
    const count = 1n << BigInt(column.bits);
    return column.signed ? [-count / 2n, count / 2n - 1n] : [0n, count - 1n];
  }
  const high = bigPowerOf(column?.kind === 'decimal' ? column.precision : 0) - 1n;
  return [-high, high];
}

/**
 * Rounds to a 32-bit float, and returns the double that the float's shortest spelling reads as. A typed column's floats
 * are read the same way, so the two compare as equal.
 */
function asFloat(value: number): number {
  const float = Math.fround(value);
  for (let digits = 6; digits <= 9 && float !== 0; digits++) {
    const short = Number(float.toPrecision(digits));
    if (Math.fround(short) === float) return short;
  }
  return float;
}

function doubleAsText(value: number): ByteText {
  if (!Number.isFinite(value))
    return String(value)
      .slice(0, value < 0 ? 4 : 3)
      .toLowerCase();
  const size = Math.abs(value);
  if (size >= 1e16 || (size > 0 && size < 1e-4)) return value.toExponential().replace(/(?<=e[+-])\d$/, '0$&');
  return `${Object.is(value, -0) ? '-' : ''}${value}${Number.isInteger(value) ? '.0' : ''}`;
}

/** Appends a time zone's offset from UTC, such as +01 or -03:30. */
export function appendOffset(out: ByteBuffer, seconds: number): void {
  const minutes = Math.floor(Math.abs(seconds) / 60);
  out.appendText(seconds < 0 ? '-' : '+');
  appendDigits(out, Math.floor(minutes / 60), 2);
  if (minutes % 60 !== 0) out.appendText(`:${String(minutes % 60).padStart(2, '0')}`);
}

const intervalAsText: ValueWriter = (out, vector, row) => {
  const [seconds, nanos] = lengthOf(vector, row);
  const sign = vector.values[row] < 0 ? '-' : '';
  const days = Math.floor(seconds / DAY);
  if (days > 0) out.appendText(`${sign}${days} day${days === 1 ? '' : 's'}`);
  if (days > 0 && secondsOfDay(seconds) + nanos === 0) return;
  out.appendText((days > 0 ? ' ' : '') + sign);
  appendClock(out, secondsOfDay(seconds), nanos);
};

/** Returns the writer for a cast to text, which spells values as DuckDB does. */
function textWriter(expression: Expression): ValueWriter {
  const { type } = expression.args[0];
  if (type.kind === 'double') return (out, { values }, row) => out.appendText(doubleAsText(values[row]));
  if (type.kind === 'interval') return intervalAsText;
  if (type.kind !== 'timestamp') return plainWriter(type);
  const clocks = clocksOf(expression);
  return (out, { values, nanos }, row) => {
    const clock = type.zoned ? clocks.clockOf(values[row]) : values[row];
    appendDate(out, clock);
    out.appendText(' ');
    appendClock(out, secondsOfDay(clock), nanos[row]);
    if (type.zoned) appendOffset(out, clock - values[row]);
  };
}
