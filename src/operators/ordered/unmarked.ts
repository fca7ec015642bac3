import { REUSED } from '../../kernel/ordered.js';
import type { OrderedBuildSide } from './build-side.js';

const NONE = -1;

/**
 * Marks the right ranges that a left row matches, without listing every pair. Semi and anti joins write no pairs, yet
 * must count the right rows that have one partner or several. This tournament tree holds the ranges that may have fewer
 * than two matches so far, so a thread marks each range at most twice. The range that ends last wins.
 */
export class Unmarked {
  private readonly count: number;
  private readonly winners: Int32Array;

  constructor(private readonly side: OrderedBuildSide) {
    const count = side.entries.length;
    this.count = count;
    this.winners = new Int32Array(2 * count);
    for (let position = 0; position < count; position++) this.winners[count + position] = position;
    for (let node = count - 1; node > 0; node--) this.play(node);
  }

  /** Marks the ranges between two positions in descending order of their high ends, until one does not match. */
  markWhile(from: number, to: number, matches: (position: number) => boolean): void {
    const marked: number[] = [];
    for (let last = this.winnerOf(from, to); last !== NONE && matches(last); last = this.winnerOf(from, to)) {
      this.side.mark(last);
      this.enter(last, NONE);
      if (this.side.marks[last] !== REUSED) marked.push(last);
    }
    for (const position of marked) this.enter(position, position);
  }

  private enter(position: number, player: number): void {
    this.winners[this.count + position] = player;
    for (let node = (this.count + position) >> 1; node > 0; node >>= 1) this.play(node);
  }

  private winnerOf(from: number, to: number): number {
    const { winners, count } = this;
    let winner = NONE;
    for (let low = from + count, high = to + count; low < high; low >>= 1, high >>= 1) {
      if (low & 1) winner = this.side.laterOf(winner, winners[low++]);
      if (high & 1) winner = this.side.laterOf(winner, winners[--high]);
    }
    return winner;
  }

  private play(node: number): void {
    this.winners[node] = this.side.laterOf(this.winners[2 * node], this.winners[2 * node + 1]);
  }
}
