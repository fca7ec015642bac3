// Decides how each part of a key is compared, from the types of its columns and from the options.
//
// A column that is typed as a number, a time or a duration makes its part one of that kind, unless --compare text is
// given. A part of text columns is text, unless --numeric or --compare says otherwise.
import { usageError } from '../base/errors.js';
import type { ByteText } from '../base/text.js';
import { type ColumnType, isNumber } from '../formats/typed/types.js';
import type { Spec } from '../options/spec.js';
import type { KeyColumn, KeyPart } from '../rules/keys.js';
import { parseDuration } from '../values/durations.js';
import { findScale } from '../values/scale.js';
import { timeShaper } from '../values/times.js';

/**
 * A column or an expression that is part of a key, with the name that the report gives it. Columns of CSV and TSV have
 * no `type`.
 */
export interface KeySource {
  label: string;
  type?: ColumnType;
  sample(): Promise<ByteText[]>;
}

type KeyScale = KeyPart['scale'];

const typeOf = ({ type }: KeySource): ColumnType | undefined => type;

function scaleOf(source: KeySource): KeyScale | undefined {
  const type = typeOf(source);
  if (type && isNumber(type)) return { kind: 'number' };
  if (type?.kind === 'duration') return { kind: 'duration' };
  if (type?.kind === 'date') return { kind: 'time', dated: true, zoned: false };
  if (type?.kind !== 'timestamp' && type?.kind !== 'time') return undefined;
  return { kind: 'time', dated: type.kind === 'timestamp', zoned: type.utc };
}

/**
 * Decides how one part of a key is compared. `sides` has each table's columns for that part. A side has several columns
 * if an earlier step of a chain merged them.
 */
export async function planKeyPart(sides: KeySource[][], spec: Spec): Promise<KeyPart> {
  const { compare, timeFormat, timeZone } = spec.keyValues;
  const all = sides.flat();
  const typed = compare === 'text' ? [] : all.filter(scaleOf);
  const typedTimes = typed.filter((source) => scaleOf(source)?.kind === 'time');
  const readsTimes = compare === 'time' && (typedTimes.length > 0 || typed.length < all.length);
  if (readsTimes && typedTimes.length === 0) {
    const cells = await sampleIfMost(all, timeShaper(spec.keyValues));
    if (cells) return { scale: { ...findScale(cells, spec.keyValues), kind: 'time' } };
  }
  if (compare === 'duration' && typed.length === 0 && (await sampleIfMost(all, parseDuration))) {
    return { scale: { kind: compare } };
  }
  // Under --compare time, a typed number such as 20240301 is parsed as a time, just as text would be.
  const deciding = readsTimes && typedTimes.length > 0 ? typedTimes : typed;
  if (deciding.length === 0) {
    const isNumeric = spec.rules.numeric || compare === 'number';
    return { scale: { kind: isNumeric ? 'number' : 'text' } };
  }
  const scale = commonScale(deciding, timeZone);
  const columns = sides.map((own) => columnOf(own, deciding));
  const types = all.map(typeOf);
  const isOneType = types.every((type) => type && type.kind === types[0]?.kind && !type.widened);
  // --time-zone is not applied if all columns are typed times that agree on having a zone. Applying it would refuse the
  // local times that occur twice when clocks go back.
  const needsZone = columns.includes('text') || deciding.some((source) => scaleOf(source)?.zoned !== scale.zoned);
  return {
    scale: scale.kind === 'time' && needsZone ? { ...scale, timeFormat, timeZone } : scale,
    columns,
    hasOneSpelling: isOneType && scale.kind !== 'number' && !needsZone,
  };
}

/**
 * Returns sampled cells of these key columns if `parse` accepts at least half of some column's cells, or if all the
 * columns are empty. Otherwise it returns undefined. This tells which parts of a key --compare should apply to.
 */
async function sampleIfMost(sources: KeySource[], parse: (cell: ByteText) => unknown) {
  const samples = [];
  for (const source of sources) samples.push(await source.sample());
  const filled = samples.filter((cells) => cells.length > 0);
  const fits = (cells: ByteText[]): boolean => 2 * cells.filter((cell) => parse(cell.trim())).length >= cells.length;
  return filled.length === 0 || filled.some(fits) ? filled.flat() : undefined;
}

function commonScale([first, ...others]: KeySource[], timeZone?: string): KeyScale {
  const scale = scaleOf(first) as KeyScale;
  for (const other of others) {
    const own = scaleOf(other) as KeyScale;
    const clash = `the key ${first.label} holds ${described(scale)}, and ${other.label} holds ${described(own)}`;
    if (own.kind !== scale.kind || own.dated !== scale.dated) {
      const asTimes =
        [own, scale]
          .map(({ kind }) => kind)
          .sort()
          .join() === 'number,time';
      throw usageError(
        clash,
        asTimes
          ? 'Give --compare time for dates such as 20240301, or --time-format %s for seconds since 1970.'
          : 'Check the columns, or give --compare text to compare their text.',
      );
    }
    if (own.zoned !== scale.zoned && timeZone === undefined) {
      throw usageError(
        clash,
        'Say where the times with no zone were taken, as in --time-zone UTC or --time-zone Europe/Paris.',
      );
    }
  }
  return scale;
}

const described = ({ kind, dated, zoned }: KeyScale): string =>
  kind === 'time' ? `${dated ? 'dates or times' : 'times of day'} with ${zoned ? 'a' : 'no'} zone` : `${kind}s`;

function columnOf(sources: KeySource[], deciding: KeySource[]): KeyColumn {
  if (sources.length === 0 || !sources.every((source) => deciding.includes(source))) return 'text';
  const types = sources.map(typeOf) as ColumnType[];
  if (types.every(({ kind }) => kind === 'integer')) return 'integer';
  const [type] = types;
  const meetsExact = deciding.some((source) => typeOf(source)?.kind !== 'float');
  // A column whose type was widened from integer to float may still spell its values as exact integers, so it is not
  // marked as a float.
  if (!meetsExact || types.length > 1 || type.kind !== 'float' || type.widened) return 'other type';
  return type.bits === 64 ? 'float64' : 'float32';
}

/**
 * Refuses an option for times or durations in a run that compares none. `parts` has the key parts of all the run's
 * steps.
 */
export function checkTimeOptions(specs: Spec[], parts: KeyPart[], hasExpressions = false): void {
  const readsValues = specs.some((spec) => spec.kind === 'join' && (spec.ordered || spec.keep?.column !== undefined));
  if (readsValues) return;
  const compares = (kind: string): boolean => parts.some(({ scale }) => scale.kind === kind);
  if (!compares('duration') && specs.some(({ keyValues }) => keyValues.compare === 'duration')) {
    throw usageError(
      '--compare duration is given, but the keys are typed as something else, or the first of them are not durations',
      "Check the key's columns. A duration is like PT90S, 00:01:30 or 90s, and a bare number is not one.",
    );
  }
  if (compares('time')) return;
  for (const { keyValues } of specs) {
    if (hasExpressions && (keyValues.timeFormat ?? keyValues.timeZone) !== undefined) continue;
    if (keyValues.compare === 'time') {
      throw usageError(
        keyValues.timeFormat === undefined
          ? '--compare time is given, but the first keys are not ISO 8601 dates or times'
          : '--time-format is given, but the first keys do not fit it',
        "Check the key's columns, or say how to read them, as in --time-format '%d/%m/%Y'.",
      );
    }
    if (keyValues.timeZone !== undefined) {
      throw usageError(
        '--time-zone does nothing without times to compare',
        'Add --compare time to compare keys of text as times, or leave it out.',
      );
    }
  }
}
