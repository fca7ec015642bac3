// Looks at every cell of a result whose types are settled late, and summarises each column in four integers.
//
// A summary has the traits that any of the column's cells has had, such as being a date or having a leading zero, and
// the range of their numbers of digits. Summaries combine by OR, minimum and maximum. So the types that settle-types.ts
// takes from them do not depend on how the rows were divided among threads or tasks.
import code from '../../../build/traits.wasm';
import { ByteBuffer } from '../../base/byte-buffer.js';
import { escapeCell } from '../../base/escapes.js';
import { survivesDouble } from '../../values/numbers.js';
import * as layout from './trait-layout.js';
import type { Column } from './types.js';

interface Functions {
  memory: { buffer: ArrayBuffer; grow(pages: number): number };
  startRows(columns: number): void;
  /**
   * Adds the window's cells, up to the address `to`, to the statistics from which their columns' types are inferred.
   * Returns the start of an unfinished cell.
   */
  watchCells(to: number): number;
  /** Copies the window's cells to the output, respelled for a typed writer. Returns the start of an unfinished cell. */
  respellCells(to: number): number;
}

export interface Summary {
  traits: number;
  wholeDigits: number;
  leastScale: number;
  mostScale: number;
}

const PAGE_BYTES = 1 << 16;
const COLUMN_WORDS = layout.COLUMN_BYTES / 4;

/** Wraps the WebAssembly that is built from `assembly/`. All writers of a thread take turns with one instance. */
class TraitScanner {
  private static shared?: TraitScanner;
  readonly wasm: Functions;
  bytes = Buffer.alloc(0);

  private constructor() {
    const host = {
      survivesDouble: (start: number, end: number) => survivesDouble(this.bytes.toString('latin1', start, end)),
    };
    const module = new WebAssembly.Module(Buffer.from(code, 'base64'));
    this.wasm = new WebAssembly.Instance(module, { host }).exports as Functions;
  }

  /** Returns the shared instance, with the columns' records copied into its memory. */
  static holding(records: Buffer, columns: number): TraitScanner {
    TraitScanner.shared ??= new TraitScanner();
    const scanner = TraitScanner.shared;
    const { memory } = scanner.wasm;
    const lacking = layout.COLUMNS + records.length + 16 - scanner.bytes.length;
    if (lacking > 0) {
      memory.grow(Math.ceil(lacking / PAGE_BYTES));
      scanner.bytes = Buffer.from(memory.buffer);
    }
    records.copy(scanner.bytes, layout.COLUMNS);
    scanner.wasm.startRows(columns);
    return scanner;
  }

  /**
   * Copies the rows into WebAssembly memory one window at a time, and calls `take` on each window. `skip` gets the
   * leading bytes of a cell that is longer than a window.
   */
  inWindows(rows: Buffer, take: (to: number) => number, skip?: (text: Buffer) => void): void {
    for (let at = 0; at < rows.length; ) {
      const window = rows.subarray(at, at + layout.WINDOW_BYTES);
      // `set` copies from shared memory a word at a time; `fill` is a plain memcpy.
      this.bytes.fill(window, layout.WINDOW, layout.WINDOW + window.length);
      const taken = take(layout.WINDOW + window.length) - layout.WINDOW;
      // Most of a cell that is longer than the window is skipped. The part left for the next window is still too long
      // to be taken for a number or a date, so the cell counts as text.
      const skipped = taken > 0 ? 0 : layout.WINDOW_BYTES - 2 * layout.LONGEST_VALUE;
      if (skipped > 0) skip?.(window.subarray(0, skipped));
      at += taken + skipped;
    }
  }
}

/**
 * Builds the record of statistics and the null marker that the WebAssembly needs for each column. A column whose type
 * is not to be inferred (not `late`) is marked as text from the start, so its cells are skipped.
 */
function recordsOf(columns: Column[]): Buffer {
  const markers: string[] = [];
  let markerAt = layout.COLUMNS + layout.COLUMN_BYTES * columns.length;
  const words = columns.flatMap(({ type: { late, fromText, nullMarker = '' } }) => {
    const marker = escapeCell(nullMarker);
    markers.push(marker);
    markerAt += marker.length;
    const summary = [late ? 0 : layout.TEXT, 0, layout.LONGEST_VALUE, 0];
    return [...summary, markerAt - marker.length, fromText ? marker.length : layout.NO_MARKER];
  });
  return Buffer.concat([new Uint8Array(Int32Array.from(words).buffer), Buffer.from(markers.join(''), 'latin1')]);
}

/**
 * Returns a writer that leaves rows as they are, and records in `seen` a summary of the values of each column whose
 * type is inferred after the last row. Each key of `seen` is a column's number and one summary, so tallies merge them
 * as they do any other counts.
 */
export function traitWatcher(columns: Column[], seen: Record<string, number>): (rows: Buffer) => Buffer {
  const records = recordsOf(columns);
  return (rows) => {
    const scanner = TraitScanner.holding(records, columns.length);
    scanner.inWindows(rows, scanner.wasm.watchCells);
    if (records.compare(scanner.bytes, layout.COLUMNS, layout.COLUMNS + records.length) === 0) return rows;
    scanner.bytes.copy(records, 0, layout.COLUMNS);
    const words = new Int32Array(scanner.bytes.buffer, layout.COLUMNS);
    for (const [column, { type }] of columns.entries()) {
      const summary = words.subarray(column * COLUMN_WORDS, column * COLUMN_WORDS + layout.SUMMARY_WORDS);
      if (type.late) seen[`${column},${summary}`] = 1;
    }
    return rows;
  };
}

/**
 * Combines the statistics for type inference that all threads and tasks have recorded into one summary for each column.
 */
export function summariesOf(columns: Column[], seen: string[]): Summary[] {
  const summaries = columns.map(() => ({ traits: 0, wholeDigits: 0, leastScale: layout.LONGEST_VALUE, mostScale: 0 }));
  for (const key of seen) {
    const [column, traits, wholeDigits, leastScale, mostScale] = key.split(',').map(Number);
    const summary = summaries[column];
    summary.traits |= traits;
    summary.wholeDigits = Math.max(summary.wholeDigits, wholeDigits);
    summary.leastScale = Math.min(summary.leastScale, leastScale);
    summary.mostScale = Math.max(summary.mostScale, mostScale);
  }
  return summaries;
}

/**
 * Returns a function that prepares rows for a typed format's writer. In each column whose type is inferred after the
 * last row, a null marker or an empty cell becomes a true null, and a piece of JSON becomes its plain text. The
 * function's result is valid until the next call.
 */
export function respeller(columns: Column[]): (rows: Buffer) => Buffer {
  if (!columns.some(({ type }) => type.late)) return (rows) => rows;
  const records = recordsOf(columns);
  const out = new ByteBuffer();
  const append = (bytes: Buffer): void => {
    out.reserve(bytes.length);
    out.length += bytes.copy(out.bytes, out.length);
  };
  return (rows) => {
    const scanner = TraitScanner.holding(records, columns.length);
    const take = (to: number): number => {
      const next = scanner.wasm.respellCells(to);
      append(scanner.bytes.subarray(layout.OUTPUT, layout.OUTPUT + scanner.bytes.readInt32LE(layout.OUTPUT_LENGTH)));
      return next;
    };
    scanner.inWindows(rows, take, append);
    return out.take();
  };
}
