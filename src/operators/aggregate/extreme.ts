// `min`, `max`, `first` and `last`, which all keep the cell of one row.
//
// Each group has its best cell, and two numbers that rank it: a value's nearest double, a time's seconds and nanoseconds,
// the first bytes of a text, or the row's place in its table. Most rows lose by those alone. Only if they tie are the cells
// compared. Of equal values that are spelled differently, such as 1.0 and 1.00, the last in byte order wins.
import { ByteBuffer } from '../../base/byte-buffer.js';
import { compareBytes, copyBytes, textAt } from '../../base/bytes.js';
import { NULL_CELL } from '../../base/escapes.js';
import { doubleAt } from '../../expressions/decimals.js';
import type { Expression, Kind } from '../../expressions/expression.js';
import { valueWriter } from '../../expressions/spell.js';
import type { Vector } from '../../expressions/vectors.js';
import { CELLS } from '../../formats/spelling.js';
import { rankOf } from '../../values/ranks.js';
import { trimmed } from '../../values/text.js';
import type { Accumulator, GroupedRows } from './accumulator.js';
import { type CellWriter, compareCells } from './cell-texts.js';
import type { GroupMemory } from './group-memory.js';
import type { Aggregate } from './grouping.js';
import { appendBytes, appendDouble, appendWhole, type StateReader } from './state-codec.js';

/** So many bytes of a text fit in a double. */
const RANKED_BYTES = 6;

export class Extreme implements Accumulator {
  readonly bytesEach = 28;
  private majors = new Float64Array(0);
  private minors = new Int32Array(0);
  /** Where each group's cell lies in `cells`. A group with no cell ends at 0. */
  private starts = new Int32Array(0);
  private ends = new Int32Array(0);
  private readonly cells = new ByteBuffer();
  private readonly candidate = new ByteBuffer();
  /** This is 1 if the greatest wins, and -1 if the least does. */
  private readonly sign: number;
  private readonly ranksBy: Kind | 'place';
  private readonly writeCell: CellWriter;

  constructor({ name, value, shown = value }: Aggregate) {
    this.sign = name === 'max' || name === 'last' ? 1 : -1;
    this.ranksBy = name === 'first' || name === 'last' ? 'place' : (value as Expression).type.kind;
    this.writeCell = valueWriter((shown as Expression).type, CELLS);
  }

  get bytes(): number {
    return this.cells.length;
  }

  resize(groups: number, memory: GroupMemory): void {
    this.majors = memory.resized(this.majors, groups);
    this.minors = memory.resized(this.minors, groups);
    this.starts = memory.resized(this.starts, groups);
    this.ends = memory.resized(this.ends, groups);
  }

  clear(groups: number): void {
    this.ends.fill(0, 0, groups);
    this.cells.length = 0;
  }

  add({ rows, count, groups, ordinals }: GroupedRows, value: Vector, shown = value): void {
    const { ranksBy, candidate } = this;
    for (let at = 0; at < count; at++) {
      const row = rows[at];
      const isNull = value.hasNulls && value.nulls[row] === 1;
      if (isNull && ranksBy !== 'place') continue;
      let major = ranksBy === 'place' ? ordinals[row] : majorOf(ranksBy, value, row);
      let minor = isTime(ranksBy) ? value.nanos[row] : 0;
      // NaN is greater than any other double.
      if (Number.isNaN(major)) [major, minor] = [Infinity, 1];
      const order = this.orderOf(groups[row], major, minor);
      if (order < 0) continue;
      candidate.length = 0;
      if (isNull) candidate.appendText(NULL_CELL);
      else this.writeCell(candidate, shown, row);
      if (order > 0 || this.winsTie(groups[row], candidate.view, 0, candidate.length))
        this.keep(groups[row], major, minor, candidate.view, 0, candidate.length);
    }
  }

  save(group: number, out: ByteBuffer): void {
    appendWhole(out, this.ends[group] === 0 ? 0 : 1 + this.minors[group]);
    if (this.ends[group] === 0) return;
    appendDouble(out, this.majors[group]);
    appendBytes(out, this.cells.view, this.starts[group], this.ends[group]);
  }

  merge(group: number, from: StateReader): void {
    const minor = from.whole() - 1;
    if (minor < 0) return;
    const major = from.double();
    const start = from.bytes();
    const order = this.orderOf(group, major, minor);
    if (order > 0 || (order === 0 && this.winsTie(group, from.view, start, from.at)))
      this.keep(group, major, minor, from.view, start, from.at);
  }

  write(group: number, out: ByteBuffer): void {
    if (this.ends[group] === 0) out.appendText(NULL_CELL);
    else out.append(this.cells.view, this.starts[group], this.ends[group]);
  }

  /** The result is above zero if these numbers beat the group's, and below zero if they lose. */
  private orderOf(group: number, major: number, minor: number): number {
    if (this.ends[group] === 0) return 1;
    const own = this.majors[group];
    return this.sign * (major === own ? minor - this.minors[group] : major > own ? 1 : -1);
  }

  private winsTie(group: number, view: DataView, start: number, end: number): boolean {
    const cells = this.cells.view;
    const ownStart = this.starts[group];
    const ownEnd = this.ends[group];
    if (this.ranksBy === 'text') return this.sign * compareCells(view, start, end, cells, ownStart, ownEnd) > 0;
    const order = compareBytes(view, start, end, cells, ownStart, ownEnd);
    if (order === 0 || this.ranksBy !== 'decimal') return order > 0;
    // Two long decimals may have the same nearest double.
    const [rank = '', ownRank = ''] = [textAt(view, start, end), textAt(cells, ownStart, ownEnd)].map((cell) =>
      rankOf(trimmed(cell)),
    );
    return rank === ownRank ? order > 0 : this.sign > 0 === rank > ownRank;
  }

  /** A cell's room is a power of two, so a group leaves behind less than its longest cell takes. */
  private keep(group: number, major: number, minor: number, view: DataView, start: number, end: number): void {
    const { cells, starts, ends } = this;
    const length = end - start;
    if (ends[group] === 0 || length > cells.view.getInt32(starts[group] - 4, true)) {
      const room = 1 << (32 - Math.clz32(length));
      cells.reserve(4 + room);
      cells.view.setInt32(cells.length, room, true);
      starts[group] = cells.length + 4;
      cells.length += 4 + room;
    }
    copyBytes(view, start, length, cells.view, starts[group]);
    ends[group] = starts[group] + length;
    this.majors[group] = major;
    this.minors[group] = minor;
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
