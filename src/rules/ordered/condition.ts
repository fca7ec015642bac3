// What an as-of or a range join asks of two rows, beside an equal key.

export type Direction = 'backward' | 'forward' | 'nearest';

/** --within, as an exact decimal. A duration is in seconds. */
export interface Distance {
  amount: string;
  isDuration: boolean;
  /** As it was given. */
  text: string;
}

export interface AsOf {
  kind: 'as-of';
  direction: Direction;
  strict: boolean;
  within?: Distance;
}

/** A range is two columns, or one that holds a CIDR block. The left side of `between` is one value. */
export interface InRange {
  kind: 'between' | 'overlaps';
  halfOpen: boolean;
}

export type Condition = AsOf | InRange;
