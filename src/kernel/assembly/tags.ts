// Writes the mapper's line for each row of a batch. `lineMapper` takes the rows that are very long or have a null key.
import { ENDS, KEY_ENDS, KEY_STARTS, OUTPUT, OUTPUT_BYTES, OUTPUT_LENGTH, STARTS, WRITE_PROGRAM } from '../area';
import { CODES, TAG } from '../wire';
import { area, byteAt, copy, LF, splat, TAB } from './bytes';

/** The end of a key, and the tab after it. */
const KEY_END = 0x3030 | (TAB << 16);

/** Writes up to eight digits' codes at once: a 2, and the digit. False if the bytes are not all digits. */
function writeDigits(to: i32, key: i32, length: i32): bool {
  const bytes = v128.load(key);
  v128.store(to, v128.or(i16x8.shl(i16x8.extend_low_i8x16_u(bytes), 8), i16x8.splat(0x32)));
  return length <= min(ctz(~i8x16.bitmask(i8x16.lt_u(i8x16.sub(bytes, splat(0x30)), splat(10)))), 8);
}

/** Returns the row at which it stopped: the last, or one that is handed back with nothing written for it. */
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
