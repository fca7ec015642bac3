// Implements the date and time functions. They convert a zoned time to the local time of --time-zone, or else of UTC. A
// local time is called a clock here, and is held as seconds since 1970.
import { JoinError, usageError } from '../../base/errors.js';
import { type ByteText, fromByteText, shown } from '../../base/text.js';
import { DAY, daysSince1970, exists } from '../../values/calendar.js';
import { trimmed } from '../../values/text.js';
import { timeParser } from '../../values/time-format.js';
import { setMultiple } from '../arithmetic.js';
import { type Call, eachRow, type Operation, remembering } from '../operation.js';
import {
  clockOfWritten,
  clocksOf,
  findDate,
  MOST_SECONDS,
  setTime,
  UNIT_MONTHS,
  UNIT_SECONDS,
  unitOf,
} from '../times.js';
import { timeWriter, weekdayOf } from './strftime.js';

/** Returns a function that gives a row's local time in the argument at `index`. */
function clockReader({ args, expression }: Call, index: number): (row: number) => number {
  const { values } = args[index];
  const clocks = clocksOf(expression);
  return expression.args[index].type.zoned ? (row) => clocks.clockOf(values[row]) : (row) => values[row];
}

/** Counts the whole periods since the year 0, where a period is `months` months long. */
function periodOf(clock: number, months: number): number {
  const { year, month } = findDate(clock);
  return Math.floor((12 * year + month - 1) / months);
}

export const dateTrunc: Operation = (call) => {
  const { out, args, expression } = call;
  const unit = unitOf(expression.args[0].text);
  const [months, seconds = 1] = [UNIT_MONTHS.get(unit), UNIT_SECONDS.get(unit)];
  const [clockAt, clocks] = [clockReader(call, 1), clocksOf(expression)];
  const startOf = (clock: number): number => {
    if (unit === 'week') return DAY * (Math.floor(clock / DAY) - weekdayOf(clock));
    if (!months) return seconds > 1 ? seconds * Math.floor(clock / seconds) : clock;
    const first = months * periodOf(clock, months);
    return DAY * daysSince1970(Math.floor(first / 12), first - 12 * Math.floor(first / 12) + 1, 1);
  };
  return eachRow((row) => {
    const [clock, nanos] = [clockAt(row), args[1].nanos[row]];
    // Truncating to less than a day keeps the time's own offset, so the hour that repeats when summer time ends gives
    // two different results.
    out.values[row] =
      months || seconds >= DAY ? clocks.firstInstantOf(startOf(clock)) : args[1].values[row] - clock + startOf(clock);
    out.nanos[row] = seconds < 1 ? nanos - (nanos % Math.round(seconds * 1e9)) : 0;
  });
};

export const dateDiff: Operation = (call) => {
  const { out, args, expression } = call;
  const [, start, end] = args;
  const unit = unitOf(expression.args[0].text);
  const [months, seconds = DAY] = [UNIT_MONTHS.get(unit), UNIT_SECONDS.get(unit)];
  const [startAt, endAt] = [clockReader(call, 1), clockReader(call, 2)];
  const [startIn, endIn] = [1, 2].map((index) => instantReader(call, index));
  const crossed = (from: number, to: number, length: number) => Math.floor(to / length) - Math.floor(from / length);
  return eachRow((row) => {
    if (months) out.values[row] = periodOf(endAt(row), months) - periodOf(startAt(row), months);
    else if (seconds >= DAY) out.values[row] = Math.trunc(crossed(startAt(row), endAt(row), DAY) / (seconds / DAY)) + 0;
    else if (seconds >= 1) out.values[row] = crossed(startIn(row), endIn(row), seconds);
    else {
      const parts = crossed(start.nanos[row], end.nanos[row], Math.round(seconds * 1e9));
      out.setDecimal(row, BigInt(endIn(row) - startIn(row)) * BigInt(Math.round(1 / seconds)) + BigInt(parts), 0);
    }
  });
};

/**
 * Returns a function that gives a row's argument as an instant, so that a time with no zone can be subtracted from one
 * with a zone.
 */
function instantReader({ args, expression }: Call, index: number): (row: number) => number {
  const { values } = args[index];
  const clocks = clocksOf(expression);
  return expression.args[index].type.zoned ? (row) => values[row] : (row) => clocks.firstInstantOf(values[row]);
}

export const part =
  (partOf: (clock: number) => number): Operation =>
  (call) => {
    const clockAt = clockReader(call, 0);
    return eachRow((row) => (call.out.values[row] = partOf(clockAt(row))));
  };

export function parserOf(format: ByteText = ''): ReturnType<typeof timeParser> {
  try {
    return timeParser(fromByteText(format));
  } catch (error) {
    throw error instanceof JoinError
      ? usageError(error.reason.replace('--time-format', 'the format'), error.remedy)
      : error;
  }
}

export const strptime: Operation = ({ out, args: [text], expression, fail }) => {
  const format = expression.args[1].text ?? '';
  const parse = parserOf(format);
  const read = remembering((cell) => {
    const time = parse(trimmed(cell));
    if (!time || !exists(time)) return null;
    const [seconds, nanos] = clockOfWritten({ ...time, date: time.date ?? { year: 1900, month: 1, day: 1 } });
    return [seconds - (time.offset ?? 0), nanos];
  });
  return eachRow((row) => {
    const time = read(text.text(row));
    if (time) setTime(out, row, time[0], time[1]);
    else if (expression.op === 'try_strptime') out.setNull(row);
    else {
      const remedy =
        'Mend the value or the format, or write try_strptime, which like try_cast gives null for such a cell.';
      fail(row, `${shown(text.text(row))} does not fit the format ${shown(format)}`, remedy);
    }
  });
};

/** Drops the nanoseconds of parsed times, as DuckDB does. */
export const toMicroseconds: Operation = ({ out: { nanos } }) => eachRow((row) => (nanos[row] -= nanos[row] % 1000));

export const strftime: Operation = (call) => {
  const { out, args, expression } = call;
  const [write, clockAt] = [timeWriter(expression.args[1].text ?? ''), clockReader(call, 0)];
  return eachRow((row) => {
    const { length } = out.bytes;
    const clock = clockAt(row);
    write(out.bytes, clock, args[0].nanos[row], clock - args[0].values[row]);
    out.closeText(row, length);
  });
};

/** Makes the loop of a function that sets a time or an interval from a number, which may be far too large. */
const withinTimes = ({ out, fail }: Call, set: (row: number) => void) =>
  eachRow((row) => {
    set(row);
    if (Math.abs(out.values[row]) <= MOST_SECONDS) return;
    fail(
      row,
      'the number is too large for a time',
      'Check its unit: to_timestamp takes seconds, and epoch_ms milliseconds.',
    );
  });

export const epochMs: Operation = (call) => {
  const { out, args } = call;
  const { values, nanos } = args[0];
  if (out.kind === 'decimal') return eachRow((row) => (out.values[row] = roundedAway(values[row], nanos[row])));
  return withinTimes(call, (row) => {
    const seconds = Math.floor(values[row] / 1000);
    setTime(out, row, seconds, 1e6 * (values[row] - 1000 * seconds));
  });
};

/** Returns a time as milliseconds since 1970. As in DuckDB, halves are rounded away from zero. */
const roundedAway = (seconds: number, nanos: number): number =>
  1000 * seconds + (seconds < 0 ? Math.ceil(nanos / 1e6 - 0.5) : Math.round(nanos / 1e6));

/**
 * Makes an interval from a count and a unit. For months and longer units, the vector holds months in place of seconds.
 */
export const interval: Operation = (call) => {
  const unit = unitOf(call.expression.args[1].text);
  const [months, seconds = 0] = [UNIT_MONTHS.get(unit), UNIT_SECONDS.get(unit)];
  const { values } = call.args[0];
  return withinTimes(call, (row) =>
    months
      ? setTime(call.out, row, Math.trunc(months * values[row]), 0)
      : setMultiple(call.out, row, seconds, 0, values[row]),
  );
};

export const toTimestamp: Operation = (call) =>
  withinTimes(call, (row) => setMultiple(call.out, row, 1, 0, call.args[0].values[row]));
