// These are the entries for the date and time functions in the table of functions.
import { shown } from '../../base/text.js';
import { INTEGER, TEXT, TIMESTAMP, type Type } from '../expression.js';
import { kernelReader } from '../read-text.js';
import { mistake } from '../syntax.js';
import { type Term, typeOf, withCaret } from '../terms.js';
import { findDate, UNIT_MONTHS, UNITS, unitOf } from '../times.js';
import { entry, type FunctionEntry } from './entry.js';
import { hourOf, timeWriter } from './strftime.js';
import {
  dateDiff,
  dateTrunc,
  epochMs,
  interval,
  parserOf,
  part,
  strftime,
  strptime,
  toMicroseconds,
  toTimestamp,
} from './time-loops.js';

function checkedUnit({ expression, span }: Term): string {
  if (UNITS.includes(unitOf(expression.text))) return unitOf(expression.text);
  throw mistake(span, `there is no unit ${shown(expression.text ?? '')}`, `The units are ${UNITS.join(', ')}.`);
}

function parsedType([, { expression, span }]: Term[]): Type {
  withCaret(span, () => parserOf(expression.text));
  return { kind: 'timestamp', zoned: /%[-_:]?[zZs]/.test(expression.text?.replaceAll('%%', '') ?? '') };
}

const PARSING = { before: kernelReader, run: strptime, after: toMicroseconds };

function intervalType([, term]: Term[]): Type {
  const unit = checkedUnit(term);
  return { kind: 'interval', counts: UNIT_MONTHS.has(unit) ? 'months' : /day|week/.test(unit) ? 'days' : undefined };
}

export const TIME_FUNCTIONS: FunctionEntry[] = [
  entry('interval', '', { takes: ['double', 'literal'], gives: intervalType, run: interval }),
  entry(
    'date_trunc(unit, time)',
    "Gives the timestamp at which the time's `'year'`, `'month'`, `'week'`, `'day'` or other unit starts.",
    {
      takes: ['literal', 'time'],
      gives([unit, time]) {
        checkedUnit(unit);
        return { kind: 'timestamp', zoned: typeOf(time).zoned };
      },
      run: dateTrunc,
    },
  ),
  entry(
    'date_diff(unit, start, end)',
    'Counts the starts of that unit between two times. For weeks, it counts each seven days.',
    {
      takes: ['literal', 'time', 'time'],
      gives([unit]) {
        checkedUnit(unit);
        return INTEGER;
      },
      run: dateDiff,
    },
  ),
  entry('year(time)', 'Gives the year.', {
    takes: ['time'],
    gives: INTEGER,
    run: part((clock) => findDate(clock).year),
  }),
  entry('month(time)', 'Gives the month, from 1 to 12.', {
    takes: ['time'],
    gives: INTEGER,
    run: part((clock) => findDate(clock).month),
  }),
  entry('day(time)', 'Gives the day of the month.', {
    takes: ['time'],
    gives: INTEGER,
    run: part((clock) => findDate(clock).day),
  }),
  entry('hour(time)', 'Gives the hour, from 0 to 23.', { takes: ['clock'], gives: INTEGER, run: part(hourOf) }),
  entry(
    'strptime(text, format)',
    "Reads a timestamp in a format such as `'%d/%m/%Y %H:%M'`, with the letters of `--time-format`.",
    { takes: ['text', 'literal'], gives: parsedType, ...PARSING },
  ),
  entry('try_strptime(text, format)', 'Does the same as `strptime`, but gives null for a text that does not fit.', {
    takes: ['text', 'literal'],
    gives: parsedType,
    ...PARSING,
  }),
  entry('strftime(time, format)', "Writes a time in a format such as `'%Y-%m'`.", {
    takes: ['time', 'literal'],
    gives([, { expression, span }]) {
      withCaret(span, () => timeWriter(expression.text ?? ''));
      return TEXT;
    },
    run: strftime,
  }),
  entry(
    'epoch_ms(value)',
    'Turns milliseconds since 1970 into a timestamp with no zone, or a time into its milliseconds.',
    {
      takes: ['time or integer'],
      gives: ([value]) => (typeOf(value).kind === 'decimal' ? TIMESTAMP : INTEGER),
      run: epochMs,
    },
  ),
  entry('to_timestamp(seconds)', 'Turns seconds since 1970 into a timestamp with a zone.', {
    takes: ['double'],
    gives: { kind: 'timestamp', zoned: true },
    run: toTimestamp,
  }),
];
