/** A seeded generator (mulberry32), so that every machine benchmarks the same bytes. */
export class Random {
  constructor(private state: number) {}

  /** A whole number from 0 up to, but not including, `limit`. */
  below(limit: number): number {
    this.state = (this.state + 0x6d2b79f5) | 0;
    let bits = Math.imul(this.state ^ (this.state >>> 15), this.state | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return Math.floor((((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32) * limit);
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)] as Item;
  }

  /** The numbers from 1 to `count`, in random order. */
  shuffledIds(count: number): Uint32Array {
    const ids = new Uint32Array(count);
    for (let last = 0; last < count; last++) {
      const other = this.below(last + 1);
      ids[last] = ids[other] as number;
      ids[other] = last + 1;
    }
    return ids;
  }
}
