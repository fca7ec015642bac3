// A self-join as a chain of shuffles. Each round reads routes (child, ancestor, steps), drops repeats, and puts two
// routes together where one ends and the other starts. Lengths double, so rounds grow as the logarithm of the depth.

import { type ComponentRound, FIRST_COMPONENT_ROUND } from './components.js';

/** What a self-join finds: a tree, grandparents by every route, ancestors so many steps up, all ancestors, or components. */
export type Ancestry =
  | { goal: 'tree' }
  | { goal: 'grandparents'; via: boolean }
  | { goal: 'depth'; steps: number }
  | { goal: 'closure'; multiplies?: boolean }
  | { goal: 'components' };

/** Whether the self-join sums the products of a quantity along its routes. */
export const multiplies = (ancestry: Ancestry): boolean => ancestry.goal === 'closure' && ancestry.multiplies === true;

export interface Round {
  /** From 1. The first round reads the user's edges, the others the routes of the round before. */
  number: number;
  /** Routes of these lengths are extended… */
  extend: number[];
  /** …by routes of this length. */
  by: number | 'any';
  /** Routes of this length go on to the next round as they are. */
  keep: number | 'all';
  /** Its output is the result, not routes. */
  last: boolean;
}

const NONE = 0;

/** The closure's rounds go on until one extends nothing; that round's routes are the result. */
export function roundOf(ancestry: Ancestry, number: number): Round {
  const reach = 2 ** (number - 1);
  if (ancestry.goal === 'grandparents') return { number, extend: [1], by: 1, keep: NONE, last: true };
  if (ancestry.goal !== 'depth') return { number, extend: [reach], by: 'any', keep: 'all', last: false };

  // Binary exponentiation: beside the routes of length `reach`, carry those as long as the goal's lower bits.
  const { steps } = ancestry;
  if (reach >= steps) return { number, extend: [], by: NONE, keep: steps, last: true };
  const carried = steps % reach;
  const doubled = 2 * reach <= steps ? [reach] : [];
  if ((steps & reach) === 0) return { number, extend: doubled, by: reach, keep: carried, last: false };
  if (carried === 0) return { number, extend: doubled, by: reach, keep: reach, last: false };
  return { number, extend: [carried, ...doubled], by: reach, keep: NONE, last: false };
}

/**
 * Returns the rounds that a plan lists. If their number depends on the data, it lists two, and marks the second as
 * repeating.
 */
export function plannedRounds(ancestry: Ancestry): { round: Round | ComponentRound; repeats: boolean }[] {
  if (ancestry.goal === 'depth') {
    const rounds = [roundOf(ancestry, 1)];
    while (!rounds[rounds.length - 1].last) rounds.push(roundOf(ancestry, rounds.length + 1));
    return rounds.map((round) => ({ round, repeats: false }));
  }
  const rounds: (Round | ComponentRound)[] =
    ancestry.goal === 'components'
      ? [FIRST_COMPONENT_ROUND, { number: 2, step: 'label', last: true }]
      : [roundOf(ancestry, 1), roundOf(ancestry, 2)];
  return rounds.map((round) => ({ round, repeats: round.number > 1 }));
}
