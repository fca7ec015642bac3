// Describes the condition that an as-of or a range join puts on two rows, in addition to an equal key.
import type { Coordinates } from './coordinates.js';

export type Direction = 'backward' | 'forward' | 'nearest';

/** The value of --within, which is how far apart the values that an as-of join pairs may be. */
export interface Distance {
  /** The limit of --within as an exact decimal. If the limit is a duration, this is in seconds. */
  amount: string;
  isDuration: boolean;
  /** The argument of --within as the user typed it. */
  text: string;
}

export interface AsOf {
  kind: 'as-of';
  direction: Direction;
  strict: boolean;
  within?: Distance;
}

/**
 * The condition of --between or --overlaps. A range is two columns, or one that holds a CIDR block. The left side of
 * --between is a single value.
 */
export interface InRange {
  kind: 'between' | 'overlaps';
  halfOpen: boolean;
  /** Under --right-keep, a left row is paired with only one of the ranges that it matches. */
  keepsOne: boolean;
}

export type Condition = (AsOf | InRange) & {
  /** Whether each table counts positions from 0 or from 1, if it is in a genomics format. The planner fills this in. */
  coordinates?: (Coordinates | undefined)[];
};

/** Tells whether a table's ranges exclude their high end. The convention of a genomics format overrides --half-open. */
export function isHalfOpen(condition: Condition, table: number): boolean {
  const own = condition.coordinates?.[table];
  return condition.kind !== 'as-of' && (own ? own === 'from 0' : condition.halfOpen);
}

/** Tells whether 1 is added to a table's positions, because it counts from 0 and the other table from 1. */
export const isShifted = ({ coordinates = [] }: Condition, table: number): boolean =>
  coordinates[table] === 'from 0' && coordinates[1 - table] === 'from 1';
