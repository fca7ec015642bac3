// Implements the functions that find a part of a text. The result points into its argument's bytes, so nothing is
// copied.
import { SPACE, sameBytes, textAt } from '../../base/bytes.js';
import { fromByteText } from '../../base/text.js';
import { lazyPattern } from '../../values/text.js';
import { integerAt } from '../decimals.js';
import { type Call, eachRow, type Loop, type Operation } from '../operation.js';
import type { Vector } from '../vectors.js';
import { afterCharacter, beforeCharacter, findText, lengthAt, skipCharacters } from './characters.js';

/**
 * Makes the loop of a substring function. Each row of `out` starts as the whole first argument, and `cut` narrows it.
 */
export const cutting =
  ({ out, args: [text] }: Call, cut: (row: number, view: DataView, start: number, end: number) => void): Loop =>
  ({ rows, count }) => {
    const { view, starts, ends } = text;
    out.view = view;
    for (let at = 0; at < count; at++) {
      const row = rows[at];
      out.starts[row] = starts[row];
      out.ends[row] = ends[row];
      cut(row, view, starts[row], ends[row]);
    }
  };

/** Narrows a row's text to its characters from `first` up to, but not including, `last`. Both count from 0. */
function keepCharacters(out: Vector, row: number, first: number, last: number): void {
  if (first > 0) out.starts[row] = skipCharacters(out.view, out.starts[row], out.ends[row], first);
  out.ends[row] = skipCharacters(out.view, out.starts[row], out.ends[row], last - Math.max(first, 0));
}

export const substr: Operation = (call) => {
  const [text, starts, lengths] = call.args;
  return cutting(call, (row) => {
    const start = integerAt(starts, row);
    const first = start < 0 ? lengthAt(text, row) + start : start - 1;
    const last = first + (lengths ? integerAt(lengths, row) : Number.POSITIVE_INFINITY);
    keepCharacters(call.out, row, Math.min(first, last), Math.max(first, last));
  });
};

export const side =
  (isLeft: boolean): Operation =>
  (call) =>
    cutting(call, (row) => {
      const count = integerAt(call.args[1], row);
      if (isLeft) keepCharacters(call.out, row, 0, count < 0 ? lengthAt(call.args[0], row) + count : count);
      else keepCharacters(call.out, row, count < 0 ? -count : lengthAt(call.args[0], row) - count, Infinity);
    });

export const splitPart: Operation = (call) => {
  const { out, args } = call;
  const [text, separator, numbers] = args;
  return cutting(call, (row, view, start, end) => {
    const from = separator.starts[row];
    const length = separator.ends[row] - from;
    let number = integerAt(numbers, row);
    if (length === 0) {
      if (number < 0) number += lengthAt(text, row) + 1;
      return keepCharacters(out, row, number - 1, number);
    }
    // A negative part number counts from the end, so the separators are counted first to make it positive.
    for (let at = start - length, more = number < 0; more; more = at >= 0) {
      at = findText(view, at + length, end, separator.view, from, length);
      number += at < 0 ? 2 : 1;
    }
    let next = number < 1 ? -1 : findText(view, start, end, separator.view, from, length);
    for (; number > 1 && next >= 0; number--) {
      out.starts[row] = next + length;
      next = findText(view, next + length, end, separator.view, from, length);
    }
    out.ends[row] = number !== 1 ? out.starts[row] : next < 0 ? end : next;
  });
};

const space = lazyPattern('^\\p{Zs}$', 'u');

export const trim: Operation = (call) => {
  const { out, args } = call;
  const signs: Vector | undefined = args[1];
  const isTrimmed = (row: number, view: DataView, start: number, end: number): boolean => {
    if (signs) return findText(signs.view, signs.starts[row], signs.ends[row], view, start, end - start) >= 0;
    return end - start === 1 ? view.getUint8(start) === SPACE : space().test(fromByteText(textAt(view, start, end)));
  };
  return cutting(call, (row, view, start, end) => {
    // Most texts start and end with a printable ASCII character, and so need no trimming.
    if (!signs && end > start && view.getInt8(start) > SPACE && view.getInt8(end - 1) > SPACE) return;
    let [first, last] = [start, end];
    while (first < end && isTrimmed(row, view, first, afterCharacter(view, first, end))) {
      first = afterCharacter(view, first, end);
    }
    while (last > first && isTrimmed(row, view, beforeCharacter(view, first, last), last)) {
      last = beforeCharacter(view, first, last);
    }
    out.starts[row] = first;
    out.ends[row] = last;
  });
};

export const contains: Operation = ({ out, args: [text, part] }) =>
  eachRow((row) => {
    const length = part.ends[row] - part.starts[row];
    out.values[row] = Number(
      findText(text.view, text.starts[row], text.ends[row], part.view, part.starts[row], length) >= 0,
    );
  });

export const startsWith: Operation = ({ out, args: [text, part] }) =>
  eachRow((row) => {
    const length = part.ends[row] - part.starts[row];
    const fits = length <= text.ends[row] - text.starts[row];
    out.values[row] = Number(fits && sameBytes(text.view, text.starts[row], part.view, part.starts[row], length));
  });
