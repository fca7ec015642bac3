// Plans a self-join as a series of shuffles, called rounds. A route is a child, one of its ancestors, and the number of
// steps between them. Each round reads routes, drops repeats, and puts two routes together where one ends and the other
// starts. Their lengths double each time, so the number of rounds grows only as the logarithm of the depth.

import { type ComponentRound, FIRST_COMPONENT_ROUND } from './components.js';

/**
 * The goal of a self-join: a tree, grandparents, the ancestors a given number of steps up, all ancestors, or connected
 * components.
 */
export type Ancestry =
  | { goal: 'tree' }
  | { goal: 'grandparents'; via: boolean }
  | { goal: 'depth'; steps: number }
  | { goal: 'closure'; multiplies?: boolean }
  | { goal: 'components' };

/** Tells whether the self-join has --multiply, and so sums the products of a quantity along its paths. */
export const multiplies = (ancestry: Ancestry): boolean => ancestry.goal === 'closure' && ancestry.multiplies === true;

export interface Round {
  /**
   * Rounds count from 1. The first reads the user's edges, and the others read the paths that the round before wrote.
   */
  number: number;
  /** The lengths of the paths from names to ancestors that this round of a self-join extends. */
  extend: number[];
  /** The length of the paths that this round of a self-join appends to those that it extends. */
  by: number | 'any';
  /** The length of the paths that go on to a self-join's next round unchanged. */
  keep: number | 'all';
  /** Whether this is the final round, which writes the result instead of paths. */
  last: boolean;
}

const NONE = 0;

/**
 * Returns what a given round of a self-join does. For a closure, rounds go on until one extends no path, and that
 * round's paths are the result.
 */
export function roundOf(ancestry: Ancestry, number: number): Round {
  const reach = 2 ** (number - 1);
  if (ancestry.goal === 'grandparents') return { number, extend: [1], by: 1, keep: NONE, last: true };
  if (ancestry.goal !== 'depth') return { number, extend: [reach], by: 'any', keep: 'all', last: false };

  // --depth works like binary exponentiation. Each round doubles the paths of length `reach`, and also carries paths
  // whose length is the sum of the wanted depth's lower bits.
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
