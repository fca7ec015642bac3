// Refuses the options that cannot be combined with --one-to-one.
import { usageError } from '../base/errors.js';
import type { JoinOptions } from './options.js';
import { conditionsIn } from './ordered-spec.js';

/**
 * Throws if --one-to-one is given with an option that conflicts with it. `options` are one step's own options and the
 * defaults that it inherits.
 */
export function checkOneToOne(options: JoinOptions): void {
  if (!options.oneToOne) return;
  const [range] = conditionsIn(options).find(([kind]) => kind !== 'as-of' && kind !== 'fuzzy') ?? [];
  if (range) {
    throw usageError(
      `--one-to-one makes the closest pairs first, and under --${range} no pair is closer than another`,
      'Use --as-of with --within for a window around a value, or --right-keep to give each left row one partner.',
    );
  }
  if (options.rightKeep !== undefined) {
    throw usageError(
      '--right-keep drops the repeats of a right key, and --one-to-one gives each of them a left row of its own',
      'Choose one. If --right-keep is meant for another step of a chain, give it after the --with of that step.',
    );
  }
  if (options.agg !== undefined) {
    throw usageError(
      '--agg sums up all partners of a left row, and --one-to-one gives it at most one',
      'Choose one. To sum up the pairs, use --group-by.',
    );
  }
  if (/^cross$/i.test(options.type ?? '')) {
    throw usageError(
      'a cross join uses every row with every other, and --one-to-one uses each at most once',
      'Choose another --type, and give --on or --as-of.',
    );
  }
}
