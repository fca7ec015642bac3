// Expressions are evaluated a batch at a time. Each operation fills a vector, which has a place for every row of the
// batch, but only at the rows that a selection lists. So a branch never sees the rows that do not reach it.
import { ByteBuffer } from '../base/byte-buffer.js';
import { bufferOf } from '../base/bytes.js';
import type { ByteText } from '../base/text.js';
import type { Kind } from './expression.js';

let stamps = 0;

/** Some of a batch's rows, by their numbers in rising order. */
export class Selection {
  readonly rows: Int32Array;
  count = 0;
  /** Identifies the selection's current contents. Every call of `filled`, on any selection, takes a new number. */
  stamp = 0;
  private parent: Selection | undefined = undefined;

  constructor(capacity: number) {
    this.rows = new Int32Array(capacity);
  }

  /** Records that the first `count` entries of `rows` have been filled, with a subset of the rows of `parent`. */
  filled(count: number, parent?: Selection): this {
    this.count = count;
    this.parent = parent;
    this.stamp = ++stamps;
    return this;
  }

  /** Fills this selection with those rows of another whose flag has the wanted value. */
  narrow(from: Selection, flags: Uint8Array, wanted: number): this {
    const { rows, count } = from;
    const kept = this.rows;
    let length = 0;
    for (let at = 0; at < count; at++) {
      const row = rows[at];
      kept[length] = row;
      length += flags[row] ^ wanted ^ 1;
    }
    return this.filled(length, from === this ? this.parent : from);
  }

  /** Tells whether this selection's rows are known to be a subset of those of the selection with the given stamp. */
  isWithin(stamp: number): boolean {
    return this.stamp === stamp || (this.parent?.isWithin(stamp) ?? false);
  }
}

const NO_INTEGERS = new Int32Array(0);
const NO_FLOATS = new Float64Array(0);
const NO_BYTES = new DataView(new ArrayBuffer(0));

export const MOST_SAFE = Number.MAX_SAFE_INTEGER;

export class Vector {
  /**
   * A flag for each row, which is 1 if its value is null. The row's entries in the other arrays are then meaningless.
   */
  readonly nulls: Uint8Array;
  /** False if no row of the vector is null. */
  hasNulls = false;
  /**
   * The numeric value of each row. A boolean is 0 or 1, and a time or an interval has its whole seconds, rounded down.
   * A decimal has its digits as an integer, or NaN if a double cannot hold them exactly. They are then in `bigs`.
   */
  readonly values: Float64Array;
  readonly bigs: bigint[] = [];
  /** The scale of each row's decimal, which is its number of digits after the point. */
  readonly scales: Int32Array;
  /** The nanoseconds of a time or an interval. A vector has only one kind, so this shares its array with `scales`. */
  readonly nanos: Int32Array;
  /**
   * The bytes in which each row's text is a range, with no escapes. They may belong to the batch or to another vector.
   */
  view: DataView = NO_BYTES;
  starts: Int32Array;
  ends: Int32Array;
  private own: ByteBuffer | undefined = undefined;
  /** A cached Buffer over `view`. Making one for each row would take longer than making the row's string. */
  private viewed: { view: DataView; bytes: Buffer } | undefined = undefined;

  constructor(
    readonly kind: Kind,
    capacity: number,
  ) {
    const isText = kind === 'text';
    this.nulls = new Uint8Array(capacity);
    this.values = isText ? NO_FLOATS : new Float64Array(capacity);
    this.scales = isText ? NO_INTEGERS : new Int32Array(capacity);
    this.nanos = this.scales;
    this.starts = isText ? new Int32Array(capacity) : NO_INTEGERS;
    this.ends = isText ? new Int32Array(capacity) : NO_INTEGERS;
  }

  /** The vector's own bytes. After appending a row's text to them, call `closeText`. */
  get bytes(): ByteBuffer {
    this.own ??= new ByteBuffer();
    return this.own;
  }

  clear(): this {
    if (this.hasNulls) this.nulls.fill(0);
    this.hasNulls = false;
    if (this.own) this.own.length = 0;
    return this;
  }

  setNull(row: number): void {
    this.nulls[row] = 1;
    this.hasNulls = true;
  }

  /** Makes each selected row null that is null in the other vector. */
  addNulls({ hasNulls, nulls }: Vector, { rows, count }: Selection): void {
    if (!hasNulls) return;
    for (let at = 0; at < count; at++) this.nulls[rows[at]] |= nulls[rows[at]];
    this.hasNulls = true;
  }

  text(row: number): ByteText {
    if (this.viewed?.view !== this.view) this.viewed = { view: this.view, bytes: bufferOf(this.view) };
    return this.viewed.bytes.toString('latin1', this.starts[row], this.ends[row]);
  }

  setText(row: number, text: ByteText): void {
    const { length } = this.bytes;
    this.bytes.appendText(text);
    this.closeText(row, length);
  }

  /** Sets a row's text to the bytes that have been appended to the vector's own buffer since `start`. */
  closeText(row: number, start: number): void {
    this.view = this.bytes.view;
    this.starts[row] = start;
    this.ends[row] = this.bytes.length;
  }

  bigAt(row: number): bigint {
    return Number.isNaN(this.values[row]) ? this.bigs[row] : BigInt(this.values[row]);
  }

  setDecimal(row: number, digits: bigint, scale: number): void {
    const value = Number(digits);
    const isSafe = Math.abs(value) <= MOST_SAFE;
    this.values[row] = isSafe ? value : Number.NaN;
    this.scales[row] = scale;
    if (!isSafe) this.bigs[row] = digits;
  }

  /** Copies a value of the same kind, or a null, to a row that has not been set since `clear`. */
  copy(row: number, from: Vector, fromRow = row): void {
    if (from.nulls[fromRow] === 1) this.setNull(row);
    else if (this.kind === 'text') {
      const { length } = this.bytes;
      this.bytes.append(from.view, from.starts[fromRow], from.ends[fromRow]);
      this.closeText(row, length);
    } else {
      this.values[row] = from.values[fromRow];
      this.scales[row] = from.scales[fromRow];
      if (this.kind === 'decimal' && Number.isNaN(this.values[row])) this.bigs[row] = from.bigs[fromRow];
    }
  }
}

/** An expression, or a part of one, that is ready to be evaluated on one batch. */
export interface Evaluator {
  readonly vector: Vector;
  /** Fills the vector at the selected rows, and returns it. */
  evaluate(selection: Selection): Vector;
}
