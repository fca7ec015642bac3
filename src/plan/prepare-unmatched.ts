// Plans the outputs that get a step's unmatched rows: the files of --unmatched-left and --unmatched-right, and the
// sample rows of a report's page.
import type { Scope } from '../base/scope.js';
import type { ByteText } from '../base/text.js';
import type { FormatSpec, Reading } from '../formats/format.js';
import { wholeRow } from '../rules/layout.js';
import { type BoundChain, type BoundStep, rightTablesOf } from './bound-chain.js';
import { outputOf } from './outputs.js';
import { passedThrough, typesOf } from './result-types.js';
import { unmatchedNames } from './unmatched-names.js';
import { fieldIn, type WantedField } from './wanted-fields.js';

/**
 * Returns the format and the header for each table's unmatched rows. If those rows are saved, a field for them is added
 * to `fields`.
 */
export async function prepareUnmatched(
  step: BoundStep,
  chain: BoundChain,
  fields: WantedField[][],
  reading: Reading,
  scope: Scope,
): Promise<{ format: FormatSpec; names?: ByteText[] }[]> {
  const { spec, left, firstRight } = step;
  const outputs = [];
  for (const [input, table] of [0, ...rightTablesOf(step)].entries()) {
    const { unmatchedPath, isSampled } = spec.tables[input];
    const isWanted = unmatchedPath !== undefined || isSampled;
    const { sniffed } = chain.tables[table];
    const output = outputOf(sniffed, spec, unmatchedPath);
    if (input === 0 && left) {
      if (isWanted) fields[input].push(fieldIn(output, left.values, spec.fill));
      const hasHeader = chain.tables.slice(0, firstRight).some((own) => own.sniffed.names);
      const format = output.format(left.names, typesOf(left.values, chain));
      outputs.push({ format, names: hasHeader ? left.names : undefined });
      continue;
    }
    const names = await unmatchedNames(chain.tables[table], input, spec, reading, scope);
    const whole = { values: [wholeRow(table)], spelling: output.spelling, filler: '', fill: '' };
    if (isWanted && !isOnly(whole, fields[input])) fields[input].push(whole);
    const types = sniffed.types?.map((type) => type && passedThrough(type, table, true));
    outputs.push({ format: output.format(names, types), names: sniffed.names });
  }
  return outputs;
}

/**
 * Tells whether a table's only field already is its whole row in the same style of quoting. Its unmatched rows then
 * need no field of their own.
 */
function isOnly(whole: WantedField, fields: WantedField[]): boolean {
  const shapeOf = ({ values, spelling }: WantedField): string => JSON.stringify([values, spelling]);
  return fields.length === 1 && shapeOf(fields[0]) === shapeOf(whole);
}
