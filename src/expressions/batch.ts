// Holds the input of an expression: a batch of rows, with the offsets of each field that the expression reads. No cell
// is copied to find them. The kernel splits rows that lie in its memory, and `split` below does the same for any
// others.

import { bufferOf, copyShared, findByte, LF, marksOf, textAt, viewOf } from '../base/bytes.js';
import { BETWEEN_FIELDS, ESCAPE, FIELD_SEPARATOR } from '../base/escapes.js';
import { BATCH_ROWS, type Rows } from '../base/rows.js';
import type { ByteText } from '../base/text.js';
import type { Kernel } from '../kernel/kernel.js';
import { COPIED_LINES, FIELD_ESCAPES, FIELD_PAIRS, MOST_FIELDS, TEXT_BYTES } from '../kernel/regions/expressions.js';
import { KernelLists, type Ranges } from './kernel-lists.js';
import { type Evaluator, Selection } from './vectors.js';

export class Batch {
  view: DataView = viewOf(new Uint8Array(0));
  readonly all: Selection;
  /**
   * `starts[field][row]` and `ends[field][row]` are the offsets of a field in `view`. A row that is too short has empty
   * fields at its end. The entry after the last field covers the rest of the row.
   */
  readonly starts: Int32Array[];
  readonly ends: Int32Array[];
  /** A flag for each field, which is 1 if the field has an escape or a true null in some row. */
  readonly escapes: Uint8Array;
  /**
   * The kernel's arrays, if this batch keeps its fields' offsets in the kernel's memory. The thread's next batch
   * overwrites them there.
   */
  readonly lists?: KernelLists;
  /** The evaluators of common subexpressions, keyed by the subexpression's JSON. */
  readonly shared = new Map<string, Evaluator>();
  private readonly copiedLines?: Buffer;
  private bytesToCopy = TEXT_BYTES;

  constructor(
    readonly fields: number,
    kernel?: Kernel,
    readonly capacity = BATCH_ROWS,
  ) {
    const lists = kernel && capacity === BATCH_ROWS && fields <= MOST_FIELDS ? new KernelLists(kernel) : undefined;
    const pairs = Array.from(
      { length: fields + 1 },
      (_, field) =>
        lists?.pair(FIELD_PAIRS, field) ?? { starts: new Int32Array(capacity), ends: new Int32Array(capacity) },
    );
    this.lists = lists;
    this.starts = pairs.map(({ starts }) => starts);
    this.ends = pairs.map(({ ends }) => ends);
    this.escapes = lists?.bytes(FIELD_ESCAPES, fields + 1) ?? new Uint8Array(fields);
    this.copiedLines = lists?.bytes(COPIED_LINES);
    this.all = new Selection(capacity);
    for (let row = 0; row < capacity; row++) this.all.rows[row] = row;
  }

  rangesOf(field: number): Ranges {
    return { starts: this.starts[field], ends: this.ends[field] };
  }

  loadRows(rows: Rows): void {
    const { view, starts, ends, count } = rows;
    this.open(view);
    if (rows === this.lists?.kernel.rows) this.lists.wasm.splitRowFields(count, this.fields);
    else for (let row = 0; row < count; row++) this.split(row, starts[row], ends[row]);
    this.all.filled(count);
  }

  /**
   * Loads as many lines as the batch has room for, and returns where the next line starts. The lines may be copied into
   * the kernel's memory, so the batch's `view` need not be the one given.
   */
  loadLines(view: DataView, from: number, end: number): number {
    const { lists, copiedLines } = this;
    if (lists && view.buffer === lists.heap.buffer) {
      return from + this.loadInKernel(lists, view.byteOffset + from, end - from);
    }
    const lines = bufferOf(view).subarray(from, Math.min(end, from + this.bytesToCopy));
    const length = lists ? lines.lastIndexOf(LF) + 1 : 0;
    if (lists && copiedLines && length > 0) {
      copyShared(lines.subarray(0, length), copiedLines);
      const taken = this.loadInKernel(lists, copiedLines.byteOffset, length);
      // Next time, copy only a tenth more text than a full batch of such lines needs. Lines that the batch has no room
      // for would have to be copied again.
      this.bytesToCopy = Math.min(Math.ceil((1.1 * BATCH_ROWS * taken) / this.all.count), copiedLines.length);
      return from + taken;
    }
    this.open(view);
    let start = from;
    let count = 0;
    while (start < end && count < this.capacity) {
      const lineEnd = findByte(LF, view, start, end);
      this.split(count++, start, lineEnd);
      start = lineEnd + 1;
    }
    this.all.filled(count);
    return start;
  }

  /** Loads a few rows, whose cells are in the internal tab-separated `cells` format. */
  loadCells(rows: ByteText[][]): void {
    const lines = rows.map((cells) => `${cells.join(BETWEEN_FIELDS)}\n`).join('');
    this.loadLines(viewOf(Buffer.from(lines, 'latin1')), 0, lines.length);
  }

  cell(field: number, row: number): ByteText {
    return textAt(this.view, this.starts[field][row], this.ends[field][row]);
  }

  /**
   * Asks the kernel to split the lines at an address into fields. Returns how many bytes of lines fitted in the batch.
   */
  private loadInKernel(lists: KernelLists, address: number, length: number): number {
    this.open(lists.heap);
    this.all.filled(lists.wasm.splitLineFields(address, address + length, this.fields));
    return lists.stoppedAt - address;
  }

  private open(view: DataView): void {
    this.view = view;
    this.escapes.fill(0);
  }

  private split(row: number, start: number, end: number): void {
    const { view } = this;
    let at = start;
    for (let field = 0; field < this.fields; field++) {
      this.starts[field][row] = at;
      for (at = findMark(view, at, end); at < end && view.getUint8(at) === ESCAPE; at = findMark(view, at + 1, end)) {
        this.escapes[field] = 1;
      }
      this.ends[field][row] = at;
      if (at < end) at++;
    }
    this.starts[this.fields][row] = at;
    this.ends[this.fields][row] = end;
  }
}

/**
 * Finds the next escape or field separator. Those two bytes differ only in their lowest bit, so one test finds both.
 */
function findMark(view: DataView, from: number, end: number): number {
  let at = from;
  while (at + 4 <= end && marksOf(view.getInt32(at, true) | 0x01010101, FIELD_SEPARATOR) === 0) at += 4;
  while (at < end && (view.getUint8(at) | 1) !== FIELD_SEPARATOR) at++;
  return at;
}
