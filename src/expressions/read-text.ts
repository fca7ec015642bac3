// Parses text into numbers, times and booleans. The usual spellings are read straight from their bytes, and any other
// is first made into a string.
import { type ByteText, fromByteText, shown } from '../base/text.js';
import type { Kernel } from '../kernel/kernel.js';
import { DATED, DATES_ONLY, FORMAT_MASK, NOT_ISO, TIME_KIND, ZONED } from '../kernel/scales.js';
import { kernelFormatOf } from '../values/kernel-formats.js';
import { localFormOf, numberRemedy } from '../values/local-forms.js';
import { isWordForNull } from '../values/misfits.js';
import { isNumber } from '../values/numbers.js';
import { trimmed } from '../values/text.js';
import { agreesWithIso, timeParser } from '../values/time-format.js';
import { powerOf, readDecimal, readShortDecimal } from './decimals.js';
import { type Expression, isDated, isNumeric } from './expression.js';
import { type Call, eachRow, type Loop, type Operation, remembering } from './operation.js';
import { PLAIN_CLOCK, PLAIN_DATE, readInterval, readUsualTime, setTime, timeReader, UTC_CLOCK } from './times.js';
import { Selection, type Vector } from './vectors.js';

/** A function that parses a text into a row's value, and returns the reason if it cannot. */
type TextReader = (text: ByteText, out: Vector, row: number) => string | undefined;

const readBoolean: TextReader = (text, out, row) => {
  out.values[row] = Number(/^(?:t|true|y|yes|1)$/i.test(text));
  return out.values[row] === 1 || /^(?:f|false|n|no|0)$/i.test(text)
    ? undefined
    : `${shown(text)} is not true or false`;
};

const readDouble: TextReader = (text, out, row) => {
  out.values[row] = Number(text.replace(/^([+-]?)inf(?:inity)?$/i, '$1Infinity'));
  return isNumber(text) || /^[+-]?(?:inf|infinity|nan)$/i.test(text) ? undefined : `${shown(text)} is not a number`;
};

/** Returns a parser that accepts every spelling of the values of an expression's type. */
export function textReader(expression: Expression): TextReader {
  const { kind } = expression.type;
  if (kind === 'boolean') return readBoolean;
  if (kind === 'double') return readDouble;
  if (kind === 'text') return (text, out, row) => void out.setText(row, text);
  if (kind === 'decimal') {
    return (text, out, row) => (readDecimal(text, out, row) ? undefined : `${shown(text)} is not a number`);
  }
  const read = remembering(kind === 'interval' ? readInterval : timeReader(expression));
  return (text, out, row) => {
    const time = read(text);
    return typeof time === 'string' ? time : void setTime(out, row, ...time);
  };
}

/** Returns a mask of the common ISO 8601 forms that this cast can accept with no further conversion or check. */
function usualForms({ type, cause, timeFormat, timeZone }: Expression): number {
  if (timeFormat !== undefined && !agreesWithIso(timeFormat)) return 0;
  if (type.kind === 'date') return PLAIN_DATE;
  if (type.zoned) return UTC_CLOCK | (cause === 'sampled' || timeZone !== undefined ? 0 : PLAIN_DATE | PLAIN_CLOCK);
  return PLAIN_DATE | PLAIN_CLOCK | (cause === 'sampled' ? 0 : UTC_CLOCK);
}

function remedyFor(text: ByteText, { type, cause }: Expression): string {
  const name = type.kind === 'decimal' ? 'decimal(18, 2)' : type.kind + (type.zoned ? 'tz' : '');
  const tryCast = cause === 'cast' ? 'try_cast in place of cast' : `try_cast(x as ${name})`;
  // For a number in a local format, such as `1.234,50`, try_cast is not suggested, because it would turn the whole
  // column into nulls.
  if (isNumeric(type) && localFormOf(text) === 'number') return `With x for the column, ${numberRemedy(text)}.`;
  const other = isWordForNull(text)
    ? `give --null ${text} if it stands for no value`
    : ['date', 'timestamp'].includes(type.kind)
      ? 'give its layout to strptime or --time-format'
      : 'check the column';
  return `Mend the value, ${other}, or write ${tryCast}, which gives null for such a cell.`;
}

/** Returns the slow path, which parses one row whose text has an unusual spelling. Blank text becomes null. */
function rareReader({ out, args: [text], expression, fail }: Call): (row: number) => void {
  const read = textReader(expression);
  return (row) => {
    const cell = trimmed(text.text(row));
    const reason = cell === '' ? out.setNull(row) : read(cell, out, row);
    if (reason) fail(row, reason, expression.cause === 'try_cast' ? '' : remedyFor(cell, expression));
  };
}

/** Turns a row that was read as a short decimal into a double, which unlike a decimal can be a negative zero. */
function toDouble(out: Vector, text: Vector, row: number): void {
  const isNegativeZero =
    out.values[row] === 0 && text.ends[row] > text.starts[row] && text.view.getUint8(text.starts[row]) === 0x2d;
  out.values[row] = isNegativeZero ? -0 : out.values[row] / powerOf(out.scales[row]);
}

function readNumbers({ out, args: [text] }: Call, readRare: (row: number) => void): Loop {
  const isDouble = out.kind === 'double';
  return ({ rows, count }) => {
    const { view, starts, ends } = text;
    for (let at = 0; at < count; at++) {
      const row = rows[at];
      if (!readShortDecimal(view, starts[row], ends[row], out, row)) readRare(row);
      else if (isDouble) toDouble(out, text, row);
    }
  };
}

function readTimes({ out, args: [text], expression }: Call, readRare: (row: number) => void): Loop {
  const forms = usualForms(expression);
  return ({ rows, count }) => {
    const { view, starts, ends } = text;
    for (let at = 0; at < count; at++) {
      const row = rows[at];
      if ((readUsualTime(view, starts[row], ends[row], out, row) & forms) === 0) readRare(row);
    }
  };
}

/**
 * Returns the packed settings (see kernel/scales.ts) with which the kernel can parse the column under a cast or
 * `strptime`. Returns undefined if the kernel cannot parse it.
 */
export function kernelScaleOf({ op, type, args, timeFormat }: Expression, kernel: Kernel): number | undefined {
  const isParse = op.endsWith('strptime');
  if ((op !== 'cast' && !isParse) || args[0].op !== 'column') return undefined;
  const format = isParse ? fromByteText(args[1].text ?? '') : timeFormat;
  const { nullMarker = '' } = args[0];
  // The kernel parses cells without first checking for nulls, so it cannot be used if the text that marks a null would
  // parse as a number or a time.
  if (/^-?\d/.test(nullMarker) || (format !== undefined && timeParser(format)(nullMarker))) return undefined;
  if (isNumeric(type)) return 0;
  const formatBits = kernelFormatOf(format, true, kernel) | (isParse ? NOT_ISO : 0);
  if (!isDated(type) || (formatBits & (NOT_ISO | FORMAT_MASK)) === NOT_ISO) return undefined;
  return TIME_KIND | DATED | formatBits | (type.kind === 'date' ? DATES_ONLY : 0) | (type.zoned ? ZONED : 0);
}

/**
 * Returns a fast path in which the kernel parses a column's cells in place. That function returns the rows left over.
 */
export function kernelReader({ out, expression, batch }: Call): ((selection: Selection) => Selection) | undefined {
  const { lists } = batch;
  const scale = lists && kernelScaleOf(expression, lists.kernel);
  if (!lists || scale === undefined) return undefined;
  const pair = batch.starts[expression.args[0].input ?? 0].byteOffset;
  const handedBack = new Selection(batch.capacity);
  return (selection) => {
    const { rows, count } = selection;
    if (batch.view !== lists.heap || count === 0) return selection;
    lists.select(selection);
    lists.wasm.readValueCells(pair, count, scale);
    lists.copyValuesTo(out, selection);
    for (let at = 0; out.kind === 'double' && at < count; at++) out.values[rows[at]] /= powerOf(out.scales[rows[at]]);
    return lists.takeHandedBack(handedBack, selection);
  };
}

export const readText: Operation = (call) => {
  const { type } = call.expression;
  const readRare = rareReader(call);
  if (isNumeric(type)) return readNumbers(call, readRare);
  return isDated(type) ? readTimes(call, readRare) : eachRow(readRare);
};
