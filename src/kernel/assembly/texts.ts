// Reads, writes and compares texts that are stored after their length. operators/graph/texts.ts does the same in
// TypeScript.
import { LONG_TEXT, LONG_TEXT_HEADER } from '../edges';
import { byteAt, copy } from './bytes';

export function textStart(text: i32): i32 {
  return text + (byteAt(text) === LONG_TEXT ? LONG_TEXT_HEADER : 1);
}

export function textEnd(text: i32): i32 {
  const length = byteAt(text);
  return length === LONG_TEXT ? text + LONG_TEXT_HEADER + load<i32>(text, 1) : text + 1 + length;
}

export function putText(to: i32, start: i32, end: i32): i32 {
  const length = end - start;
  store<u8>(to, min(length, LONG_TEXT));
  store<i32>(to, length, 1);
  return inline.always(copy(to + (length < LONG_TEXT ? 1 : LONG_TEXT_HEADER), start, length));
}

export function firstText(a: i32, b: i32): i32 {
  const aEnd = textEnd(a);
  const bEnd = textEnd(b);
  let inB = textStart(b);
  for (let inA = textStart(a); inA < aEnd; inA++, inB++) {
    if (inB === bEnd) return b;
    if (byteAt(inA) !== byteAt(inB)) return byteAt(inA) < byteAt(inB) ? a : b;
  }
  return a;
}
