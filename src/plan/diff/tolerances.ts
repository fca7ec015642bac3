// Gives each column of a diff its tolerance.
import { usageError } from '../../base/errors.js';
import { shown } from '../../base/text.js';
import type { ToleranceSpec } from '../../options/diff-spec.js';
import type { ComparedColumn } from '../../rules/diff/comparison.js';
import type { Tolerance } from '../../rules/diff/tolerance.js';
import { columnsMeant, type DiffTable, type PairedColumns } from './pair-columns.js';

/**
 * Returns the columns with their tolerances. A tolerance for one column overrides the one for all columns. A text
 * column that gets a tolerance is read as --numeric would read it.
 */
export function withTolerances(
  columns: ComparedColumn[],
  specs: ToleranceSpec[],
  { pairs, key }: PairedColumns,
  tables: DiffTable[],
): ComparedColumn[] {
  const faultOf = (place: number): string | undefined => {
    const { kind } = columns[place].part.scale;
    return key.includes(place)
      ? 'is in the key'
      : kind === 'time' || kind === 'duration'
        ? `holds ${kind}s`
        : undefined;
  };
  const own: ToleranceSpec[][] = columns.map(() => []);
  for (const spec of specs) {
    if (spec.column === undefined) continue;
    const meant = columnsMeant(spec.column, tables);
    const places = [...pairs.keys()].filter((place) => meant.some((list, table) => list.includes(pairs[place][table])));
    const fault = places.length === 0 ? 'is ignored, or is in only one table' : places.map(faultOf).find(Boolean);
    if (fault) {
      const name = typeof spec.column === 'number' ? `column ${spec.column + 1}` : shown(spec.column);
      throw usageError(`--tolerance is for numbers that are compared, and ${name} ${fault}`, 'Leave it out.');
    }
    for (const place of places) own[place].push(spec);
  }

  const general = specs.filter(({ column }) => column === undefined);
  const forAll = toleranceOf(general, 'all columns');
  return columns.map((column, place) => {
    const tolerance = toleranceOf(own[place], shown(column.name)) ?? forAll;
    if (!tolerance || faultOf(place)) return column;
    return { ...column, tolerance, part: { ...column.part, scale: { kind: 'number' } } };
  });
}

function toleranceOf(specs: ToleranceSpec[], target: string): Tolerance | undefined {
  if (new Set(specs.map(({ bound }) => bound)).size < specs.length) {
    throw usageError(
      `--tolerance is given twice for ${target}`,
      'Give one number, one percentage, or one of each to accept whichever is wider.',
    );
  }
  if (specs.length === 0) return undefined;
  return { amount: '0', percent: '0', ...Object.fromEntries(specs.map(({ bound, value }) => [bound, value])) };
}
