// Plans an as-of or a range join: finds the kind of its values, and checks that its options suit that kind.

import { usageError } from '../base/errors.js';
import { type ByteText, fromByteText, quoted } from '../base/text.js';
import type { Ordering } from '../operators/job.js';
import type { OrderedSpec } from '../options/ordered-spec.js';
import { sideName } from '../rules/join-types.js';
import type { Condition } from '../rules/ordered/condition.js';
import { type Coordinates, coordinatesOf } from '../rules/ordered/coordinates.js';
import { roleOf } from '../rules/ordered/ranges.js';
import type { PlanValue } from '../rules/plan-values.js';
import { mergedPartsOf, type SourceColumn, sourceColumnsOf } from '../rules/plan-values.js';
import { withoutCodec } from '../storage/codecs.js';
import { epochUnitOf } from '../values/epochs.js';
import { canonicalNumber } from '../values/numbers.js';
import { findScale, type Scale } from '../values/scale.js';
import type { BoundStep } from './bound-chain.js';
import type { BoundTable } from './bound-table.js';
import { type Formulas, isFormula } from './formulas.js';
import { scanOfCells, type ValueSource } from './prepared.js';

const BED_START = 1;

export async function prepareOrdering(
  { spec, orderedValues, firstRight }: BoundStep,
  { condition, values }: OrderedSpec,
  tables: BoundTable[],
  formulas: Formulas,
): Promise<{ ordering: Ordering; valueSources: ValueSource[] }> {
  const sides = orderedValues.map((own) => own.map((value) => mergedPartsOf(value)[0]));
  const hasBlocks = sides.some(({ length }, side) => roleOf(condition, side, length) === 'block');
  if (hasBlocks && (values.compare ?? 'address') !== 'address') {
    throw usageError(
      `a range in one column is a CIDR block, and --compare says ${values.compare}`,
      'Give the columns of both ends, as in --between sold=from,to.',
    );
  }
  const samples = [];
  for (const value of hasBlocks ? [] : sides.flat()) samples.push(await formulas.sample(value));
  const cells = samples.flatMap((sample) => sample.cells);
  const scale: Scale = hasBlocks
    ? { kind: 'address', takesIntegers: values.compare === 'address' }
    : findScale(cells, values, samples.find((own) => own.cells.length > 0)?.place);
  const isNumeric = scale.kind === 'number';
  // A range that an expression computes is taken as it is, without the coordinate convention of its file's format.
  const coordinates = isNumeric
    ? sides.map((own) =>
        own.some(isFormula) ? undefined : coordinatesIn(condition, tables, sourceColumnsOf(own[0])[0]),
      )
    : [];
  if (isNumeric && !values.compare && !coordinates.some(Boolean)) {
    const names = sides.map(([first]) => nameOf(first, tables));
    checkEpochUnits([samples[0].cells, samples[sides[0].length].cells], names);
  }
  checkDistances(condition, scale);

  const rightName = tables[firstRight].input.name;
  const mayHaveManyPartners = condition.kind !== 'as-of' && !condition.keepsOne;
  const sourceOf = (side: number, own: SourceColumn[]): ValueSource => {
    const table = tables[own[0].table];
    const role = own.length < sides[side].length ? 'value' : roleOf(condition, side, own.length);
    return {
      input: table.input,
      role,
      scan: scanOfCells(
        table,
        own.map(({ column }) => column),
      ),
    };
  };
  return {
    ordering: {
      condition: { ...condition, coordinates },
      scale,
      nullMarkers: sides.map((own) => own.map((value) => formulas.markerOf(value))),
      refusesOverlaps: spec.tables[1].unique && mayHaveManyPartners ? rightName : undefined,
      refusesReuse: spec.tables[0].unique ? rightName : undefined,
    },
    valueSources: sides.flatMap((values, side) => {
      const own = values.flatMap((value) => (isFormula(value) ? [] : sourceColumnsOf(value)));
      const isOneRange = own.length === values.length && own.every(({ table }) => table === own[0].table);
      return isOneRange ? [sourceOf(side, own)] : own.map((cell) => sourceOf(side, [cell]));
    }),
  };
}

/** Returns the value's name, quoted or bracketed so that a hint can use it in an expression. */
function nameOf(value: PlanValue, tables: BoundTable[]): string {
  if (isFormula(value)) return `(${fromByteText(value.text)})`;
  const [{ table, column }] = sourceColumnsOf(value);
  const name = fromByteText(tables[table].sniffed.names?.[column] || `#${column + 1}`);
  return /^(?:[\p{L}_][\p{L}\d_]*|#\d+)$/u.test(name) ? name : `"${name.replaceAll('"', '""')}"`;
}

/**
 * Returns how a column counts positions, if its file is in a genomics format. In a .bed file only the start column
 * counts from 0, so an as-of join on any other column gets no convention.
 */
function coordinatesIn(
  { kind }: Condition,
  tables: BoundTable[],
  { table, column }: SourceColumn,
): Coordinates | undefined {
  const coordinates = coordinatesOf(withoutCodec(tables[table].input.sources[0]?.name ?? ''));
  return kind === 'as-of' && coordinates === 'from 0' && column !== BED_START ? undefined : coordinates;
}

/**
 * Refuses to compare Unix times in different units, such as seconds with milliseconds. Every row would silently be
 * paired with the other table's first or last row.
 */
function checkEpochUnits(samples: ByteText[][], names: string[]): void {
  const [left, right] = samples.map(epochUnitOf);
  if (!left || !right || left.name === right.name) return;
  const [coarse, factor] =
    left.perSecond < right.perSecond ? [0, right.perSecond / left.perSecond] : [1, left.perSecond / right.perSecond];
  throw usageError(
    `the left column ${quoted(names[0])} looks like ${left.name} since 1970, and the right column ${quoted(names[1])} like ${right.name}`,
    `Convert the ${sideName(coarse)} column, by giving ${names[coarse]} * ${factor} in its place. If they are plain numbers, give --compare number.`,
  );
}

function checkDistances(condition: Condition, { kind }: Scale): void {
  if (condition.kind !== 'as-of' || kind === undefined) return;
  const { within, direction } = condition;
  if (kind === 'text' && (within || direction === 'nearest')) {
    throw usageError(
      `${within ? '--within' : '--direction nearest'} needs distances, and text has none`,
      'Leave it out, or compare the values as numbers or as times.',
    );
  }
  if (
    !within ||
    within.isDuration === (kind === 'time' || kind === 'duration') ||
    canonicalNumber(within.amount) === '0'
  )
    return;
  throw within.isDuration
    ? usageError(
        `--within ${quoted(within.text)} is a duration, and the values are ${kind === 'number' ? 'numbers' : 'addresses'}`,
        "Give a plain number, in the values' own unit. Dates such as 20240301 need --compare time, and seconds since 1970 --time-format %s.",
      )
    : usageError(
        `--within ${quoted(within.text)} has no unit, and the values are ${kind}s`,
        `Give a duration, such as ${within.text}s, ${within.text}m, ${within.text}h or ${within.text}d.`,
      );
}
