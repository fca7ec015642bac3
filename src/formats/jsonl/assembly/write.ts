// Writes rows in the internal tab-separated `cells` format as JSON objects, as writer.ts does.
import { BACKSLASH, byteAt, controlsIn, copy, ESCAPE, LF, QUOTE, TAB } from '../../../kernel/assembly/bytes';
import * as layout from '../layout';
import { stopsIn } from './parse';

/** Writes rows until the output is half full. Returns the start of the first that it did not take. */
export function writeRows(from: i32, to: i32, columns: i32): i32 {
  const lastStep = layout.STEPS + (columns - 1) * layout.STEP_BYTES;
  let taken = from;
  let written = layout.OUTPUT;
  let isFull = false;
  while (taken < to && !isFull) {
    let at = taken;
    let out = written;
    let step = layout.STEPS;
    for (; step <= lastStep; step += layout.STEP_BYTES) {
      out = inline.always(copy(out, load<i32>(step, layout.TEXT), load<i32>(step, layout.TEXT_LENGTH)));
      const mark = load<u16>(at);
      if (mark === 0x4e10) {
        // The cell is NULL_CELL, the internal mark of a null, so JSON's `null` is written.
        store<i32>(out, 0x6c6c756e);
        out += 4;
        at += 2;
      } else if (mark === 0x4a10 || load<i32>(step, layout.STYLE) === layout.AS_JSON) {
        if (mark === 0x4a10) at += 2;
        // An empty cell, NaN or an infinity is left to the TypeScript fallback, which quotes it.
        else if (byteAt(at) <= ESCAPE || byteAt(at) === 0x4e || byteAt(at) === 0x49 || mark === 0x492d) break;
        for (let count = 16; count === 16; at += count, out += count) {
          const bytes = v128.load(at);
          v128.store(out, bytes);
          count = ctz(i8x16.bitmask(controlsIn(bytes)) | 0x10000);
        }
      } else if (load<i32>(step, layout.STYLE) === layout.AS_UNCHECKED_JSON) {
        break;
      } else {
        store<u8>(out++, QUOTE);
        while (true) {
          const bytes = v128.load(at);
          v128.store(out, bytes);
          const count = ctz(inline.always(stopsIn(bytes)) | 0x10000);
          at += count;
          out += count;
          if (count === 16) continue;
          let letter = byteAt(at);
          if (letter === ESCAPE && u32(byteAt(at + 1) - 0x31) < 3) {
            // The escapes of a tab, a line feed and a carriage return become the letters t, n and r.
            letter = 0x726e74 >> (8 * (byteAt(++at) - 0x31));
          } else if (letter !== QUOTE && letter !== BACKSLASH) break;
          store<u8>(out++, BACKSLASH);
          store<u8>(out++, letter);
          at++;
        }
        store<u8>(out++, QUOTE);
      }
      if (byteAt(at++) !== (step === lastStep ? LF : TAB)) break;
    }
    if (step <= lastStep) break;
    // These two bytes are a closing brace and a line end.
    store<u16>(out, 0x0a7d);
    written = out + 2;
    taken = at;
    isFull = written > layout.OUTPUT + layout.OUTPUT_BYTES / 2;
  }
  store<i32>(layout.OUTPUT_LENGTH, written - layout.OUTPUT);
  store<i32>(layout.IS_FULL, i32(isFull));
  return taken;
}
