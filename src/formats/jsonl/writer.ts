// Writes rows in the internal tab-separated `cells` format as JSON objects.
import { ByteBuffer } from '../../base/byte-buffer.js';
import { LF } from '../../base/bytes.js';
import { NULL_CELL, unescapeCell } from '../../base/escapes.js';
import type { ByteText } from '../../base/text.js';
import { JSON_MARK } from '../spelling.js';
import { type Column, type ColumnType, isNested, isNumber } from '../typed/types.js';
import { cellsOf, checkIsText } from '../typed/written-rows.js';
import { FastPath } from './fast-path.js';
import * as layout from './layout.js';
import { compacted } from './line-parser.js';

/**
 * Input of fewer bytes than this is written by the TypeScript code, which takes less time than setting up the
 * WebAssembly fast path would.
 */
const LEAST_FAST_BYTES = 1 << 12;
/**
 * The WebAssembly fast path is used only if a row's JSON keys take at most this many bytes. It keeps half of its output
 * buffer free for one row, and the keys must fit there beside the values.
 */
const MOST_FAST_KEY_BYTES = 1 << 17;

/** All writers of a thread share one fast path, as none keeps anything in it between calls. */
let shared: FastPath | undefined;

const isBare = (type: ColumnType): boolean => isNumber(type) || isNested(type) || type.kind === 'boolean';

function jsonOf(cell: ByteText, type: ColumnType): ByteText {
  if (cell === NULL_CELL) return 'null';
  if (cell.startsWith(JSON_MARK)) return cell.slice(JSON_MARK.length);
  const text = unescapeCell(cell);
  if (!isBare(type) || /^(NaN|-?Infinity|)$/.test(text)) return JSON.stringify(text);
  // Parquet's writers don't check what they put in a JSON column, so a value that is not JSON is written as a string.
  if (type.kind === 'json' && !isJson(text)) return JSON.stringify(text);
  return text === cell ? text : compacted(text);
}

function isJson(text: ByteText): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

export function jsonWriter(columns: Column[]): (rows: Buffer) => Buffer {
  const out = new ByteBuffer();
  const steps = columns.map(({ name, type }, column) => ({
    text: `${column === 0 ? '{' : ','}${JSON.stringify(name)}:`,
    style: type.kind === 'json' ? layout.AS_UNCHECKED_JSON : isBare(type) ? layout.AS_JSON : layout.AS_STRING,
  }));
  const keyBytes = steps.reduce((total, { text }) => total + text.length + 4, 0);

  function writeRow(row: ByteText): void {
    const cells = cellsOf(row, columns);
    out.appendText(`${steps.map(({ text }, at) => text + jsonOf(cells[at], columns[at].type)).join('') || '{'}}\n`);
  }

  function fastPathFor(rows: Buffer): FastPath | undefined {
    if (rows.length < LEAST_FAST_BYTES || keyBytes > MOST_FAST_KEY_BYTES || steps.length === 0) return undefined;
    shared ??= FastPath.create();
    return shared.setProgram(steps) ? shared : undefined;
  }

  return (rows) => {
    checkIsText(rows, columns, 'JSON');
    const fast = fastPathFor(rows);
    let window = { start: 0, end: 0 };
    for (let at = 0; at < rows.length; ) {
      if (fast && at >= window.end) window = fast.load(rows, at);
      if (fast && at < window.end) {
        const shift = layout.WINDOW - window.start;
        at = fast.wasm.writeRows(at + shift, window.end + shift, steps.length) - shift;
        const { output } = fast;
        out.reserve(output.length);
        out.length += output.copy(out.bytes, out.length);
        if (at === window.end || fast.word(layout.IS_FULL)) continue;
      }
      const end = rows.indexOf(LF, at);
      writeRow(rows.toString('latin1', at, end));
      at = end + 1;
    }
    return out.take();
  };
}
