// Spells the numbers of rows, for a sort that is to restore their order.
import type { ByteText } from '../../base/text.js';

const digitOf = (bits: number, shift: number): number => 0x30 + ((bits >>> shift) & 63);

/** Spells a row's number so that it sorts by its bytes: as nine digits of six bits, which are quicker than decimal ones. */
export function sortableNumber(number: number): ByteText {
  const high = Math.floor(number / 2 ** 24);
  const low = number - high * 2 ** 24;
  return (
    String.fromCharCode(digitOf(high, 24), digitOf(high, 18), digitOf(high, 12), digitOf(high, 6), digitOf(high, 0)) +
    String.fromCharCode(digitOf(low, 18), digitOf(low, 12), digitOf(low, 6), digitOf(low, 0))
  );
}

export const NUMBER_DIGITS = 9;

export function readSortableNumber(view: DataView, start: number): number {
  let number = 0;
  for (let at = start; at < start + NUMBER_DIGITS; at++) number = 64 * number + (view.getUint8(at) - 0x30);
  return number;
}
