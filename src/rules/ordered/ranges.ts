// Reads the compared cells of a row as a range. A single value is a range that holds only itself.
import { NULL_CELL } from '../../base/escapes.js';
import { type ByteText, shown } from '../../base/text.js';
import type { Kernel } from '../../kernel/kernel.js';
import { parseBlock } from '../../values/addresses.js';
import type { Misfit } from '../../values/misfits.js';
import type { Scale } from '../../values/scale.js';
import { trimmed } from '../../values/text.js';
import { isMisfit, isNullValue, type Value, ValueReader } from '../../values/values.js';
import type { Condition } from './condition.js';

/** What a table's compared columns hold: one value, one CIDR block, or the low and the high end of a range. */
export type Role = 'value' | 'block' | 'ends';

export function roleOf({ kind }: Condition, table: number, columns: number): Role {
  if (kind === 'as-of' || (kind === 'between' && table === 0)) return 'value';
  return columns === 1 ? 'block' : 'ends';
}

/** A range of values. It is unbounded on a side whose end is absent. */
export interface Range {
  low?: Value;
  high?: Value;
  holdsHigh: boolean;
}

export const LOW = 0;
export const HIGH = 1;
export type End = typeof LOW | typeof HIGH;

/** The spellings of an infinite low end and an infinite high end, as Postgres, pandas and floats write them. */
const INFINITE = [/^-inf(?:inity)?$/i, /^\+?inf(?:inity)?$/i];

export class RangeReader {
  readonly values: ValueReader;

  /** `nullMarkers` has a marker for each of a row's compared cells. */
  constructor(
    scale: Scale,
    readonly role: Role,
    readonly halfOpen: boolean,
    readonly nullMarkers: ByteText[],
    kernel?: Kernel,
  ) {
    this.values = new ValueReader(scale, kernel);
  }

  /**
   * Reads a row's compared cells as a range. It returns null if the row can match nothing, because its value is null or
   * its range is empty.
   */
  read(cells: ByteText[]): Range | null | Misfit {
    if (this.role === 'block') return this.isNull(cells, 0) ? null : readBlock(trimmed(cells[0]));
    const low = this.isNull(cells, 0) || this.isInfinite(cells, LOW) ? undefined : this.values.read(cells[0]);
    if (isMisfit(low)) return low;
    if (this.role === 'value') return low === undefined ? null : { low, high: low, holdsHigh: true };

    const high = this.isNull(cells, 1) || this.isInfinite(cells, HIGH) ? undefined : this.values.read(cells[1]);
    if (isMisfit(high)) return high;
    const dayAfter = high === undefined || this.halfOpen ? undefined : this.values.times?.after(trimmed(cells[1]));
    const range = { low, high: dayAfter ?? high, holdsHigh: !this.halfOpen && dayAfter === undefined };
    const [start, end] = [this.sortText(range, LOW), this.sortText(range, HIGH)];
    if (start < end) return range;
    if (start === end && this.halfOpen) return null;
    return {
      reason: `the range from ${shown(cells[0])} to ${shown(cells[1])} ends before it starts`,
      remedy:
        'Mend the row, or check that the low end is named first. An open end is a null: in CSV or TSV, an empty cell or what --null names.',
    };
  }

  /**
   * Returns text whose byte order is the order of the ends of ranges. A high end sorts as the first place beyond its
   * range.
   */
  sortText({ low, high, holdsHigh }: Range, end: End): ByteText {
    if (end === LOW) return low === undefined ? '' : this.values.sortText(low);
    return high === undefined ? '\u0100' : this.values.sortText(high) + (holdsHigh ? '!' : '');
  }

  private isInfinite(cells: ByteText[], end: End): boolean {
    return this.role === 'ends' && this.values.scale.kind !== 'text' && INFINITE[end].test(trimmed(cells[end]));
  }

  private isNull(cells: ByteText[], cell: number): boolean {
    const [text, marker] = [cells[cell], this.nullMarkers[cell]];
    if (this.values.scale.kind !== 'text') return isNullValue(text, marker);
    return text === NULL_CELL || (marker !== NULL_CELL && (text === '' || text === '\\N' || text === marker));
  }
}

function readBlock(cell: ByteText): Range | Misfit {
  const block = parseBlock(cell);
  if (block) return { low: String(block[0]), high: String(block[1]), holdsHigh: true };
  return {
    reason: `${shown(cell)} is not a CIDR block, such as 192.0.2.0/24`,
    remedy:
      'A range in one column is a block of addresses. Any other range takes two columns, as in --between sold=from,to.',
  };
}
