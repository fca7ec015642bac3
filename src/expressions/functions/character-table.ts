// This module speeds up functions such as `upper` on text beyond ASCII. Each character is converted through a string
// only once, and a table then gives its new bytes.

import type { ByteBuffer } from '../../base/byte-buffer.js';
import { afterCharacter } from './characters.js';

const NOT_MET = 0;
const REFUSED = -1;

function endOfAscii(view: DataView, start: number, end: number): number {
  let at = start;
  while (at + 4 <= end && (view.getInt32(at, true) & 0x80808080) === 0) at += 4;
  while (at < end && view.getUint8(at) < 0x80) at++;
  return at;
}

/**
 * Maps UTF-8 text character by character, without making strings. Each character's result is cached when it is first
 * met.
 */
export class CharacterTable {
  /**
   * The cached result for each character of two or three bytes. An entry has the new bytes from its lowest byte up, and
   * their count plus one in its top byte.
   */
  private entries?: Int32Array;

  /**
   * Takes the function that maps one character. It returns undefined if the result depends on the character's
   * neighbours.
   */
  constructor(private readonly change: (character: string) => string | undefined) {}

  /**
   * Maps the characters beyond ASCII in place, from `start` to the buffer's end. Returns false, and leaves those bytes
   * garbled, if they are not UTF-8, or if a character depends on its neighbours, has four bytes or would grow.
   */
  rewrite(bytes: ByteBuffer, start: number): boolean {
    const { view, length: end } = bytes;
    let to = start;
    for (let at = start; at < end; ) {
      const plain = endOfAscii(view, at, end);
      if (to < at) for (; at < plain; at++) view.setUint8(to++, view.getUint8(at));
      else to = at = plain;
      if (at === end) break;
      const size = afterCharacter(view, at, end) - at;
      const entry = this.entryOf(view, at, size);
      if (entry === REFUSED) return false;
      for (let byte = 0; byte < (entry >> 24) - 1; byte++) view.setUint8(to++, entry >> (8 * byte));
      at += size;
    }
    bytes.length = to;
    return true;
  }

  private entryOf(view: DataView, at: number, size: number): number {
    if (size === 1 || size === 4) return REFUSED;
    let code = view.getUint8(at) & (0x7f >> size);
    for (let next = at + 1; next < at + size; next++) code = (code << 6) | (view.getUint8(next) & 0x3f);
    // Three bytes are not UTF-8 if fewer would do, or if they spell half of a surrogate pair.
    if (size === 3 && (code < 0x800 || code >> 11 === 0x1b)) return REFUSED;
    this.entries ??= new Int32Array(1 << 16);
    if (this.entries[code] === NOT_MET) {
      const changed = this.change(String.fromCharCode(code));
      const spelled = Buffer.from(changed ?? '');
      const entry = spelled.reduce((word, byte, place) => word | (byte << (8 * place)), (spelled.length + 1) << 24);
      this.entries[code] = changed === undefined || spelled.length > size ? REFUSED : entry;
    }
    return this.entries[code];
  }
}
