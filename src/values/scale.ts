// A scale says how to read the columns that are compared with each other: as numbers, times, durations, addresses or
// text. The scale is inferred once, from the first rows of those columns.
import { JoinError, type Place } from '../base/errors.js';
import type { ByteText } from '../base/text.js';
import { parseBlock } from './addresses.js';
import { parseDuration } from './durations.js';
import { misfit } from './misfits.js';
import { isNumber } from './numbers.js';
import { trimmed } from './text.js';
import { type TimeOptions, type TimeShape, timeShaper } from './times.js';

export type ValueKind = 'number' | 'time' | 'duration' | 'address' | 'text';

/** The options --compare, --time-format and --time-zone. */
export interface ValueOptions extends TimeOptions {
  compare?: ValueKind;
  /**
   * True if --compare, --time-format and --time-zone were given for other columns. They then apply only if these cells
   * can't be read without them.
   */
  areHints?: boolean;
}

/**
 * Says how the cells of compared columns are read as values. It is plain data, so that a job can carry it to threads
 * and tasks.
 */
export interface Scale extends TimeOptions, Partial<TimeShape> {
  /** The kind of the values. It is absent if the first rows hold only nulls, and any later value is then an error. */
  kind?: ValueKind;
  /** Under --compare address, an integer is an IPv4 address too. */
  takesIntegers?: boolean;
  /** The numbers are positions that count from 0, and are read as if they counted from 1. */
  shifted?: boolean;
}

function commonest<Item>(items: (Item | undefined)[]): Item | undefined {
  const counts = new Map<Item, number>();
  for (const item of items) if (item !== undefined) counts.set(item, (counts.get(item) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0];
}

/**
 * Infers the scale from a sample of cells that are not null. The majority decides, and an odd cell is refused later,
 * when its line is known. `place` is the first cell's file and line, for the error if no cell is of any known kind.
 */
export function findScale(sample: ByteText[], options: ValueOptions, place?: Place): Scale {
  const { compare, timeFormat, timeZone, areHints } = options;
  const cells = sample.map(trimmed).filter((cell) => !/^(?:[+-]?inf(?:inity)?)?$/i.test(cell));
  const shapeOf = timeShaper(options);
  const kindOf = (cell: ByteText): ValueKind | undefined => {
    if (isNumber(cell)) return timeFormat !== undefined && shapeOf(cell) ? 'time' : 'number';
    if (shapeOf(cell)) return 'time';
    if (parseBlock(cell)) return 'address';
    // A cell such as 5m may be metres or millions, so only the spellings that programs give durations are guessed.
    return /P|day/.test(cell) && parseDuration(cell) ? 'duration' : undefined;
  };

  const said = compare ?? (timeFormat === undefined ? undefined : 'time');
  const kind = said && !areHints ? said : (commonest(cells.map(kindOf)) ?? (cells.length > 0 ? said : undefined));
  if (kind === undefined && cells.length > 0) {
    const { reason, remedy } = misfit(cells[0], {});
    throw new JoinError('BAD_ROW', reason, remedy, place);
  }
  if (compare === 'address' && kind === compare) return { kind, takesIntegers: true };
  if (kind !== 'time') return { kind };
  const shapes = cells.map(shapeOf);
  const dated = commonest(shapes.map((shape) => shape?.dated)) ?? true;
  return { kind, timeFormat, timeZone, dated, zoned: commonest(shapes.map((shape) => shape?.zoned)) ?? false };
}
