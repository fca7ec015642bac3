// Spells row numbers as text of a fixed width, so that sorting rows by their bytes restores their original order.
import { ByteBuffer } from '../../base/byte-buffer.js';
import type { ByteText } from '../../base/text.js';

export const NUMBER_DIGITS = 9;

/**
 * Spells 24 bits as four digits of six bits each, which count up from the character `0`, and packs them into one 32-bit
 * integer.
 */
const fourDigits = (bits: number): number =>
  0x30303030 + (((bits << 6) & 0x3f000000) | ((bits << 4) & 0x3f0000) | ((bits << 2) & 0x3f00) | (bits & 0x3f));

/**
 * Spells a row's number so that it sorts by its bytes: as nine digits of six bits, which are quicker than decimal ones.
 */
export function appendSortableNumber(out: ByteBuffer, number: number): void {
  const high = Math.floor(number / 2 ** 24);
  out.reserve(NUMBER_DIGITS);
  out.view.setUint8(out.length, 0x30 + ((high >>> 24) & 63));
  out.view.setInt32(out.length + 1, fourDigits(high));
  out.view.setInt32(out.length + 5, fourDigits(number - high * 2 ** 24));
  out.length += NUMBER_DIGITS;
}

let spelled: ByteBuffer | undefined;

export function sortableNumber(number: number): ByteText {
  spelled ??= new ByteBuffer();
  appendSortableNumber(spelled, number);
  return spelled.take().toString('latin1');
}

export function readSortableNumber(view: DataView, start: number): number {
  let number = 0;
  for (let at = start; at < start + NUMBER_DIGITS; at++) number = 64 * number + (view.getUint8(at) - 0x30);
  return number;
}
