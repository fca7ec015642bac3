// Chooses the types of the result's columns that are typed only after the last row, from summaries of their cells.
//
// A column of text gets a type only if that changes none of its cells. So no digit may be lost, no two cells that differ
// may become the same value, and a spelling that no program writes, such as `007`, is taken for a code and stays text.
import { shown } from '../../base/text.js';
import type { TypedName } from '../format.js';
import { type Summary, summariesOf } from './cell-traits.js';
import * as trait from './trait-layout.js';
import {
  type Column,
  type ColumnType,
  DOUBLE,
  FRACTION_DIGITS,
  INT64,
  isNumber,
  MOST_DECIMAL_DIGITS,
  STRING,
} from './types.js';

/** Excel keeps this many digits of a number. */
const WORKBOOK_DIGITS = 15;
const NAMES_SHOWN = 5;

/** The reasons why a column of numbers stays text, as the report words them. */
const REASONS = {
  spelling: 'some are spelled like codes, such as 007, +1 or 1e3',
  digits: "some have more digits than the result's format keeps",
  places: 'they differ in their decimal places, like 1.5 and 1.50',
};
type Reason = keyof typeof REASONS;

export interface Settled {
  columns: Column[];
  /**
   * The columns before their types were settled. Only those whose cells have to be respelled are still marked `late`.
   */
  respelled: Column[];
  notes: string[];
}

/**
 * Chooses the final type of each column whose type is inferred after the last row. `seen` has the summaries that
 * cell-traits.ts collected from the rows.
 */
export function settleTypes(format: TypedName, given: Column[], seen: string[]): Settled {
  const summaries = summariesOf(given, seen);
  const found = given.map(({ type }, column) => {
    if (!type.late) return undefined;
    if (type.former) return updatedType(type.former, summaries[column], format) ?? 'update';
    return type.kind === 'decimal'
      ? (decimalType(summaries[column]) ?? 'digits')
      : inferredType(summaries[column], format);
  });
  const columns = given.map(({ type: { late, nullMarker, former, ...type }, ...column }, at): Column => {
    const own = found[at];
    if (typeof own === 'object') return { ...column, type: own };
    return { ...column, type: late && type.kind === 'decimal' ? STRING : type };
  });
  const respelled = given.map((column, at) => {
    const late = typeof found[at] === 'object' && (summaries[at].traits & trait.NEEDS_RESPELLING) !== 0;
    return { ...column, type: { ...column.type, late } };
  });
  const noteOn = (reason: string, sentence: (listed: string) => string): string[] => {
    const names = given.filter((_, at) => found[at] === reason).map(({ name }) => shown(name));
    const more = names.length > NAMES_SHOWN ? ` and ${names.length - NAMES_SHOWN} more` : '';
    const listed = names.slice(0, NAMES_SHOWN).join(', ') + more;
    return names.length > 0 ? [`${sentence(listed)} A cast in --select gives a column a type.`] : [];
  };
  const notes = [
    ...Object.entries(REASONS).flatMap(([reason, text]) =>
      noteOn(reason, (listed) => `The numbers in ${listed} are written as text, because ${text}.`),
    ),
    ...noteOn(
      'update',
      (listed) => `The left table's type is lost in ${listed}, because some cells of --update do not fit it.`,
    ),
  ];
  return { columns, respelled, notes };
}

/** Returns the type that a column had before --update, or a wider one if the new cells need it and there is one. */
function updatedType(former: ColumnType, summary: Summary, format: TypedName): ColumnType | undefined {
  const { traits, wholeDigits, mostScale } = summary;
  if ((traits & trait.KINDS) === 0) return former;
  if ((traits & trait.KINDS) !== trait.NUMBER) {
    const found = inferredType(summary, format);
    if (typeof found !== 'object' || found.kind !== former.kind) return undefined;
    if (found.kind !== 'timestamp' || former.kind !== 'timestamp') return former;
    const fits = mostScale <= FRACTION_DIGITS[former.unit] && !(former.unit === 'ns' && traits & trait.FAR_YEAR);
    return found.utc !== former.utc ? undefined : fits ? former : found;
  }
  if (!isNumber(former) || traits & trait.ODD_SPELLING) return undefined;
  if (former.kind === 'float' || traits & trait.FLOAT_ONLY) return traits & trait.BEYOND_DOUBLE ? undefined : DOUBLE;
  if (former.kind === 'integer' && mostScale === 0 && !(traits & trait.BEYOND_INT64))
    return former.signed && 10 ** wholeDigits < 2 ** (former.bits - 1) ? former : INT64;
  if (former.kind !== 'decimal') return decimalType(summary);
  const formerWhole = former.precision - former.scale;
  if (wholeDigits <= formerWhole && mostScale <= former.scale) return former;
  return decimalType({
    ...summary,
    wholeDigits: Math.max(wholeDigits, formerWhole),
    mostScale: Math.max(mostScale, former.scale),
  });
}

/**
 * Returns the type that fits all the values seen in a column, or the reason why its numbers stay text. Returns
 * undefined for a column that has other text, values of several kinds, or no values.
 */
function inferredType(summary: Summary, format: TypedName): ColumnType | Reason | undefined {
  const { traits, mostScale } = summary;
  const kind = traits & trait.KINDS;
  if (kind === trait.NUMBER) return numberType(summary, format);
  if (kind === trait.BOOLEAN) return { kind: 'boolean' };
  if (kind === trait.DATE) return { kind: 'date' };
  if (kind !== trait.LOCAL_TIMESTAMP && kind !== trait.UTC_TIMESTAMP) return undefined;
  const unit = mostScale <= 3 ? 'ms' : mostScale <= 6 ? 'us' : 'ns';
  if (unit === 'ns' && traits & trait.FAR_YEAR) return undefined;
  return { kind: 'timestamp', unit, utc: kind === trait.UTC_TIMESTAMP };
}

/**
 * Returns the type for a column of numbers, or the reason why they stay text. Only Parquet has exact numbers: a
 * workbook holds doubles, and most readers of JSON make doubles of its numbers.
 */
function numberType(summary: Summary, format: TypedName): ColumnType | Reason {
  const { wholeDigits, leastScale, mostScale } = summary;
  const has = (traits: number): boolean => (summary.traits & traits) === traits;
  if (has(trait.ODD_SPELLING)) return 'spelling';
  const isRounded = has(trait.BEYOND_DOUBLE) || (format === 'xlsx' && wholeDigits > WORKBOOK_DIGITS);
  if (isRounded && format !== 'parquet') return 'digits';
  if (leastScale === mostScale && !has(trait.FLOAT_ONLY)) {
    // An integer beyond 64 bits is probably an id. It stays text, as many readers would round a decimal to a double.
    if (mostScale === 0) return has(trait.BEYOND_INT64) ? 'digits' : INT64;
    return decimalType(summary) ?? 'digits';
  }
  if (isRounded) return 'digits';
  const keepsSpellings = format === 'json' || format === 'jsonl';
  const mayMergeCells = has(trait.TRAILING_ZERO) || has(trait.INTEGER | trait.POINT_ZERO);
  return mayMergeCells && !keepsSpellings ? 'places' : DOUBLE;
}

function decimalType({ wholeDigits, mostScale: scale }: Summary): ColumnType | undefined {
  const precision = Math.max(wholeDigits, 1) + scale;
  return precision > MOST_DECIMAL_DIGITS ? undefined : { kind: 'decimal', precision, scale };
}
