// Reads the compared cells at the start of each scanned row as values in fixed point. The kernel parses the usual
// spellings, and `CellValues.read` parses the rows that the kernel hands back.
import { findByte, textAt } from '../../base/bytes.js';
import { FIELD_SEPARATOR, unescapeCell } from '../../base/escapes.js';
import type { ByteText } from '../../base/text.js';
import { VALUES_REGION } from '../../kernel/area.js';
import type { Kernel } from '../../kernel/kernel.js';
import { OPEN } from '../../kernel/ordered.js';
import { MARKER_BYTES, NULL_MARKERS } from '../../kernel/regions/values.js';
import { ONE_BLOCK, ONE_VALUE, TWO_CLOSED_ENDS, TWO_HALF_OPEN_ENDS, UNREAD_KIND } from '../../kernel/scales.js';
import { isHalfOpen, isShifted } from '../../rules/ordered/condition.js';
import { type End, type Range, RangeReader, roleOf } from '../../rules/ordered/ranges.js';
import { justAbove, storeValue } from '../../values/fixed-point.js';
import type { Misfit } from '../../values/misfits.js';
import { isMisfit } from '../../values/values.js';
import type { ValueBatch } from './batch.js';
import type { OrderedJob } from './ordering.js';

// The values of short cells are cached, because dates repeat and are slow to parse under --time-format.
const MOST_REMEMBERED = 1 << 14;
const LONGEST_REMEMBERED = 24;

const NULL_VALUE = new Float64Array(0);

export class CellValues {
  readonly reader: RangeReader;
  private readonly remembered = new Map<ByteText, Float64Array>();
  /** The null markers in the kernel's layout. They are absent if the kernel can read none of this table's values. */
  private readonly kernelMarkers?: Buffer;
  private readonly form: number;

  constructor({ ordering: { condition, scale, nullMarkers } }: OrderedJob, table: number, kernel?: Kernel) {
    const markers = nullMarkers[table];
    const role = roleOf(condition, table, markers.length);
    const halfOpen = isHalfOpen(condition, table);
    this.reader = new RangeReader({ ...scale, shifted: isShifted(condition, table) }, role, halfOpen, markers, kernel);
    this.form = { value: ONE_VALUE, block: ONE_BLOCK, ends: halfOpen ? TWO_HALF_OPEN_ENDS : TWO_CLOSED_ENDS }[role];
    if (this.reader.values.kernelScale === UNREAD_KIND || markers.some(({ length }) => length > MARKER_BYTES - 4))
      return;
    this.kernelMarkers = Buffer.alloc(2 * MARKER_BYTES);
    for (const [cell, marker] of markers.entries()) {
      this.kernelMarkers.write(marker, this.kernelMarkers.writeInt32LE(marker.length, cell * MARKER_BYTES), 'latin1');
    }
  }

  /**
   * Returns a function that has the kernel read the batch's values from a given row on. That function returns the first
   * row that the kernel could not read.
   */
  kernelReader({ kernel, count }: ValueBatch, keepsCells: boolean): (from: number) => number {
    if (!kernel || !this.kernelMarkers) return (from) => from;
    kernel.bytes.set(this.kernelMarkers, kernel.address + VALUES_REGION + NULL_MARKERS);
    return (from) => kernel.wasm.readRanges(from, count, this.reader.values.kernelScale, this.form, keepsCells);
  }

  /**
   * Reads one row's compared cells into the batch, and moves the row's start past them. Returns false if the row has no
   * value, and the reason if a cell cannot be read.
   */
  read({ view, cellStarts, starts, ends, lows, highs }: ValueBatch, row: number): boolean | Misfit {
    const { remembered } = this;
    const first = findByte(FIELD_SEPARATOR, view, cellStarts[row], ends[row]);
    const last = this.reader.role === 'ends' ? findByte(FIELD_SEPARATOR, view, first + 1, ends[row]) : first;
    starts[row] = Math.min(last + 1, ends[row]);
    const cells = textAt(view, cellStarts[row], last);
    let values = remembered.get(cells);
    if (values === undefined) {
      const range = this.readText(cells);
      if (isMisfit(range)) return range;
      values = range === null ? NULL_VALUE : this.inFixedPoint(range);
      if (remembered.size < MOST_REMEMBERED && cells.length <= LONGEST_REMEMBERED) remembered.set(cells, values);
    }
    if (values === NULL_VALUE) return false;
    lows[2 * row] = values[0];
    lows[2 * row + 1] = values[1];
    highs[2 * row] = values[2];
    highs[2 * row + 1] = values[3];
    return true;
  }

  /** Returns a row's exact range, parsed from the text of its compared cells. The row must still have those cells. */
  rangeOf({ view, cellStarts, starts }: ValueBatch, row: number): Range {
    return this.readText(textAt(view, cellStarts[row], starts[row])) as Range;
  }

  sortText(batch: ValueBatch, row: number, end: End): ByteText {
    return this.reader.sortText(this.rangeOf(batch, row), end);
  }

  private readText(cells: ByteText): Range | null | Misfit {
    return this.reader.read(cells.split('\x11').map(unescapeCell));
  }

  private inFixedPoint({ low, high, holdsHigh }: Range): Float64Array {
    const { kind } = this.reader.values.scale;
    const values = Float64Array.of(-OPEN, 0, OPEN, 0);
    if (low !== undefined) storeValue(values, 0, low, kind);
    if (high === undefined || this.reader.role === 'value') return values;
    storeValue(values, 2, high, kind);
    if (holdsHigh) values[3] = justAbove(values[3]);
    return values;
  }
}
