// Makes the job of a diff. Its tables are sniffed and read as a join's are, and each pair of columns is compared as a
// part of a key would be.
import { JoinError, usageError } from '../../base/errors.js';
import { escapeCell, NULL_CELL } from '../../base/escapes.js';
import type { Scope } from '../../base/scope.js';
import { CELLS } from '../../formats/spelling.js';
import { type ColumnType, commonType, isNested, STRING } from '../../formats/typed/types.js';
import type { DiffJob } from '../../operators/job.js';
import type { DiffSpec } from '../../options/diff-spec.js';
import type { Settings } from '../../options/settings.js';
import { looseName } from '../../rules/columns.js';
import type { ComparedColumn, Comparison } from '../../rules/diff/comparison.js';
import { sideName } from '../../rules/join-types.js';
import type { PlanValue } from '../../rules/plan-values.js';
import type { BoundChain } from '../bound-chain.js';
import { joinCondition, labelOf, tableLabels } from '../condition.js';
import type { TableInput } from '../inputs.js';
import { checkTimeOptions, planKeyPart } from '../key-parts.js';
import { outputOf } from '../outputs.js';
import { type Prepared, withSizes } from '../prepared.js';
import { type Pair, type PairedColumns, pairColumns } from './pair-columns.js';
import { planDiffReading, valueAt } from './plan-reading.js';
import { bindTables, blankTableOf, columnsOfTables, nullWordsOf } from './tables.js';
import { withTolerances } from './tolerances.js';

/**
 * Prepares the job of a diff. With `givesCells`, the result's rows go to a program that uses the library, and not to a
 * file.
 */
export async function prepareDiff(
  diff: DiffSpec,
  inputs: TableInput[],
  { maxRowBytes, tuning, sorted }: Settings,
  givesCells: boolean,
  scope: Scope,
): Promise<Prepared<DiffJob>> {
  const reading = { rules: diff.steps[0].rules, maxRowBytes, tuning };
  const bound = await bindTables(diff, inputs, reading, scope);
  const { spec } = bound.steps[0];
  const labels = tableLabels(inputs).map((label, table) => (label === sideName(table) ? ['old', 'new'][table] : label));
  const shapes = await columnsOfTables(bound, diff.hasKey, reading, scope);
  const paired = pairColumns(shapes, diff.ignored);
  const { pairs, key, rowWidth, leftOut } = paired;
  const columns = withTolerances(await comparedColumns(paired, bound, labels), diff.tolerances, paired, shapes);
  const parts = columns.map(({ part }) => part);
  checkTimeOptions([spec], parts);

  const keyPlaces = diff.hasKey ? key : [...pairs.keys()];
  const reads = [];
  for (const table of bound.tables.keys()) reads.push(await planDiffReading(bound, table, pairs, keyPlaces));

  const result = outputOf(bound.tables[0].sniffed, spec, spec.outputPath, spec.writing, givesCells);
  const comparison: Comparison = {
    columns,
    key,
    givesRows: diff.givesRows,
    rowWidth,
    nullWords: nullWordsOf(bound.tables),
    nullCell: result.spelling.style === 'cells' ? NULL_CELL : escapeCell(result.nullMarker),
    tableNames: inputs.map(({ name }) => name),
    leftOut,
  };
  const hasNames = shapes.some(({ names }) => names);
  const { names, types } = resultColumns(comparison, hasNames, (place) => commonType(typesOf(pairs[place], bound)));
  return {
    job: {
      ...reading,
      rules: { ...spec.rules, parts: keyPlaces.map((place) => parts[place]), ranked: sorted },
      kind: 'join',
      type: 'full',
      diff: comparison,
      tables: reads.map(({ table }) => table),
      layout: { pieces: [], delimiter: CELLS.delimiter, fieldCounts: [] },
      spelling: CELLS,
      outputs: [result.format(names, types)],
      diagnose: spec.diagnose,
    },
    tables: reads.map(({ scan }, table) => withSizes(inputs[table], bound.tables[table].sniffed, scan)),
    headers: [hasNames ? names : undefined, undefined, undefined],
    nullMarker: result.nullMarker,
    condition: diff.hasKey ? joinCondition(bound.steps[0], labels, bound.tables) : 'whole rows',
    notes: [...new Set(bound.tables.flatMap(({ sniffed }) => sniffed.notes))],
  };
}

/**
 * Returns a column that a diff compares, as the old and as the new table have it. Their types decide how its cells are
 * compared. If a table has no known columns, the other table's column stands in.
 */
function valuesOfPair(pair: Pair, bound: BoundChain): PlanValue[] {
  const blank = blankTableOf(bound);
  return pair.map((column, table) => valueAt(bound, table === blank ? 1 - table : table, column));
}

const typesOf = (pair: Pair, bound: BoundChain): (ColumnType | undefined)[] =>
  valuesOfPair(pair, bound).map((cell) => bound.formulas.typeOf(cell));

async function comparedColumns({ pairs, names, key }: PairedColumns, bound: BoundChain, labels: string[]) {
  const columns: ComparedColumn[] = [];
  for (const [place, pair] of pairs.entries()) {
    const isKey = key.includes(place);
    const sides = valuesOfPair(pair, bound).map((cell) => [
      bound.formulas.keySource(cell, labelOf(cell, labels, bound.tables)),
    ]);
    const part = await planKeyPart(sides, bound.steps[0].spec).catch((error) => {
      if (isKey || !(error instanceof JoinError) || error.code !== 'USAGE') throw error;
      throw usageError(error.reason.replace(/^the key /, ''), `${error.remedy} Or leave the column out with --ignore.`);
    });
    const types = isKey || bound.steps[0].spec.keyValues.compare === 'text' ? [] : typesOf(pair, bound);
    const isTruthValue = types.filter((type) => type?.kind === 'boolean').length === 1;
    columns.push({ name: names[place], part, isTruthValue, isNested: types.some((type) => type && isNested(type)) });
  }
  return columns;
}

/**
 * Returns the names and types of the result's columns. A table's column that is named like one of the diff's own, such
 * as `change`, gets a suffix.
 */
function resultColumns(comparison: Comparison, hasNames: boolean, typeAt: (place: number) => ColumnType) {
  const { columns, key, givesRows, rowWidth } = comparison;
  const places = givesRows ? [...columns.keys()].slice(0, rowWidth) : key;
  const last = givesRows ? ['columns'] : ['column', 'old', 'new'];
  const taken = new Set(places.map((place) => columns[place].name));
  const names = places.map((place) => {
    const { name } = columns[place];
    if (!hasNames && /^\d+$/.test(name)) return `column_${name}`;
    if (!['change', ...last].includes(looseName(name))) return name;
    let number = 2;
    while (taken.has(`${name}_${number}`)) number++;
    taken.add(`${name}_${number}`);
    return `${name}_${number}`;
  });
  return { names: ['change', ...names, ...last], types: [STRING, ...places.map(typeAt), ...last.map(() => STRING)] };
}
