// Finds which loosening options, such as --trim, a pair of columns needs. It starts with all of them, and drops each
// one without which nearly as many values still match.
import type { ByteText } from '../../base/text.js';
import { loosenerOf, REMEDIES, type Remedy } from '../near-misses.js';
import { NULL_CODE, spread } from './column-sample.js';
import type { KeyColumn } from './key-column.js';
import type { Pair } from './overlap.js';

const TESTED_VALUES = 1000;
/**
 * An option such as --trim is not suggested if it adds less than this fraction of the matches. The report of the join
 * itself will still mention it as a near miss.
 */
const LEAST_GAIN = 0.01;

/** Returns the options that need not be given, because the columns' types already imply them. */
export const impliedBy = (columns: KeyColumn[]): Remedy[] => columns.flatMap(({ sampled }) => sampled.implied ?? []);

export function neededOptions(columns: Pair<KeyColumn>): Remedy[] {
  const [left, right] = columns.map(({ loosest }) => loosest);
  if (columns.every(({ loosest, sampled }) => loosest === sampled.cells)) return [];
  const probes = spread(left.values, TESTED_VALUES / right.coverage);
  const shared = spread(
    probes.filter((value) => right.codeOf.has(value)),
    TESTED_VALUES,
  );
  const spellings = columns.map((column) => spellingsOf(column, shared));
  const implied = impliedBy(columns);
  const matches = (remedies: Remedy[]): number => {
    const loosen = loosenerOf([...remedies, ...implied]);
    const loosened = spellings.map((own) => own.map(loosen));
    const sets = loosened.map((own) => new Set(own));
    return loosened.flatMap((own, side) => own.filter((value) => sets[1 - side].has(value))).length;
  };
  const offered = REMEDIES.filter((name) => !implied.includes(name));
  const enough = (1 - LEAST_GAIN) * matches(offered);
  if (matches([]) >= enough) return [];
  return offered.reduceRight((needed, name) => {
    const fewer = needed.filter((own) => own !== name);
    return matches(fewer) >= enough ? fewer : needed;
  }, offered);
}

/** Returns the original cells that become one of these values under all the normalising options, such as --trim. */
function spellingsOf({ loosest, sampled: { cells } }: KeyColumn, values: ByteText[]): ByteText[] {
  const wanted = new Set(values.map((value) => loosest.codeOf.get(value)));
  const codes = cells.codes.filter((code, row) => code !== NULL_CODE && wanted.has(loosest.codes[row]));
  return [...new Set(codes)].map((code) => cells.values[code]);
}
