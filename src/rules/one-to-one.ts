// Defines which pairs --one-to-one makes. All pairs of rows that the join allows are put in one order, and are made
// greedily in that order. A pair is skipped if one of its rows is in a pair already. Every kind of join that uses each
// row once takes the order from this file, and is free in how it finds the pairs that come first.
//
// Under an equal key alone, all pairs are equally close. The order then gives a key's n-th left row its n-th right row.

/**
 * Describes the pairs of a left and a right row among which --one-to-one chooses. A pair is identified by a number,
 * whose meaning is up to the join that implements this interface.
 */
export interface Candidates {
  /** Returns a negative number if pair `a` is closer than pair `b`, and zero if they are exactly as close. */
  compareDistances(a: number, b: number): number;
  /** Returns a number by which pairs sort in the order that their left rows have in the left table. */
  leftRow(pair: number): number;
  rightRow(pair: number): number;
}

/**
 * Tells whether pair `a` is made before pair `b`. The closer pair comes first. Of equally close pairs, the earlier left
 * row wins, and then the earlier right row.
 */
export const isMadeBefore = (pairs: Candidates, a: number, b: number): boolean =>
  (pairs.compareDistances(a, b) || pairs.leftRow(a) - pairs.leftRow(b) || pairs.rightRow(a) - pairs.rightRow(b)) < 0;

export interface OneToOneReport {
  /** The left rows that are unmatched only because every right row that suited them went to another left row. */
  partnersTaken: number;
}
