// Spells the values of vectors as mrjoin's typed formats spell theirs, so that any writer can read them back.
import { ByteBuffer } from '../base/byte-buffer.js';
import { QUOTE, SPACE, textAt } from '../base/bytes.js';
import { JoinError } from '../base/errors.js';
import type { ByteText } from '../base/text.js';
import { type Spelling, spellCell, unspellableFault } from '../formats/spelling.js';
import { POWERS } from './decimals.js';
import type { Kind, Type } from './expression.js';
import { BILLION, findDate, secondsOfDay } from './times.js';
import type { Vector } from './vectors.js';

/** A function that appends the text of one row's value to a buffer. The value must not be null. */
export type ValueWriter = (out: ByteBuffer, vector: Vector, row: number) => void;

/** Appends a safe integer that is not negative, with zeros before it if it has fewer than `least` digits. */
export function appendDigits(out: ByteBuffer, value: number, least: number): void {
  if (value >= BILLION) {
    const high = Math.floor(value / BILLION);
    appendDigits(out, high, least - 9);
    appendDigits(out, value - high * BILLION, 9);
    return;
  }
  let length = Math.max(least, 1);
  while (length < 9 && value >= POWERS[length]) length++;
  out.reserve(length);
  const { bytes } = out;
  for (let at = out.length + length - 1, rest = value | 0; at >= out.length; at--) {
    const higher = (rest / 10) | 0;
    bytes[at] = 0x30 + rest - 10 * higher;
    rest = higher;
  }
  out.length += length;
}

export function spellDecimal(digits: bigint, scale: number): ByteText {
  const text = String(digits < 0n ? -digits : digits).padStart(scale + 1, '0');
  return (digits < 0n ? '-' : '') + (scale === 0 ? text : `${text.slice(0, -scale)}.${text.slice(-scale)}`);
}

export const spellDouble = (value: number): ByteText => (Object.is(value, -0) ? '-0' : String(value));

const writeDecimal: ValueWriter = (out, vector, row) => {
  const [value, scale] = [vector.values[row], vector.scales[row]];
  if (Number.isNaN(value) || scale >= POWERS.length) return out.appendText(spellDecimal(vector.bigAt(row), scale));
  if (value < 0) out.appendByte(0x2d);
  const whole = Math.floor(Math.abs(value) / POWERS[scale]);
  appendDigits(out, whole, 1);
  if (scale === 0) return;
  out.appendByte(0x2e);
  appendDigits(out, Math.abs(value) - whole * POWERS[scale], scale);
};

function appendAfter(out: ByteBuffer, sign: number, twoDigits: number): void {
  out.appendByte(sign);
  appendDigits(out, twoDigits, 2);
}

export function appendDate(out: ByteBuffer, seconds: number): void {
  const { year, month, day } = findDate(seconds);
  const isUsual = year >= 0 && year <= 9999;
  if (!isUsual) out.appendByte(year < 0 ? 0x2d : 0x2b);
  appendDigits(out, Math.abs(year), isUsual ? 4 : 6);
  appendAfter(out, 0x2d, month);
  appendAfter(out, 0x2d, day);
}

function appendFraction(out: ByteBuffer, nanos: number): void {
  if (nanos === 0) return;
  out.appendByte(0x2e);
  appendDigits(out, nanos, 9);
  while (out.bytes[out.length - 1] === 0x30) out.length--;
}

/** Appends a number of seconds as `HH:MM:SS` with any fraction. The hours may exceed 23. */
export function appendClock(out: ByteBuffer, seconds: number, nanos: number): void {
  appendDigits(out, Math.floor(seconds / 3600), 2);
  appendAfter(out, 0x3a, Math.floor(seconds / 60) % 60);
  appendAfter(out, 0x3a, seconds % 60);
  appendFraction(out, nanos);
}

/** Returns the seconds and the nanoseconds of an interval without its sign. */
export function lengthOf({ values, nanos }: Vector, row: number): [seconds: number, nanos: number] {
  if (values[row] >= 0) return [values[row], nanos[row]];
  return nanos[row] === 0 ? [-values[row], 0] : [-values[row] - 1, BILLION - nanos[row]];
}

const WRITERS: Record<Kind, ValueWriter> = {
  null: () => {},
  boolean: (out, { values }, row) => out.appendText(values[row] === 1 ? 'true' : 'false'),
  text: (out, { view, starts, ends }, row) => out.append(view, starts[row], ends[row]),
  decimal: writeDecimal,
  double: (out, { values }, row) => out.appendText(spellDouble(values[row])),
  date: (out, { values }, row) => appendDate(out, values[row]),
  time: (out, { values, nanos }, row) => appendClock(out, secondsOfDay(values[row]), nanos[row]),
  timestamp(out, vector, row) {
    appendDate(out, vector.values[row]);
    out.appendByte(0x54);
    WRITERS.time(out, vector, row);
  },
  interval(out, vector, row) {
    const [seconds, nanos] = lengthOf(vector, row);
    out.appendText(vector.values[row] < 0 ? '-PT' : 'PT');
    appendDigits(out, seconds, 1);
    appendFraction(out, nanos);
    out.appendByte(0x53);
  },
};

/** Returns a writer of a value's plain text, with no quotes and no escapes. */
export function plainWriter({ kind, zoned }: Type): ValueWriter {
  const write = WRITERS[kind];
  if (!zoned) return write;
  return (out, vector, row) => {
    write(out, vector, row);
    out.appendByte(0x5a);
  };
}

const scratch = new ByteBuffer();

export function spellValue(type: Type, vector: Vector, row: number): ByteText {
  plainWriter(type)(scratch, vector, row);
  return scratch.take().toString('latin1');
}

/** Returns the offset of the first control byte, quote or delimiter, or `end`. Text without any needs no quoting. */
function findSign(view: DataView, start: number, end: number, delimiter: number): number {
  let at = start;
  for (; at < end; at++) {
    const byte = view.getUint8(at);
    if (byte < SPACE || byte === QUOTE || byte === delimiter) break;
  }
  return at;
}

function putInQuotes(out: ByteBuffer, start: number): void {
  out.reserve(2);
  const { bytes } = out;
  for (let at = out.length; at > start; at--) bytes[at] = bytes[at - 1];
  bytes[start] = QUOTE;
  bytes[out.length + 1] = QUOTE;
  out.length += 2;
}

function appendSpelled(out: ByteBuffer, text: ByteText, spelling: Spelling): void {
  const cell = spellCell(text, spelling);
  if (cell === undefined) throw JoinError.from({ code: 'BAD_ROW', ...unspellableFault(spelling) });
  out.appendText(cell);
}

/** Adds any quotes and escapes that are needed to the plain text from `start` to the end of the buffer. */
export function spellFrom(out: ByteBuffer, start: number, spelling: Spelling): void {
  const sign = findSign(out.view, start, out.length, spelling.delimiter.charCodeAt(0));
  if (sign === out.length) return;
  const hasOnlyDelimiters = findSign(out.view, sign, out.length, QUOTE) === out.length;
  if (hasOnlyDelimiters && spelling.style === 'csv') return void putInQuotes(out, start);
  const text = textAt(out.view, start, out.length);
  out.length = start;
  appendSpelled(out, text, spelling);
}

/** Tells whether the text of a number, a time or a boolean could contain this delimiter. */
export const mayNeedSpelling = (delimiter: number): boolean => /[\w.:+-]/.test(String.fromCharCode(delimiter));

/** Returns a function that writes a value as a cell, with the quotes and escapes that the output's format needs. */
export function valueWriter(type: Type, spelling: Spelling): ValueWriter {
  const write = plainWriter(type);
  const delimiter = spelling.delimiter.charCodeAt(0);
  if (type.kind !== 'text' && !mayNeedSpelling(delimiter)) return write;
  return (out, vector, row) => {
    const start = out.length;
    write(out, vector, row);
    spellFrom(out, start, spelling);
  };
}
