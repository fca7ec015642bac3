// Decides how a step compares its keys, and the columns by which --right-keep chooses a row.
//
// The two are decided together, because --compare time and --time-format may be meant for either of them.

import type { Keep } from '../operators/job.js';
import { tieBreakingScale } from '../operators/keep.js';
import type { JoinSpec } from '../options/spec.js';
import type { KeyPart } from '../rules/keys.js';
import { type PlanValue, type SourceColumn, sourceColumnsOf } from '../rules/plan-values.js';
import { findScale, type Scale, type ValueOptions } from '../values/scale.js';
import { trimmed } from '../values/text.js';
import { timeShaper } from '../values/times.js';
import type { BoundChain, BoundStep } from './bound-chain.js';
import { labelOf } from './condition.js';
import { type Formulas, isFormula } from './formulas.js';
import { planKeyPart } from './key-parts.js';

/**
 * Returns how each part of the step's key is compared, and how --right-keep chooses a row in each table. `labels` name
 * the tables in errors.
 */
export async function prepareKeys(
  { spec, keys, keptBy, orderedValues }: BoundStep,
  { tables, formulas }: BoundChain,
  labels: string[],
): Promise<{ parts: KeyPart[]; keeps: (Keep | undefined)[] }> {
  const { compare, timeFormat } = (spec.ordered ? undefined : spec.keep?.values) ?? {};
  const onlyKeysAreTimes = await keepsByOtherThanTimes(spec, keptBy[1], formulas);
  // The key is compared as a time if --compare time can't be meant for the column of --right-keep, or if no
  // --time-format is given. A format meant for that column, such as %s, might also parse keys that are not times.
  const timesAreKeys = onlyKeysAreTimes || (compare === 'time' && timeFormat === undefined);
  const keySpec = timesAreKeys ? { ...spec, keyValues: { ...spec.keyValues, compare: 'time' as const } } : spec;

  const sourceOf = (value: PlanValue) => formulas.keySource(value, labelOf(value, labels, tables));
  const parts: KeyPart[] = [];
  for (const part of keys[0].keys()) {
    const sides = keys.map((key) => (isFormula(key[part]) ? [key[part]] : sourceColumnsOf(key[part])).map(sourceOf));
    parts.push(await planKeyPart(sides, keySpec));
  }

  const keeps: (Keep | undefined)[] = keptBy.map(() => undefined);
  if (!spec.keep) return { parts, keeps };
  const keysTookTimes = onlyKeysAreTimes && parts.some(({ scale }) => scale.kind === 'time');
  for (let input = 1; input < keptBy.length; input++) {
    const scales = await scalesOf(keptBy[input], keysTookTimes ? {} : spec.keep.values, formulas);
    const [first] = keptBy[input];
    const by = first && { field: orderedValues[input].length, nullMarker: formulas.markerOf(first), scales };
    keeps[input] = { which: spec.keep.which, by };
  }
  return { parts, keeps };
}

/**
 * Tells whether --compare time or --time-format must be meant for the key, because the first cells of the --right-keep
 * column are not times.
 */
async function keepsByOtherThanTimes({ keep, ordered }: JoinSpec, [cell]: SourceColumn[], formulas: Formulas) {
  const { compare, timeFormat } = keep?.values ?? {};
  if (!cell || ordered || (compare !== 'time' && timeFormat === undefined)) return false;
  const { cells } = await formulas.sample(cell);
  const shapeOf = timeShaper({ timeFormat });
  return cells.length > 0 && !cells.some((own) => shapeOf(trimmed(own)));
}

/**
 * Returns how each column of --right-keep is compared. The first column decides which row is kept, and the others break
 * its ties.
 */
async function scalesOf(columns: SourceColumn[], options: ValueOptions, formulas: Formulas): Promise<Scale[]> {
  const scales: Scale[] = [];
  for (const column of columns) {
    const { cells, place } = await formulas.sample(column);
    scales.push((scales.length === 0 ? findScale : tieBreakingScale)(cells, options, place));
  }
  return scales;
}
