// Describes a sampled column as a candidate for a key: what kind of values it has, and what they become under options
// such as --trim.
import type { ByteText } from '../../base/text.js';
import { loosenerOf, REMEDIES, type Remedy } from '../near-misses.js';
import { type ColumnSample, spread } from './column-sample.js';
import { type ColumnName, columnName } from './names.js';

export interface SampledColumn {
  /** The column's number in its table, counted from 0. */
  index: number;
  name?: ByteText;
  cells: ColumnSample;
  /**
   * The comparison option, such as --numeric, that need not be suggested for this column, because a typed number or
   * time is always compared by value.
   */
  implied?: Remedy;
  /** Set if the key is not the whole cell, but one of the parts between its separators, counted from 1. */
  part?: { separator: string; number: number };
}

export interface SampledTable {
  /** The name of the table's file, without the ending. */
  name?: string;
  columns: SampledColumn[];
}

/**
 * The kind of a column's values. A `code` is text so short that most possible values are in use, as with the two
 * letters of a country or an airline.
 */
export type Kind = 'integer' | 'fraction' | 'time' | 'code' | 'text';

const KIND_PATTERNS: [Kind, RegExp][] = [
  [
    'time',
    /^(?:\d{4}[-/]\d\d?[-/]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?:\d\d)(?![\d-])|^(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:[0-2]\d|3[01])$/,
  ],
  ['integer', /^[-+]?\d{1,15}(?:\.0*)?$/],
  ['fraction', /^[-+]?\d*\.\d+(?:e[-+]?\d+)?$/i],
  ['code', /^[a-z\d]{1,3}$/i],
];

const JUDGED_VALUES = 200;
/** Text that is longer than this on average is prose, which is compared only as it is. */
const LONGEST_LOOSENED = 60;

export class KeyColumn {
  readonly kind: Kind;
  readonly words: ColumnName;
  /** A sorted sample of the column's distinct whole numbers. */
  readonly quantiles: number[];
  readonly hasSpaces: boolean;
  /** For a column of times, the pattern of each sampled value, with a 9 in place of each digit. */
  readonly spellings: string[];
  /** Whether the column's values are compared only as they are, and never loosened by an option such as --trim. */
  isFixed: boolean;
  private loosestCells?: ColumnSample;
  private readonly loosenings = new Map<string, ColumnSample>();

  constructor(
    readonly sampled: SampledColumn,
    table: SampledTable,
  ) {
    const judged = spread(sampled.cells.values, JUDGED_VALUES).map((value) => value.trim());
    const kinds = judged.map((value) => KIND_PATTERNS.find(([, pattern]) => pattern.test(value))?.[0] ?? 'text');
    const shareOf = (...wanted: Kind[]): number => kinds.filter((kind) => wanted.includes(kind)).length / kinds.length;
    this.kind = kindOf(shareOf);
    this.words = columnName(sampled.name, sampled.index, table.name);
    this.quantiles = judged
      .filter((_, index) => kinds[index] === 'integer')
      .map(Number)
      .sort((a, b) => a - b);
    this.hasSpaces = this.kind === 'text' && 2 * judged.filter((value) => value.includes(' ')).length > judged.length;
    this.spellings = this.kind === 'time' ? judged.map((value) => value.replace(/\d/g, '9')) : [];
    this.isFixed = judged.join('').length > LONGEST_LOOSENED * judged.length;
  }

  /** Returns the column's cells as a join with these options would compare them. */
  under(remedies: Remedy[]): ColumnSample {
    if (remedies.length === 0 || this.isFixed) return this.sampled.cells;
    const name = remedies.join();
    const cells = this.loosenings.get(name) ?? this.sampled.cells.map(loosenerOf(remedies));
    this.loosenings.set(name, cells);
    return cells;
  }

  get loosest(): ColumnSample {
    this.loosestCells ??= this.under(REMEDIES);
    return this.loosestCells;
  }
}

/**
 * Marks the columns of times to be compared as plain text if all of them are spelled alike. Parsing them would be slow,
 * and would gain nothing.
 */
export function keepTimesOfOneSpelling(columns: KeyColumn[]): void {
  const times = columns.filter(({ kind }) => kind === 'time');
  if (new Set(times.flatMap(({ spellings }) => spellings)).size === 1)
    for (const column of times) column.isFixed = true;
}

function kindOf(shareOf: (...kinds: Kind[]) => number): Kind {
  if (shareOf('time') > 0.7) return 'time';
  if (shareOf('integer', 'fraction', 'time') > 0.6) return shareOf('fraction') > 0.2 ? 'fraction' : 'integer';
  return shareOf('code', 'integer') > 0.8 ? 'code' : 'text';
}

const SEPARATORS = [...'.@-_/:|#'];

/**
 * Returns the parts of a column whose cells are all made like `AD.06` or `ann@example.org`, as columns of their own.
 */
export function partsOf({ kind, hasSpaces, sampled }: KeyColumn): SampledColumn[] {
  if (kind !== 'text' || hasSpaces || sampled.implied) return [];
  const judged = spread(sampled.cells.values, JUDGED_VALUES);
  const partsIn = (separator: string): boolean =>
    judged.filter((value) => value.split(separator).length === 2).length >= 0.9 * judged.length;
  return SEPARATORS.filter(partsIn).flatMap((separator) =>
    [1, 2].map((number) => ({
      ...sampled,
      cells: sampled.cells.map((value) => value.split(separator)[number - 1] ?? ''),
      part: { separator, number },
    })),
  );
}
