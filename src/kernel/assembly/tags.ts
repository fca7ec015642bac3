// Writes the mapper's output line for each row of a batch: the key as digits, the table's tag, and the row. Very long
// rows and rows with a null key are left to `lineMapper` in TypeScript.
import { ENDS, KEY_ENDS, KEY_STARTS, OUTPUT, OUTPUT_BYTES, OUTPUT_LENGTH, STARTS, WRITE_PROGRAM } from '../area';
import { CODES, TAG } from '../wire';
import { area, byteAt, copy, LF, splat, TAB } from './bytes';

/** The bytes that end a key in the mapper's output lines: the digits `00` and a tab. */
const KEY_END = 0x3030 | (TAB << 16);

/** Encodes a key of up to eight digits at once, as a `2` before each digit. Returns false for any other key. */
function writeDigits(to: i32, key: i32, length: i32): bool {
  const bytes = v128.load(key);
  v128.store(to, v128.or(i16x8.shl(i16x8.extend_low_i8x16_u(bytes), 8), i16x8.splat(0x32)));
  return length <= min(ctz(~i8x16.bitmask(i8x16.lt_u(i8x16.sub(bytes, splat(0x30)), splat(10)))), 8);
}

/**
 * Writes a line for each row, and returns `count`, or the first row that is handed back with nothing written for it.
 */
export function tagRows(from: i32, count: i32, outputLength: i32): i32 {
  const program = area + WRITE_PROGRAM;
  const codes = load<i32>(program, CODES);
  const tagLength = load<i32>(program, TAG + 4);
  const output = area + OUTPUT;
  let out = output + outputLength;
  let index = from;
  for (; index < count; index++) {
    const row = area + 4 * index;
    const key = load<i32>(row, KEY_STARTS);
    const keyLength = load<i32>(row, KEY_ENDS) - key;
    const length = load<i32>(row, ENDS) - load<i32>(row, STARTS);
    if (key < 0 || 4 * keyLength + tagLength + length + 4 > output + OUTPUT_BYTES - out) break;
    if (inline.always(writeDigits(out, key, keyLength))) out += 2 * keyLength;
    else {
      for (let at = key; at < key + keyLength; at++) {
        const code = load<i32>(codes + 4 * byteAt(at));
        store<i32>(out, code);
        out += code > 0xffff ? 4 : 2;
      }
    }
    store<i32>(out, KEY_END);
    out = inline.always(copy(out + 3, load<i32>(program, TAG), tagLength));
    out = inline.always(copy(out, load<i32>(row, STARTS), length));
    store<u8>(out++, LF);
  }
  store<i32>(area, out - output, OUTPUT_LENGTH);
  return index;
}
