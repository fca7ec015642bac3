// Scans the rows that one join of a chain wrote for the next. Each line has the cells of the key and then the row's
// other data, divided by the internal field separator. The key is built from its cells only here, by the rules of the
// join that reads them.
import { ByteBuffer } from '../../base/byte-buffer.js';
import { bufferOf, LF, viewOf } from '../../base/bytes.js';
import { FIELD_SEPARATOR, NULL_CELL, unescapeCell } from '../../base/escapes.js';
import { BATCH_ROWS, NULL_KEY, Rows } from '../../base/rows.js';
import type { ByteText } from '../../base/text.js';
import * as area from '../../kernel/area.js';
import type { Kernel } from '../../kernel/kernel.js';
import { ProgramWriter } from '../../kernel/program-writer.js';
import * as program from '../../kernel/programs.js';
import { KeyPartReader, type KeyRules } from '../../rules/keys.js';
import { trimmed } from '../../values/text.js';
import { type Block, countLines } from '../blocks.js';
import type { Reading, Scan, Scanner } from '../format.js';

type KeyCells = NonNullable<Scan['keyCells']>;

/** A batch of scanned rows ends once it has this many bytes, even if it has few rows. */
const BATCH_BYTES = 1 << 20;

export const everyLine = (block: Block): number[] => Array.from({ length: countLines(block) }, (_, row) => row + 1);

export class CarriedScanner implements Scanner {
  lines = 0;
  readonly widest = 0;
  private readonly parts: KeyPartReader[][];
  private readonly program?: Int32Array;
  private readonly rows = new Rows();
  private readonly copies = new ByteBuffer();
  /** The position in its line at which the last key that was read ends. */
  private afterKey = 0;

  constructor(
    keyCells: KeyCells,
    private readonly reading: Reading,
    private readonly kernel?: Kernel,
  ) {
    this.parts = keyCells.map((markers) => markers.map((marker) => new KeyPartReader(reading.rules, marker)));
    this.program = kernel && scanProgram(kernel.address + area.SCAN_PROGRAM, keyCells, reading.rules);
  }

  *scan(block: Block): Generator<Rows> {
    const { kernel, program } = this;
    const bytes = bufferOf(block.bytes);
    const windowBytes = Math.min(this.reading.tuning.windowBytes, area.LARGEST_WINDOW);
    this.lines = 0;
    if (!kernel || !program) return yield* this.scanLines(bytes);
    kernel.words(area.SCAN_PROGRAM, program.length).set(program);
    for (let start = 0, end = 0; start < bytes.length; start = end) {
      end = bytes.lastIndexOf(LF, start + windowBytes - 1) + 1;
      const fits = end > start;
      if (!fits) end = bytes.indexOf(LF, start) + 1;
      yield* fits ? this.scanWindow(bytes.subarray(start, end), kernel) : this.scanLines(bytes.subarray(start, end));
    }
  }

  linesOfRows(block: Block): number[] {
    return everyLine(block);
  }

  private *scanWindow(window: Buffer, kernel: Kernel): Generator<Rows> {
    const { results, rows, address, bytes } = kernel;
    const end = address + area.INPUT + window.length;
    kernel.region(area.INPUT, window.length).fill(window);
    for (results[area.CURSOR / 4] = address + area.INPUT; results[area.CURSOR / 4] < end; ) {
      results[area.COPIED / 4] = address + area.COPIES;
      const handedBack = kernel.words(area.PICKED, kernel.wasm.scanCarriedRows(end));
      rows.count = results[area.ROW_COUNT / 4];
      rows.nullKeys = results[area.NULL_KEYS / 4];
      let copied = results[area.COPIED / 4];
      for (const row of handedBack) {
        const key = this.keyOf(bytes, rows.keyStarts[row], rows.ends[row]);
        rows.keyStarts[row] = key === null ? NULL_KEY : copied;
        if (key === null) rows.nullKeys++;
        else copied += bytes.write(key, copied, 'latin1');
        rows.keyEnds[row] = copied;
      }
      this.lines += rows.count;
      yield rows;
    }
  }

  private *scanLines(bytes: Buffer): Generator<Rows> {
    const { rows, copies } = this;
    const view = viewOf(bytes);
    for (let start = 0; start < bytes.length; ) {
      copies.length = 0;
      for (rows.clear(); start < bytes.length && rows.count < BATCH_ROWS && copies.length < BATCH_BYTES; ) {
        const end = bytes.indexOf(LF, start);
        const key = this.keyOf(bytes, start, end);
        const keyStart = copies.length;
        copies.appendText(key ?? '');
        const keyEnd = copies.length;
        copies.append(view, Math.min(this.afterKey + 1, end), end);
        rows.add(keyEnd, copies.length, key === null ? NULL_KEY : keyStart, keyEnd);
        start = end + 1;
      }
      rows.view = copies.view;
      this.lines += rows.count;
      yield rows;
    }
  }

  /**
   * Reads a line's key, each part of which is the first of its cells that is not a true null. Under --trim a part is
   * trimmed here already, because a padded null marker can be recognised only while the cell's table is known.
   */
  private keyOf(bytes: Buffer, start: number, end: number): ByteText | null {
    const { matchNulls, trim } = this.reading.rules;
    const ofNull = matchNulls ? '' : null;
    let at = start;
    const parts = this.parts.map((readers) => {
      let part: ByteText | null | undefined;
      for (const reader of readers) {
        const from = ++at;
        while (at < end && bytes[at] !== FIELD_SEPARATOR) at++;
        const cell = bytes.toString('latin1', from, at);
        if (part !== undefined || cell === NULL_CELL) continue;
        part = reader.read(unescapeCell(cell));
        if (part && trim) part = reader.read(trimmed(unescapeCell(cell)));
      }
      return part === undefined ? ofNull : part;
    });
    this.afterKey = at;
    return parts.includes(null) ? null : parts.join('\t');
  }
}

/**
 * Builds the block of settings by which the WebAssembly kernel reads the keys. Returns undefined if the kernel would
 * leave every row to the TypeScript fallback.
 */
function scanProgram(address: number, keyCells: KeyCells, rules: KeyRules): Int32Array | undefined {
  const flags = rules.matchNulls ? program.MATCHES_NULLS : 0;
  if (keyCells.some((markers) => markers.length > 1)) return undefined;
  const writer = new ProgramWriter(address, program.SCAN_HEADER_BYTES);
  const parts = keyCells.map(([marker]) => {
    const words: number[] = Array(program.SCAN_HEADER_BYTES / 4).fill(0);
    words[program.FLAGS / 4] = flags | (marker === NULL_CELL ? program.HAS_TRUE_NULLS : 0);
    words.splice(program.NULL_MARKER / 4, 2, ...writer.text(marker));
    return writer.list(words)[0];
  });
  return writer.set(program.FLAGS, flags).set(program.KEY_COLUMNS, writer.list(parts)).finish();
}
