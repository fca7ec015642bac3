// A lookup in a large table waits for memory. Reading the slots of a whole batch beforehand lets those waits overlap.

/** The prefetched values are stored here. Without it, the compiler would drop the reads as unused. */
const sum = new Int32Array(1);

/**
 * Pulls the 32-bit integers at the indexes in `places` into the CPU's cache. The loop is unrolled four times so that
 * more reads overlap, and may therefore use up to three indexes beyond `count`.
 */
export function prefetch(words: Int32Array, places: Int32Array, count: number): void {
  let read = 0;
  for (let i = 0; i < count; i = (i + 4) | 0) {
    read ^= words[places[i]] ^ words[places[i | 1]] ^ words[places[i | 2]] ^ words[places[i | 3]];
  }
  sum[0] = read;
}
