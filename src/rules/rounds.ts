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
   * The number of this round of a self-join, counted from 1. The first round reads the user's rows of child and parent.
   * Each later one reads the paths from names to their ancestors that the round before wrote.
   */
  number: number;
  /**
   * This round of a self-join extends those paths from a name to an ancestor that have one of these numbers of steps.
   */
  extend: number[];
  /** A round of a self-join extends a path to an ancestor by appending a second path, which has this many steps. */
  by: number | 'any';
  /** The paths from a name to an ancestor that have this many steps are passed on to the next round unchanged. */
  keep: number | 'all';
  /** Whether this is a self-join's final round, which writes the result and not the input of another round. */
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

  // --depth N finds the ancestors N steps up in the way that binary exponentiation works. Each round joins paths of
  // `reach` steps, a power of two, into paths twice as long. It also passes on the paths built so far towards N, whose
  // length is the sum of N's bits below `reach`.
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
