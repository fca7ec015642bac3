import { BLOCK, ENDS, KEY_CELLS, KEY_ENDS, KEY_STARTS, RESULTS, STARTS } from '../areas';

const TAB: u8 = 0x09;
const LF: u8 = 0x0a;
const CR: u8 = 0x0d;
const BYTE_ORDER_MARK = 0xbfbbef;
const IRREGULAR = 0;

/** A bit for each of 32 bytes that is a tab, a line end or another byte up to CR. */
function controls(at: usize): i32 {
  const most = i8x16.splat(CR);
  return i8x16.bitmask(i8x16.le_u(v128.load(at), most)) | (i8x16.bitmask(i8x16.le_u(v128.load(at, 16), most)) << 16);
}

export function scan(area: usize, length: i32, keyColumn: i32): i32 {
  const block = area + BLOCK;
  let rows = 0;
  let lines = 0;
  let usualTabs = 0;
  let tabs = 0;
  let start = 0;
  let keyStart = 0;
  let keyEnd = 0;
  memory.fill(block + length, 0x20, 32);
  for (let base = 0; base < length; base += 32) {
    for (let bits = controls(block + base); bits !== 0; bits &= bits - 1) {
      const at = base + ctz(bits);
      const byte = load<u8>(block + at);
      if (byte === TAB) {
        if (tabs === keyColumn) keyEnd = at;
        if (++tabs === keyColumn) keyStart = at + 1;
      } else if (byte === LF) {
        const end = at > start && load<u8>(block + at - 1) === CR ? at - 1 : at;
        if (end > start) {
          if (rows === 0) usualTabs = tabs;
          if (tabs !== usualTabs || tabs === 0 || tabs === end - start) return IRREGULAR;
          if ((load<i32>(block + start) & 0xffffff) === BYTE_ORDER_MARK) return IRREGULAR;
          addRow(area, rows++, start, end, keyStart, tabs === keyColumn ? end : keyEnd);
        }
        lines++;
        tabs = 0;
        start = at + 1;
        keyStart = start;
      } else if (byte === CR && load<u8>(block + at + 1) !== LF) {
        return IRREGULAR;
      }
    }
  }
  store<i32>(area, usualTabs + 1, RESULTS);
  store<i32>(area, lines, RESULTS + 4);
  return rows;
}

function addRow(area: usize, row: i32, start: i32, end: i32, keyStart: i32, keyEnd: i32): void {
  const at = area + 4 * row;
  store<i32>(at, start, STARTS);
  store<i32>(at, end, ENDS);
  store<i32>(at, keyStart, KEY_STARTS);
  store<i32>(at, keyEnd, KEY_ENDS);
  store<i32>(at + 4 * row, keyStart, KEY_CELLS);
  store<i32>(at + 4 * row, keyEnd, KEY_CELLS + 4);
}
