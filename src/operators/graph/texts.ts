// Reads and writes names as length-prefixed texts (see kernel/edges.ts), so that one address is enough to identify a
// name.
import type { ByteBuffer } from '../../base/byte-buffer.js';
import { compareBytes, textAt } from '../../base/bytes.js';
import type { ByteText } from '../../base/text.js';
import { LONG_TEXT, LONG_TEXT_HEADER } from '../../kernel/edges.js';

export const textStart = (view: DataView, text: number): number =>
  text + (view.getUint8(text) === LONG_TEXT ? LONG_TEXT_HEADER : 1);

export function textEnd(view: DataView, text: number): number {
  const length = view.getUint8(text);
  return length === LONG_TEXT ? text + LONG_TEXT_HEADER + view.getInt32(text + 1, true) : text + 1 + length;
}

export const readText = (view: DataView, text: number): ByteText =>
  textAt(view, textStart(view, text), textEnd(view, text));

export function appendText(out: ByteBuffer, from: DataView, start: number, end: number): void {
  out.reserve(LONG_TEXT_HEADER);
  out.view.setUint8(out.length, Math.min(end - start, LONG_TEXT));
  out.view.setInt32(out.length + 1, end - start, true);
  out.length = textStart(out.view, out.length);
  out.append(from, start, end);
}

/** Truncates a length-prefixed text in place. Its prefix keeps its size, so that its bytes need not move. */
export function shortenText(view: DataView, text: number, end: number): void {
  const length = end - textStart(view, text);
  if (view.getUint8(text) === LONG_TEXT) view.setInt32(text + 1, length, true);
  else view.setUint8(text, length);
}

const compareTexts = (view: DataView, a: number, b: number): number =>
  compareBytes(view, textStart(view, a), textEnd(view, a), view, textStart(view, b), textEnd(view, b));

/** Returns whichever of two ways of writing a name is first in byte order. `RouteJoiner` makes the same choice. */
export const firstText = (view: DataView, a: number, b: number): number =>
  a === b || compareTexts(view, a, b) <= 0 ? a : b;
