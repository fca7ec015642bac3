// Sniffs the two tables of a diff, and finds their columns and the texts that stand for null in them.
import type { Scope } from '../../base/scope.js';
import type { ByteText } from '../../base/text.js';
import type { Reading } from '../../formats/format.js';
import type { DiffSpec } from '../../options/diff-spec.js';
import { isName } from '../../rules/columns.js';
import { sourceColumnsOf } from '../../rules/plan-values.js';
import { bindSteps } from '../bind-steps.js';
import type { BoundChain } from '../bound-chain.js';
import type { BoundTable } from '../bound-table.js';
import { isFormula } from '../formulas.js';
import type { TableInput } from '../inputs.js';
import { widthOf } from '../measure-width.js';
import { tableMarker } from '../prepared.js';
import { allNamesOf } from '../sniffed.js';
import { findHeaders } from './headers.js';
import type { DiffTable } from './pair-columns.js';

/** Sniffs the tables as a join would. If there is no key, each table's first column stands in for one. */
export async function bindTables(
  diff: DiffSpec,
  inputs: TableInput[],
  reading: Reading,
  scope: Scope,
): Promise<BoundChain> {
  let [spec] = diff.steps;
  let notes: string[] = [];
  if (!spec.tables.some(({ key }) => key.some(isName))) {
    const found = await findHeaders(inputs, spec);
    notes = found.flatMap(({ note }) => note ?? []);
    spec = {
      ...spec,
      tables: found.map(({ options }) => ({ ...options, keyIsGiven: options.keyIsGiven || !diff.hasKey })),
    };
    if (!diff.hasKey) spec.keys = found.map(({ firstColumn }) => ({ items: [firstColumn], isShared: false }));
  }
  const bound = await bindSteps({ ...diff, steps: [spec] }, inputs, () => false, reading, scope);
  bound.tables[0].sniffed.notes.push(...notes);
  return bound;
}

/** Returns the columns from which a table's key is read or computed. */
const keySourcesOf = ({ steps }: BoundChain, table: number): number[] =>
  steps[0].keys[table].flatMap(sourceColumnsOf).map(({ column }) => column);

/**
 * Tells whether a table is blank, meaning that its columns are unknown. An empty file is blank, and so is an empty
 * array of objects, whose only known columns are those of the key.
 */
export function isBlank(bound: BoundChain, table: number): boolean {
  const { empty, typed, types = [], names = [] } = bound.tables[table].sniffed;
  const hasOnlyKey = names.every((_, column) => keySourcesOf(bound, table).includes(column));
  return empty || (typed?.rowCount === 0 && hasOnlyKey && types.every(({ kind }) => kind === 'null'));
}

/** Returns the number of the first table whose columns are unknown, or -1 if there is none. */
export const blankTableOf = (bound: BoundChain): number => bound.tables.findIndex((_, table) => isBlank(bound, table));

/** Returns the columns of both tables. An empty table whose columns are unknown is taken to have those of the other. */
export async function columnsOfTables(bound: BoundChain, hasKey: boolean, reading: Reading, scope: Scope) {
  const { tables, steps } = bound;
  const all: DiffTable[] = [];
  const keys = steps[0].keys.map((key) => (hasKey ? key : []));
  const expressions = keys[0].map((_, part) => keys.map((key) => key[part]).find(isFormula)?.text);
  for (const [table, { input, sniffed }] of tables.entries()) {
    const key = expressions.map((text, part) => (text === undefined ? sniffed.key[part] : part - expressions.length));
    const keySources = hasKey ? keySourcesOf(bound, table) : [];
    const width = await widthOf(table, sniffed, input, steps[0].spec, reading, scope);
    const names = allNamesOf(sniffed);
    all.push({
      file: input.name,
      key,
      expressions,
      keySources,
      names,
      width: names ? width : Math.max(width, ...key.map((at) => at + 1)),
    });
  }
  const blank = blankTableOf(bound);
  return blank < 0 ? all : all.with(blank, all[1 - blank]);
}

/**
 * Returns the texts that a diff treats as null in both tables. CSV and TSV can't tell a null from text that is spelled
 * like one, and a workbook can't tell a null from an empty string.
 */
export function nullWordsOf(tables: BoundTable[]): ByteText[] {
  const words = tables.flatMap(({ sniffed, spec }) => {
    if (sniffed.typed) return sniffed.typed.spec.name === 'xlsx' ? [''] : [];
    return ['', '\\N', tableMarker(sniffed, spec)];
  });
  return [...new Set(words)];
}
