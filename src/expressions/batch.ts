// A batch of rows in flight, cut into the fields that expressions read.
import { findByte, LF, marksOf, textAt, viewOf } from '../base/bytes.js';
import { ESCAPE, FIELD_SEPARATOR } from '../base/escapes.js';
import { BATCH_ROWS, type Rows } from '../base/rows.js';
import type { ByteText } from '../base/text.js';
import type { Kernel } from '../kernel/kernel.js';
import { type Evaluator, Selection } from './vectors.js';

export class Batch {
  view: DataView = viewOf(new Uint8Array(0));
  readonly all: Selection;
  /** For each field, where it starts and ends in each row. A row that is too short has empty fields at its end. */
  readonly starts: Int32Array[];
  readonly ends: Int32Array[];
  /** Is 1 for a field that has an escape or a true null in some row. */
  readonly escapes: Uint8Array;
  /** The evaluators that several parts of the batch's expressions have in common, by their JSON. */
  readonly shared = new Map<string, Evaluator>();

  constructor(
    readonly fields: number,
    readonly kernel?: Kernel,
    readonly capacity = BATCH_ROWS,
  ) {
    this.starts = Array.from({ length: fields }, () => new Int32Array(capacity));
    this.ends = Array.from({ length: fields }, () => new Int32Array(capacity));
    this.escapes = new Uint8Array(fields);
    this.all = new Selection(capacity);
    for (let row = 0; row < capacity; row++) this.all.rows[row] = row;
  }

  loadRows({ view, starts, ends, count }: Rows): void {
    this.open(view);
    for (let row = 0; row < count; row++) this.split(row, starts[row], ends[row]);
    this.all.filled(count);
  }

  /** Loads as many lines as the batch has room for, and returns where the next one starts. */
  loadLines(view: DataView, from: number, end: number): number {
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

  /** Loads a few rows, whose cells are in the `cells` spelling. */
  loadCells(rows: ByteText[][]): void {
    const lines = rows.map((cells) => `${cells.join(String.fromCharCode(FIELD_SEPARATOR))}\n`).join('');
    this.loadLines(viewOf(Buffer.from(lines, 'latin1')), 0, lines.length);
  }

  cell(field: number, row: number): ByteText {
    return textAt(this.view, this.starts[field][row], this.ends[field][row]);
  }

  private open(view: DataView): void {
    this.view = view;
    this.escapes.fill(0);
  }

  private split(row: number, start: number, end: number): void {
    const { view } = this;
    for (let field = 0, at = start; field < this.fields; field++) {
      this.starts[field][row] = at;
      for (at = findMark(view, at, end); at < end && view.getUint8(at) === ESCAPE; at = findMark(view, at + 1, end)) {
        this.escapes[field] = 1;
      }
      this.ends[field][row] = at;
      if (at < end) at++;
    }
  }
}

/** Finds the next escape or field separator. The two differ only in their lowest bit. */
function findMark(view: DataView, from: number, end: number): number {
  let at = from;
  while (at + 4 <= end && marksOf(view.getInt32(at, true) | 0x01010101, FIELD_SEPARATOR) === 0) at += 4;
  while (at < end && (view.getUint8(at) | 1) !== FIELD_SEPARATOR) at++;
  return at;
}
