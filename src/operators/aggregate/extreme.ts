// Computes `min`, `max`, `first` and `last`, which all keep the cell of one row.
//
// Each group has its best cell so far, and two numbers that rank it, called major and minor. They hold a value's
// nearest double, a time's seconds and nanoseconds, the first bytes of a text, or the row's number in its table. Most
// rows are rejected by those numbers alone, and cells are compared only on a tie. Of equal values that are spelled
// differently, such as 1.0 and 1.00, the last in byte order wins.
//
// The numbers and a short cell lie together in one record, on which the kernel can work too.
// `kernel/regions/aggregates.ts` has its layout. Once a group has had a longer cell, its record points into a buffer of
// long cells.
import { ByteBuffer } from '../../base/byte-buffer.js';
import { compareBytes, copyBytes, textAt } from '../../base/bytes.js';
import { NULL_CELL } from '../../base/escapes.js';
import { doubleAt } from '../../expressions/decimals.js';
import type { Expression, Kind } from '../../expressions/expression.js';
import { valueWriter } from '../../expressions/spell.js';
import type { Vector } from '../../expressions/vectors.js';
import { CELLS } from '../../formats/spelling.js';
import * as region from '../../kernel/regions/aggregates.js';
import { rankOf } from '../../values/ranks.js';
import { trimmed } from '../../values/text.js';
import type { Accumulator, GroupedRows, Lane, LaneUse } from './accumulator.js';
import { type CellWriter, compareCells } from './cell-texts.js';
import type { GroupMemory } from './group-memory.js';
import type { Aggregate } from './grouping.js';
import { appendBytes, appendDouble, appendWhole, type StateReader } from './state-codec.js';

/** The number of a text's leading bytes that are packed into a double for quick comparison. */
const RANKED_BYTES = 6;

/** The number of groups for which the kernel's memory can hold the states of four aggregates such as `min` or `max`. */
export const RECORDS_IN_KERNEL = 2 ** 16;
/**
 * When the list of `min` or `max` records outgrows this length, it grows straight to RECORDS_IN_KERNEL, because the
 * kernel's memory is never reclaimed and each smaller copy would be wasted.
 */
const FEW_RECORDS = 2 ** 12;

const { EXTREME_BYTES, EXTREME_MAJOR, EXTREME_MINOR, EXTREME_LENGTH, EXTREME_CELL, EXTREME_ROOM } = region;

// If a cell is too long for its record, the record holds the cell's offset and capacity in the buffer of long cells.
const LONG_START = EXTREME_CELL;
const LONG_ROOM = EXTREME_CELL + 4;

export class Extreme implements Accumulator {
  readonly bytesEach = EXTREME_BYTES;
  private list = new Int32Array(0);
  private records = new DataView<ArrayBufferLike>(this.list.buffer);
  private readonly longCells = new ByteBuffer();
  /** The byte range of the cell that `findCell` found last. */
  private cellStart = 0;
  private cellEnd = 0;
  private readonly candidate = new ByteBuffer();
  /** The direction of the comparison: 1 if the greatest value wins, and -1 if the least does. */
  private readonly sign: number;
  private readonly ranksBy: Kind | 'place';
  private readonly writeCell: CellWriter;

  constructor({ name, value, shown = value }: Aggregate) {
    this.sign = name === 'max' || name === 'last' ? 1 : -1;
    this.ranksBy = name === 'first' || name === 'last' ? 'place' : (value as Expression).type.kind;
    this.writeCell = valueWriter((shown as Expression).type, CELLS);
  }

  get bytes(): number {
    return this.longCells.length;
  }

  resize(groups: number, memory: GroupMemory): void {
    const records = memory.kernel && groups > FEW_RECORDS ? Math.max(groups, RECORDS_IN_KERNEL) : groups;
    const length = (records * EXTREME_BYTES) / 4;
    if (length <= this.list.length) return;
    this.list = memory.resized(this.list, length);
    this.records = new DataView(this.list.buffer, this.list.byteOffset, this.list.byteLength);
  }

  clear(groups: number): void {
    this.list.fill(0, 0, (groups * EXTREME_BYTES) / 4);
    this.longCells.length = 0;
  }

  add(chosen: GroupedRows, value: Vector, shown = value): void {
    for (let at = 0; at < chosen.count; at++) this.addRow(chosen.rows[at], chosen, value, shown);
  }

  addRow(row: number, { groups, ordinals }: GroupedRows, value: Vector, shown: Vector): void {
    const { ranksBy, candidate } = this;
    const isNull = value.hasNulls && value.nulls[row] === 1;
    if (isNull && ranksBy !== 'place') return;
    const record = EXTREME_BYTES * groups[row];
    let major = ranksBy === 'place' ? ordinals[row] : majorOf(ranksBy, value, row);
    let minor = isTime(ranksBy) ? value.nanos[row] : 0;
    // NaN is greater than any other double.
    if (Number.isNaN(major)) [major, minor] = [Infinity, 1];
    const order = this.orderOf(record, major, minor);
    if (order < 0) return;
    candidate.length = 0;
    if (isNull) candidate.appendText(NULL_CELL);
    else this.writeCell(candidate, shown, row);
    if (order > 0 || this.winsTie(record, candidate.view, 0, candidate.length))
      this.keep(record, major, minor, candidate.view, 0, candidate.length);
  }

  /** Fills in the two numbers by which the kernel compares each row with its group's best so far. */
  rank({ rows, count, ordinals }: GroupedRows, value: Vector, majors: Float64Array, minors: Int32Array): void {
    const { ranksBy } = this;
    if (isTime(ranksBy)) minors.set(value.nanos);
    else minors.fill(0);
    if (ranksBy !== 'decimal' && ranksBy !== 'text') majors.set(ranksBy === 'place' ? ordinals : value.values);
    else for (let at = 0; at < count; at++) majors[rows[at]] = majorOf(ranksBy, value, rows[at]);
  }

  save(group: number, out: ByteBuffer): void {
    const record = EXTREME_BYTES * group;
    const minor = this.records.getInt32(record + EXTREME_MINOR, true);
    appendWhole(out, minor);
    if (minor === 0) return;
    appendDouble(out, this.records.getFloat64(record + EXTREME_MAJOR, true));
    appendBytes(out, this.findCell(record), this.cellStart, this.cellEnd);
  }

  merge(group: number, from: StateReader): void {
    const record = EXTREME_BYTES * group;
    const minor = from.whole() - 1;
    if (minor < 0) return;
    const major = from.double();
    const start = from.bytes();
    const order = this.orderOf(record, major, minor);
    if (order > 0 || (order === 0 && this.winsTie(record, from.view, start, from.at)))
      this.keep(record, major, minor, from.view, start, from.at);
  }

  write(group: number, out: ByteBuffer): void {
    const record = EXTREME_BYTES * group;
    if (this.records.getInt32(record + EXTREME_MINOR, true) === 0) out.appendText(NULL_CELL);
    else out.append(this.findCell(record), this.cellStart, this.cellEnd);
  }

  lane(use: LaneUse): Lane | undefined {
    const readsCells = use === 'save' || use === 'write';
    return readsCells && this.longCells.length > 0 ? undefined : { lists: [this.list], kind: this.sign };
  }

  /** Returns the view in which a record's cell lies, and sets `cellStart` and `cellEnd`. */
  private findCell(record: number): DataView {
    const { records } = this;
    const length = records.getInt32(record + EXTREME_LENGTH, true);
    this.cellStart = length < 0 ? records.getInt32(record + LONG_START, true) : record + EXTREME_CELL;
    this.cellEnd = this.cellStart + (length < 0 ? ~length : length);
    return length < 0 ? this.longCells.view : records;
  }

  /**
   * Compares a row's two ranking numbers with those of its group's best row. The result is positive if the new row
   * wins, negative if it loses, and zero on a tie.
   */
  private orderOf(record: number, major: number, minor: number): number {
    const ownMinor = this.records.getInt32(record + EXTREME_MINOR, true) - 1;
    if (ownMinor < 0) return 1;
    const own = this.records.getFloat64(record + EXTREME_MAJOR, true);
    const order = major === own ? minor - ownMinor : major > own ? 1 : -1;
    return (this.sign * order) | 0;
  }

  private winsTie(record: number, view: DataView, start: number, end: number): boolean {
    const cells = this.findCell(record);
    const { cellStart: ownStart, cellEnd: ownEnd } = this;
    if (this.ranksBy === 'text') return this.sign * compareCells(view, start, end, cells, ownStart, ownEnd) > 0;
    const order = compareBytes(view, start, end, cells, ownStart, ownEnd);
    if (order === 0 || this.ranksBy !== 'decimal') return order > 0;
    // Two different long decimals may round to the same double, so a tie is settled by their exact values.
    const [rank = '', ownRank = ''] = [textAt(view, start, end), textAt(cells, ownStart, ownEnd)].map((cell) =>
      rankOf(trimmed(cell)),
    );
    return rank === ownRank ? order > 0 : this.sign > 0 === rank > ownRank;
  }

  private keep(record: number, major: number, minor: number, view: DataView, start: number, end: number): void {
    const { records } = this;
    const length = end - start;
    const wasLong = records.getInt32(record + EXTREME_LENGTH, true) < 0;
    const isLong = wasLong || length > EXTREME_ROOM;
    if (length > (wasLong ? records.getInt32(record + LONG_ROOM, true) : EXTREME_ROOM)) this.makeRoom(record, length);
    records.setFloat64(record + EXTREME_MAJOR, major, true);
    records.setInt32(record + EXTREME_MINOR, minor + 1, true);
    records.setInt32(record + EXTREME_LENGTH, isLong ? ~length : length, true);
    const cells = this.findCell(record);
    copyBytes(view, start, length, cells, this.cellStart);
  }

  /**
   * Allocates space for a long cell. The size is a power of two, so the space that a group abandons is less than what
   * it holds.
   */
  private makeRoom(record: number, length: number): void {
    const { records, longCells } = this;
    const room = 1 << (32 - Math.clz32(length));
    longCells.reserve(room);
    records.setInt32(record + LONG_START, longCells.length, true);
    records.setInt32(record + LONG_ROOM, room, true);
    longCells.length += room;
  }
}

const isTime = (kind: string): boolean =>
  kind === 'timestamp' || kind === 'time' || kind === 'interval' || kind === 'date';

function majorOf(kind: Kind, value: Vector, row: number): number {
  if (kind === 'decimal') return doubleAt(value, row);
  if (kind !== 'text') return value.values[row];
  const { view, starts, ends } = value;
  let major = 0;
  for (let at = starts[row], end = at + RANKED_BYTES; at < end; at++)
    major = 256 * major + (at < ends[row] ? view.getUint8(at) : 0);
  return major;
}
