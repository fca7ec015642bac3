// Links the ranges of the build side, which are sorted by their low ends. Each range links to the nearest one before it
// that ends later, so a walk back through the ranges skips those that end too soon. A second link leads much farther
// along the same chain, which keeps that walk logarithmic however deeply the ranges nest.

import { textAt } from '../../base/bytes.js';
import { JoinError } from '../../base/errors.js';
import { unescapeCell } from '../../base/escapes.js';
import { quoted, shown } from '../../base/text.js';
import { NO_LINK } from '../../kernel/ordered.js';
import { type KeyRules, readableKey } from '../../rules/keys.js';
import { isHalfOpen } from '../../rules/ordered/condition.js';
import { HIGH, LOW } from '../../rules/ordered/ranges.js';
import type { Tally } from '../../rules/tally.js';
import { difference, isInexact } from '../../values/fixed-point.js';
import type { ValueBatch } from './batch.js';
import type { OrderedBuildSide } from './build-side.js';
import { type OrderedJob, RIGHT } from './ordering.js';

/**
 * Links the ranges of one key, and notes whether any overlap. `depths` is scratch space with a number for each range.
 */
export function linkRanges(
  job: OrderedJob,
  side: OrderedBuildSide,
  group: number,
  depths: Int32Array,
  tally: Tally,
): void {
  const { links, starts } = side;
  const start = starts[group];
  const depthOf = (position: number): number => (position === NO_LINK ? 0 : depths[position - start]);
  for (let position = start; position < starts[group + 1]; position++) {
    // The ranges are sorted by their low ends, so if any two overlap, two neighbours do. Only neighbours are checked.
    if (position > start && tally.counts.ordered.overlaps === 0 && startsInside(side, position, position - 1)) {
      const [first, second] = [position - 1, position].map((at) =>
        describe(side.table.at(side.view, side.entries[at]), 0),
      );
      noteOverlap(job, tally, first, second);
    }
    let near = position === start ? NO_LINK : position - 1;
    while (near !== NO_LINK && !side.endsLater(near, position)) near = links[2 * near];
    // Two consecutive long links of equal length merge into one of about twice that length, as in a skew binary number.
    const far = near === NO_LINK ? NO_LINK : links[2 * near + 1];
    const joins = far !== NO_LINK && depthOf(near) - depthOf(far) === depthOf(far) - depthOf(links[2 * far + 1]);
    links[2 * position] = near;
    links[2 * position + 1] = joins ? links[2 * far + 1] : near;
    depths[position - start] = depthOf(near) + 1;
  }
}

function startsInside(side: OrderedBuildSide, position: number, earlier: number): boolean {
  const { lows, highs } = side;
  const rest = lows[2 * position + 1];
  const order = difference(lows[2 * position], rest, highs[2 * earlier], highs[2 * earlier + 1]);
  return order === 0 && isInexact(rest) ? side.sortText(position, LOW) < side.sortText(earlier, HIGH) : order < 0;
}

interface Described {
  key: string;
  range: string;
}

export function describe({ view, keyStarts, keyEnds, cellStarts, starts }: ValueBatch, row: number): Described {
  const cells = textAt(view, cellStarts[row], starts[row]).replace(/\x11$/, '').split('\x11');
  return {
    key: textAt(view, keyStarts[row], keyEnds[row]),
    range: cells.map((cell) => shown(unescapeCell(cell).replace('\x10N', ''))).join(' to '),
  };
}

export const ofKey = (key: string, rules: KeyRules): string =>
  key === '' ? '' : ` of the key ${quoted(readableKey(key, rules))}`;

export function noteOverlap({ ordering, rules }: OrderedJob, tally: Tally, first: Described, second: Described): void {
  tally.counts.ordered.overlaps++;
  if (ordering.refusesOverlaps === undefined) return;
  const { condition, nullMarkers } = ordering;
  const isClosed = !isHalfOpen(condition, RIGHT) && !condition.coordinates?.[RIGHT] && nullMarkers[RIGHT].length > 1;
  throw new JoinError(
    'REPEATED_KEY',
    `the ranges ${first.range} and ${second.range}${ofKey(first.key, rules)} overlap, and --validate says they must not`,
    `${isClosed ? 'If each range ends where the next starts, give --half-open. Otherwise mend' : 'Mend'} the rows, or mark this side "m".`,
    { file: ordering.refusesOverlaps },
  );
}
