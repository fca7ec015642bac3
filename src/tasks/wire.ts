// The format of the lines between mrjoin-map and mrjoin-reduce: `key TAB tag TAB row`. A key is encoded as decimal
// digits, so that no key is a prefix of another and the encoded keys sort in the order of the keys' bytes.
// docs/wire-format.md has the reasons.

import { ByteBuffer } from '../base/byte-buffer.js';
import { hashBytes, TAB } from '../base/bytes.js';
import { SHARE_SEED } from '../base/seeds.js';
import { CONTROL, END, HIGH, LAST_PRINTABLE, NULL, PART_SEPARATOR, PRINTABLE_SHIFT } from '../kernel/wire.js';
import { ROUTE_TAGS } from '../operators/graph/route-rows.js';
import { NO_SHARE, type SortedKey } from '../operators/sorted/key-reducer.js';

/** Rows with a null key are spread over this many encoded keys, so that they do not all go to one reducer. */
const NULL_KEYS = 100;

const twoDigits = (value: number): number => 0x3030 + Math.floor(value / 10) + ((value % 10) << 8);

/** The two or four decimal digits that encode each byte of a key, packed into a little-endian 32-bit integer. */
export const BYTE_CODES = Int32Array.from({ length: 256 }, (_, byte) => {
  if (byte === TAB) return twoDigits(PART_SEPARATOR);
  if (byte < 0x20) return twoDigits(CONTROL) | (twoDigits(byte) << 16);
  if (byte <= LAST_PRINTABLE) return twoDigits(byte - PRINTABLE_SHIFT);
  const high = byte - LAST_PRINTABLE - 1;
  return twoDigits(HIGH + Math.floor(high / 100)) | (twoDigits(high % 100) << 16);
});

/** Appends a key, encoded as digits, and the tab after it. */
export function appendWireKey(out: ByteBuffer, from: DataView, start: number, end: number): void {
  out.reserve(4 * (end - start) + 8);
  const { view } = out;
  let at = out.length;
  for (let i = start; i < end; i++) {
    const code = BYTE_CODES[from.getUint8(i)];
    view.setInt32(at, code, true);
    at += code > 0xffff ? 4 : 2;
  }
  view.setInt32(at, 0x3030 | (TAB << 16), true);
  out.length = at + 3;
}

/**
 * Appends a null key, which sorts last. Its digits come from the row, so they are the same if the task is run again.
 */
export function appendNullKey(out: ByteBuffer, view: DataView, rowStart: number, rowEnd: number): void {
  const number = (hashBytes(view, rowStart, rowEnd, SHARE_SEED) >>> 2) % NULL_KEYS;
  out.appendText(`${NULL}${String(number).padStart(2, '0')}00\t`);
}

export class WireKey implements SortedKey {
  /** The key's bytes, once they have been decoded. */
  readonly bytes = new ByteBuffer();
  isNull = false;
  readonly share = NO_SHARE;

  /** Decodes a key from its digits. Returns false if they are not a valid key. */
  decode(view: DataView, start: number, end: number): boolean {
    const { bytes } = this;
    bytes.length = 0;
    bytes.reserve(end - start);
    this.isNull = false;
    for (let at = start; at + 2 <= end; at += 2) {
      const code = readTwoDigits(view, at);
      if (code === END) return at + 2 === end;
      if (code > CONTROL && code < HIGH) {
        bytes.bytes[bytes.length++] = code + PRINTABLE_SHIFT;
      } else if (code === PART_SEPARATOR) {
        bytes.bytes[bytes.length++] = TAB;
      } else {
        at += 2;
        if (at + 4 > end || !this.decodeLong(code, readTwoDigits(view, at), at + 4 === end)) return false;
      }
    }
    return false;
  }

  private decodeLong(code: number, value: number, isLast: boolean): boolean {
    if (value < 0) return false;
    this.isNull = code === NULL;
    if (this.isNull) return isLast && this.bytes.length === 0;
    const byte = code === CONTROL ? value : (code - HIGH) * 100 + value + LAST_PRINTABLE + 1;
    this.bytes.appendByte(byte);
    return BYTE_CODES[byte] === (twoDigits(code) | (twoDigits(value) << 16));
  }
}

function readTwoDigits(view: DataView, at: number): number {
  const tens = view.getUint8(at) - 0x30;
  const units = view.getUint8(at + 1) - 0x30;
  return tens >>> 0 > 9 || units >>> 0 > 9 ? -1 : 10 * tens + units;
}

/**
 * The tag of the last line that a failing mapper writes, so that the reducer after it fails too, with or without
 * `pipefail`.
 */
export const FAILURE_TAG = 'FAILED';
export const FAILURE_LINE = `00\t${FAILURE_TAG}\tmrjoin-map\n`;

/**
 * The tag of the line that a mapper writes for a table with no rows, to tell the reducer that table's key columns. The
 * line is left out if the key is column 1.
 */
export const EMPTY_TAG = 'EMPTY';
export const emptyLine = (tag: string): string => (tag.length > 1 ? `00\t${EMPTY_TAG}\t${tag}\n` : '');

/**
 * The letters for the left and the right table. A line's tag is its table's letter, followed by the numbers of its key
 * columns unless the key is column 1.
 */
const TABLE_LETTERS = 'LR';

/**
 * The column number that stands for a part of a key that is computed by an expression. The tags in a mapper's output
 * count columns from 1, so they show it as 0.
 */
export const COMPUTED_PART = -1;

export function tableTag(table: number, key: number[]): string {
  const columns = key.map((column) => column + 1).join('.');
  return TABLE_LETTERS[table] + (columns === '1' ? '' : columns);
}

export interface Tag {
  side: number;
  /** The table's key columns. The tags of a self-join have none. */
  key?: number[];
}

export function parseTag(text: string): Tag | undefined {
  if (ROUTE_TAGS.includes(text)) return { side: ROUTE_TAGS.indexOf(text) };
  const [, letter, columns = '1'] = /^([A-Za-z])(\d{1,7}(?:\.\d{1,7})*)?$/.exec(text) ?? [];
  if (letter === undefined || !TABLE_LETTERS.includes(letter)) return undefined;
  return { side: TABLE_LETTERS.indexOf(letter), key: columns.split('.').map((column) => Number(column) - 1) };
}
