// Scans a block of delimited text with the kernel, one window at a time. When the kernel stops at an irregular row, the
// slower TypeScript scanner reads that row, its result is added to the kernel's batch, and the kernel goes on. So a few
// odd rows do not slow down the rest of a file.
import { isAscii } from 'node:buffer';
import { bufferOf, CR, copyBytes, copyShared, LF, QUOTE } from '../../base/bytes.js';
import { BATCH_ROWS, NULL_KEY, type Rows } from '../../base/rows.js';
import * as area from '../../kernel/area.js';
import type { Kernel } from '../../kernel/kernel.js';
import { BATCH_FULL, END_OF_WINDOW, LINE_END } from '../../kernel/programs.js';
import type { Block } from '../blocks.js';
import type { Reading, Scan, Scanner } from '../format.js';
import type { Dialect } from './dialect.js';
import type { ReferenceScanner } from './reference-scanner.js';
import { lineEndOf, scanProgram } from './scan-program.js';

const [CURSOR, LINES, ROW_COUNT, NULL_KEYS, WIDEST, COPIED, MET_NON_ASCII] = [
  area.CURSOR,
  area.LINES,
  area.ROW_COUNT,
  area.NULL_KEYS,
  area.WIDEST,
  area.COPIED,
  area.MET_NON_ASCII,
].map((place) => place / 4);

/**
 * If a batch of rows fills up with less than this fraction of the input window left, that rest is scanned with the next
 * window. Finding its separators again costs less than a batch of few rows would.
 */
const SHORT_REST = 1 / 8;

export class KernelScanner implements Scanner {
  private readonly window: Buffer;
  private readonly loadedProgram: Int32Array;

  private constructor(
    private readonly program: Int32Array,
    windowBytes: number,
    private readonly reference: ReferenceScanner,
    private readonly kernel: Kernel,
  ) {
    this.window = kernel.region(area.INPUT, Math.min(windowBytes, area.LARGEST_WINDOW));
    this.loadedProgram = kernel.words(area.SCAN_PROGRAM, program.length);
  }

  static create(dialect: Dialect, scan: Scan, reading: Reading, reference: ReferenceScanner, kernel: Kernel) {
    const program = scanProgram(kernel.address + area.SCAN_PROGRAM, dialect, scan, reading);
    return program && new KernelScanner(program, reading.tuning.windowBytes, reference, kernel);
  }

  get lines(): number {
    return this.reference.lines;
  }

  get widest(): number {
    return this.reference.widest;
  }

  *scan(block: Block): Generator<Rows> {
    const { reference, loadedProgram } = this;
    const { results } = this.kernel;
    const bytes = bufferOf(block.bytes);
    // The kernel would not escape a tab inside quotes, so the slower TypeScript scanner reads any block that might have
    // one.
    if (reference.dialect.escapesTabs && bytes.includes(QUOTE)) return yield* reference.scan(block);
    // Load the scanner's settings (its scan program) for every block, because several tables' scanners may share one
    // kernel.
    loadedProgram.set(this.program);
    loadedProgram[LINE_END / 4] = lineEndOf(block.crEndsRows);
    results[LINES] = 0;
    results[WIDEST] = 0;
    results[MET_NON_ASCII] = 0;
    block.isAsciiSoFar = true;
    reference.open(block);
    for (let start = 0; start < bytes.length; ) start = yield* this.scanWindow(block, bytes, start);
    reference.lines = results[LINES];
    reference.widest = Math.max(reference.widest, results[WIDEST]);
    reference.close(block);
  }

  linesOfRows(block: Block): number[] {
    return this.reference.linesOfRows(block);
  }

  /**
   * Copies as much of a block as fits into the kernel's input window, and yields the batches of rows scanned from it.
   * Returns the offset in the block at which the next window starts.
   */
  private *scanWindow(block: Block, bytes: Buffer, start: number): Generator<Rows, number> {
    const { kernel, reference } = this;
    const { wasm, results } = kernel;
    const length = Math.min(this.window.length, bytes.length - start);
    copyShared(bytes.subarray(start, start + length), this.window);
    const first = kernel.address + area.INPUT;
    const end = first + length;
    this.clearBatch();
    wasm.indexWindow(first, end, true);
    for (;;) {
      if (results[MET_NON_ASCII] !== 0) block.isAsciiSoFar = false;
      const status = wasm.scanRows();
      let place = start + results[CURSOR] - first;
      if (status === BATCH_FULL) {
        yield* this.flush();
        if (start + length - place < SHORT_REST * length) return place;
        continue;
      }
      // The slower TypeScript scanner reads a row that is irregular, or that is longer than the whole window.
      if (status !== END_OF_WINDOW || place === start) {
        const rowStart = place;
        place = this.askReference(bytes, place);
        // Check this row for non-ASCII bytes here, because the kernel may not have seen all of it.
        block.isAsciiSoFar &&= isAscii(bytes.subarray(rowStart, place));
        if (!this.adoptReferenceRow()) {
          yield* this.flush();
          yield reference.rows;
        }
        const next = first + place - start;
        if (next < end && !wasm.skipRow(next)) wasm.indexWindow(next, end, false);
        if (next < end) continue;
      }
      yield* this.flush();
      return place;
    }
  }

  private askReference(bytes: Buffer, place: number): number {
    const { reference } = this;
    const { results } = this.kernel;
    reference.clear();
    // Where CR ends rows, the kernel has already counted the CR of this CRLF, so only skip the LF.
    if (bytes[place] === LF && bytes[place - 1] === CR) return place + 1;
    reference.lines = results[LINES];
    const next = reference.scanRow(place);
    results[LINES] = reference.lines;
    return next;
  }

  /**
   * Adds the row that the slower TypeScript scanner has read, if any, to the kernel's batch. Returns false if there is
   * no room for it.
   */
  private adoptReferenceRow(): boolean {
    const { rows, copies } = this.reference;
    const { results, rows: batch, address } = this.kernel;
    const to = results[COPIED];
    if (rows.count === 0) return true;
    if (results[ROW_COUNT] === BATCH_ROWS || to + copies.length > address + area.COPIES_END) return false;
    copyBytes(copies.view, 0, copies.length, batch.view, to);
    batch.count = results[ROW_COUNT]++;
    batch.add(to + rows.starts[0], to + rows.ends[0], rows.nullKeys > 0 ? NULL_KEY : to, to + rows.keyEnds[0]);
    results[NULL_KEYS] += rows.nullKeys;
    results[COPIED] += copies.length;
    this.reference.findings.kernelRows--;
    return true;
  }

  private *flush(): Generator<Rows> {
    const { results, rows } = this.kernel;
    rows.count = results[ROW_COUNT];
    rows.nullKeys = results[NULL_KEYS];
    this.reference.findings.kernelRows += rows.count;
    if (rows.count > 0) yield rows;
    this.clearBatch();
  }

  private clearBatch(): void {
    const { results, address } = this.kernel;
    results[ROW_COUNT] = 0;
    results[NULL_KEYS] = 0;
    results[COPIED] = address + area.COPIES;
  }
}
