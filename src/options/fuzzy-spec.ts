// Checks the options of a fuzzy join.
import { usageError } from '../base/errors.js';
import { quoted } from '../base/text.js';
import { PERFECT } from '../kernel/fuzzy.js';
import type { ColumnRef } from '../rules/columns.js';
import type { OptionsOfStep } from './options.js';
import { parseSides } from './ordered-spec.js';
import { DEFAULT_MIN_SCORE } from './table.js';
import { wholeNumber } from './values.js';

export interface FuzzySpec {
  /** The columns whose texts a fuzzy join compares: first the left table's, then the right table's. */
  columns: [ColumnRef[], ColumnRef[]];
  /** The lowest score that counts as a match, in thousandths. */
  minScore: number;
  top: number;
}

const MOST_PARTNERS = 1e9;

/**
 * Parses the options of a fuzzy join, or returns undefined if the step has no --fuzzy. `options` are the step's own
 * options and the defaults that it inherits.
 */
export function fuzzySpec(options: OptionsOfStep): FuzzySpec | undefined {
  if (options.fuzzy === undefined) return undefined;
  const top = wholeNumber(options.top ?? 1, '--top', 1, MOST_PARTNERS);
  checkOthers(options, top);
  const columns = parseSides(String(options.fuzzy), 'fuzzy');
  return { columns, minScore: parseScore(options.minScore ?? DEFAULT_MIN_SCORE), top };
}

/** Refuses --min-score and --top if none of the steps that they are given for has --fuzzy. */
export function checkFuzzyOptions({ minScore, top }: OptionsOfStep, steps: { fuzzy?: FuzzySpec }[]): void {
  if ((minScore ?? top) === undefined || steps.some(({ fuzzy }) => fuzzy)) return;
  throw usageError(
    `${top === undefined ? '--min-score' : '--top'} does nothing without --fuzzy`,
    'Add --fuzzy, or leave the option out.',
  );
}

/** Parses --min-score into thousandths. Scores have three decimals, so a value with more is rounded up. */
function parseScore(given: string | number): number {
  const score = /^(\d+\.?\d*|\.\d+)(e-?\d+)?$/i.test(String(given)) ? Number(given) : Infinity;
  if (score <= 1) return Math.ceil(Number((score * PERFECT).toPrecision(12)));
  const percentage = Number(/^(\d+)%?$/.exec(String(given))?.[1]);
  throw usageError(
    `--min-score ${quoted(String(given))} is not a score`,
    `Give a number from 0 to 1, such as ${percentage <= 100 ? percentage / 100 : 0.8}.`,
  );
}

function checkOthers({ rightKeep, agg, validate, oneToOne }: OptionsOfStep, top: number): void {
  if (rightKeep !== undefined) {
    throw usageError(
      '--right-keep has nothing to choose from, as --fuzzy takes the right rows with the best scores',
      'Leave it out. If it is meant for another step of a chain, give it after the --with of that step.',
    );
  }
  if (agg !== undefined) {
    throw usageError(
      '--agg sums up all partners of a left row, and --fuzzy takes only the best ones',
      'To sum up the pairs, use --group-by. To sum up the left rows of each right row, group by a right column.',
    );
  }
  if (validate !== undefined && validate.toLowerCase() !== 'm:m') {
    throw usageError(
      '--validate looks for repeated keys, but --fuzzy matches rows by their scores',
      'A left row has at most one partner unless --top allows more. Give --one-to-one to use each right row only once.',
    );
  }
  if (oneToOne && top > 1) {
    throw usageError(
      `--top gives a left row up to ${top} partners, and --one-to-one gives it at most one`,
      'Choose one of them.',
    );
  }
}
