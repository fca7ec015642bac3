// Implements the functions that make new text, such as `replace` and `lpad`. Each writes into its own vector's buffer.
import { isAscii } from 'node:buffer';
import { figure } from '../../base/text.js';
import { lazyPattern } from '../../values/text.js';
import { doubleAt } from '../decimals.js';
import { type Call, eachRow, type Operation } from '../operation.js';
import type { Vector } from '../vectors.js';
import { CharacterTable } from './character-table.js';
import {
  bufferAt,
  caseOfLetter,
  changeUnicode,
  findText,
  LONG_TEXT_BYTES,
  lengthAt,
  skipCharacters,
  withCase,
} from './characters.js';

/**
 * A limit on text functions that lengthen their input, such as `lpad`. One result may be twice as long as its argument
 * plus this many bytes, and the results for one batch may take about 64 times this many bytes.
 */
const MOST_GROWTH = 1 << 20;

/**
 * Returns whether a function may grow a row's text to `length` bytes, and fails the row if that is beyond the limits.
 */
export function hasRoom({ out, fail, args }: Call, row: number, length: number): boolean {
  const own = args[0].ends[row] - args[0].starts[row];
  if (length <= own || (length <= 2 * own + MOST_GROWTH && out.bytes.length <= 64 * MOST_GROWTH)) return true;
  fail(row, `the result is too long, at ${figure(length)} bytes`, 'Check the length to pad to, or the replacement.');
  return false;
}

const [lowerTable, upperTable] = [false, true].map(
  (isUpper) => new CharacterTable((letter) => caseOfLetter(letter, isUpper)),
);

/** Changes the case of ASCII letters four bytes at a time, and then that of any other characters one by one. */
export function changeCase(out: Vector, text: Vector, row: number, isUpper: boolean): void {
  const { bytes } = out;
  const { length } = bytes;
  const isLong = text.ends[row] - text.starts[row] >= LONG_TEXT_BYTES;
  const long = isLong ? bufferAt(text.view, text.starts[row], text.ends[row]) : undefined;
  if (long && isAscii(long)) {
    const letters = long.toString('latin1');
    bytes.appendText(isUpper ? letters.toUpperCase() : letters.toLowerCase());
    out.closeText(row, length);
    return;
  }
  bytes.reserve(text.ends[row] - text.starts[row] + 4);
  bytes.append(text.view, text.starts[row], text.ends[row]);
  const { view } = bytes;
  view.setInt32(bytes.length, 0);
  // Adding `toFirst` to a byte sets its high bit from the letter A (or a) up, and adding `toLast` sets it beyond Z (or
  // z).
  const toFirst = isUpper ? 0x1f1f1f1f : 0x3f3f3f3f;
  const toLast = isUpper ? 0x05050505 : 0x25252525;
  let seen = 0;
  for (let at = length; at < bytes.length; at += 4) {
    const word = view.getInt32(at, true);
    const low = word & 0x7f7f7f7f;
    seen |= word;
    view.setInt32(at, word ^ (((low + toFirst) & ~(low + toLast) & ~word & 0x80808080) >>> 2), true);
  }
  if ((seen & 0x80808080) !== 0 && !(isUpper ? upperTable : lowerTable).rewrite(bytes, length)) {
    bytes.length = length;
    bytes.appendText(withCase(text.text(row), isUpper));
  }
  out.closeText(row, length);
}

export const replace: Operation = (call) => {
  const { out, args } = call;
  const [text, old, fresh] = args;
  return eachRow((row) => {
    const { bytes } = out;
    const { length } = bytes;
    const [end, oldLength] = [text.ends[row], old.ends[row] - old.starts[row]];
    let start = text.starts[row];
    while (oldLength > 0 && hasRoom(call, row, bytes.length - length)) {
      const found = findText(text.view, start, end, old.view, old.starts[row], oldLength);
      if (found < 0) break;
      bytes.append(text.view, start, found);
      bytes.append(fresh.view, fresh.starts[row], fresh.ends[row]);
      start = found + oldLength;
    }
    bytes.append(text.view, start, end);
    out.closeText(row, length);
  });
};

export const lpad: Operation = (call) => {
  const { out, args } = call;
  const [text, widths, pad] = args;
  const appendUpTo = ({ view, starts, ends }: Vector, row: number, count: number): void =>
    out.bytes.append(view, starts[row], skipCharacters(view, starts[row], ends[row], count));
  return eachRow((row) => {
    const { length } = out.bytes;
    const width = doubleAt(widths, row);
    const padLength = lengthAt(pad, row);
    let missing = width - lengthAt(text, row);
    if (missing > 0 && padLength === 0)
      return call.fail(row, 'there is nothing to pad with', "Give a pad such as '0'.");
    for (; missing > 0 && hasRoom(call, row, width); missing -= padLength) appendUpTo(pad, row, missing);
    appendUpTo(text, row, width);
    out.closeText(row, length);
  });
};

export const concat: Operation = ({ out, args }) =>
  eachRow((row) => {
    const { length } = out.bytes;
    for (const { nulls, view, starts, ends } of args)
      if (nulls[row] === 0) out.bytes.append(view, starts[row], ends[row]);
    out.closeText(row, length);
  });

const marks = lazyPattern('\\p{M}', 'gu');

const withoutAccents = (letters: string): string => letters.normalize('NFD').replace(marks(), '').normalize('NFC');

/** The table for `strip_accents`. It refuses Korean's separate letters, which are composed with their neighbours. */
const accentTable = new CharacterTable((letter) =>
  /[\u1100-\u11ff]/.test(letter) ? undefined : withoutAccents(letter),
);

export const stripAccents: Operation = ({ out, args: [text] }) =>
  eachRow((row) => {
    const { bytes } = out;
    const { length } = bytes;
    bytes.append(text.view, text.starts[row], text.ends[row]);
    if (!accentTable.rewrite(bytes, length)) {
      bytes.length = length;
      bytes.appendText(changeUnicode(text.text(row), withoutAccents));
    }
    out.closeText(row, length);
  });
