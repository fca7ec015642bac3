// Sniffs the two tables of a diff, and says what columns and what nulls they have.
import { usageError } from '../../base/errors.js';
import type { Scope } from '../../base/scope.js';
import { type ByteText, fromByteText } from '../../base/text.js';
import type { Reading } from '../../formats/format.js';
import type { DiffSpec } from '../../options/diff-spec.js';
import { isName } from '../../rules/columns.js';
import { type BoundChain, bindSteps } from '../bind-steps.js';
import type { BoundTable } from '../bound-table.js';
import { isFormula } from '../formulas.js';
import type { TableInput } from '../inputs.js';
import { widthOf } from '../measure-width.js';
import { tableMarker } from '../prepared.js';
import { findHeaders } from './headers.js';
import type { TableColumns } from './pair-columns.js';

/** Sniffs the tables as a join would. If there is no key, each table's first column stands in for one. */
export async function bindTables(
  diff: DiffSpec,
  inputs: TableInput[],
  reading: Reading,
  scope: Scope,
): Promise<BoundChain> {
  let [spec] = diff.steps;
  if (!spec.tables.some(({ key }) => key.some(isName))) {
    const found = await findHeaders(inputs, spec);
    spec = {
      ...spec,
      tables: found.map(({ options }) => ({ ...options, keyIsGiven: options.keyIsGiven || !diff.hasKey })),
    };
    if (!diff.hasKey) spec.keys = found.map(({ firstColumn }) => ({ items: [firstColumn], isShared: false }));
  }
  const bound = await bindSteps({ ...diff, steps: [spec] }, inputs, () => false, reading, scope);
  const computed = bound.steps[0].keys.flat().find(isFormula);
  if (!computed) return bound;
  throw usageError(
    `the result of a diff shows its key's columns, and ${fromByteText(computed.text)} is an expression`,
    'Give --on columns. To loosen them, there are --trim, --ignore-case, --numeric and the like.',
  );
}

/** Whether nothing says what columns the table has, as with an empty file, or an empty array that was given only its key. */
export function isBlank({ sniffed: { empty, typed, types = [], key } }: BoundTable): boolean {
  return empty || (typed?.rowCount === 0 && types.length <= key.length && types.every(({ kind }) => kind === 'null'));
}

/** A blank table is taken to have the other's columns. */
export async function columnsOfTables({ tables, steps }: BoundChain, hasKey: boolean, reading: Reading, scope: Scope) {
  const all: TableColumns[] = [];
  for (const [table, { input, sniffed }] of tables.entries()) {
    const key = hasKey ? sniffed.key : [];
    const width = await widthOf(table, sniffed, input, steps[0].spec, reading, scope);
    const names = sniffed.names && [...sniffed.names, ...(sniffed.nested ?? [])];
    all.push({ file: input.name, key, names, width: names ? width : Math.max(width, ...key.map((at) => at + 1)) });
  }
  const blank = tables.findIndex(isBlank);
  return blank < 0 ? all : all.with(blank, all[1 - blank]);
}

/**
 * A copy in CSV or TSV can't tell a null from text that is spelled like one, so such text is null in both tables. A
 * workbook does not keep an empty string apart from a null either.
 */
export function nullWordsOf(tables: BoundTable[]): ByteText[] {
  const words = tables.flatMap(({ sniffed, spec }) => {
    if (sniffed.typed) return sniffed.typed.spec.name === 'xlsx' ? [''] : [];
    return ['', '\\N', tableMarker(sniffed, spec)];
  });
  return [...new Set(words)];
}
