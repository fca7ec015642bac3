// Sets up the WebAssembly to scan one sheet, and converts for it the rare cells that it cannot convert itself.
import { nothingSeen } from '../jsonl/seen.js';
import type { Book } from './book.js';
import { isoAs, jsonOf, numberAs, textAs } from './cell-values.js';
import { type ColumnTypes, seeValue } from './column-types.js';
import { DAY_MS } from './dates.js';
import * as layout from './layout.js';
import { type NumberFormat, PLAIN } from './number-formats.js';
import type { SheetWasm } from './wasm.js';

const CODES: Partial<Record<NumberFormat['shows'], number>> = {
  number: layout.AS_NUMBER,
  date: layout.AS_DATE,
  time: layout.AS_TIME,
  timestamp: layout.AS_TIMESTAMP,
};

const codeOf = ({ shows, exact, utc }: NumberFormat): number =>
  exact ? layout.AS_EXACT : utc ? layout.AS_INSTANT : (CODES[shows] ?? layout.AS_OTHER);

/** How far a sheet has been read, in the numbers of its rows. */
export interface Position {
  lastRow: number;
  lastFilledRow: number;
}

export class RowScanner {
  private readonly wasm: SheetWasm;
  private rowCount = 0;

  /** A row whose first cell starts with `comment` is left to the TypeScript code, which decides whether to drop it. */
  constructor(
    private readonly book: Book,
    comment = '',
  ) {
    const { wasm } = book.strings;
    this.wasm = wasm;
    wasm.host = { respellValue: this.respellValue.bind(this), loadString: this.loadString.bind(this) };
    wasm.bytes.set(book.formats.slice(0, layout.MOST_STYLES).map(codeOf), layout.CODES);
    wasm.setWord(layout.EPOCH, book.epoch / DAY_MS);
    wasm.setWord(layout.IS_UNCALCULATED, Number(book.isUncalculated));
    wasm.setText(layout.COMMENT, layout.SHORT_TEXT_BYTES, layout.COMMENT_LENGTH, JSON.stringify(comment).slice(1, -1));
    this.setHeader('');
  }

  /**
   * Sets the sheet's header, written as the properties of a JSON object. A row that repeats the header is left to the
   * TypeScript code.
   */
  setHeader(members: string): void {
    this.wasm.setText(layout.HEADER, layout.FULL_OUTPUT, layout.HEADER_LENGTH, members);
  }

  /**
   * Converts rows from an offset in the loaded XML into JSON lines, as `scanRows` in assembly/scan-rows.ts describes.
   */
  scan(at: number, limit: number, { lastRow, lastFilledRow }: Position): Position & { next: number; lines: Buffer } {
    const { wasm } = this;
    wasm.setWord(layout.LAST_ROW, lastRow);
    wasm.setWord(layout.LAST_FILLED_ROW, lastFilledRow);
    const next = wasm.functions.scanRows(layout.WINDOW + at, limit) - layout.WINDOW;
    this.rowCount += wasm.word(layout.COUNT);
    const position = { lastRow: wasm.word(layout.LAST_ROW), lastFilledRow: wasm.word(layout.LAST_FILLED_ROW) };
    return { ...position, next, lines: wasm.output };
  }

  /**
   * Adds the kinds of values that the scanned rows hold to `types`, and clears the WebAssembly's record of them for the
   * next sheet.
   */
  moveTypesTo(types: ColumnTypes): void {
    const { wasm, rowCount } = this;
    if (rowCount === 0) return;
    types.rowCount += rowCount;
    for (let column = 0; column < layout.MOST_SUMMARIES; column++) {
      const summary = layout.COLUMNS + column * layout.SUMMARY_BYTES;
      if (wasm.word(summary + layout.KINDS) === 0) continue;
      types.merge(column, {
        kinds: wasm.word(summary + layout.KINDS),
        wholeDigits: wasm.word(summary + layout.WHOLE_DIGITS),
        scale: wasm.word(summary + layout.SCALE),
        textBytes: wasm.bytes.readDoubleLE(summary + layout.TEXT_BYTES),
      });
      wasm.bytes.fill(0, summary, summary + layout.SUMMARY_BYTES);
    }
  }

  private respellValue(type: number, style: number, start: number, end: number, summary: number): number {
    const { wasm } = this;
    const { formats, epoch } = this.book;
    const read = type === layout.TEXT_CELL ? textAs : type === layout.ISO_CELL ? isoAs : numberAs;
    const value = read(formats[style] ?? PLAIN, JSON.parse(wasm.bytes.toString('utf8', start, end)), epoch);
    const json = jsonOf(value);
    if (3 * json.length > layout.FULL_OUTPUT) return 0;
    const seen = seeValue(nothingSeen(), value);
    wasm.setWord(summary + layout.KINDS, seen.kinds);
    wasm.setWord(summary + layout.WHOLE_DIGITS, seen.wholeDigits);
    wasm.setWord(summary + layout.SCALE, seen.scale);
    return start + wasm.bytes.write(json, start);
  }

  private loadString(index: number, to: number): number {
    const bytes = this.book.strings.bytesAt(index);
    if (bytes.length > layout.FULL_OUTPUT) return 0;
    this.wasm.bytes.set(bytes, to);
    return to + bytes.length;
  }
}
