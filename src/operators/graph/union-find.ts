// Disjoint sets of ids, as a forest. Each id has the id above it in `up`, and the root of a set has a negative number.

/** Returns the root of an id's set, and halves the way there for the next search. */
export function rootOf(up: Int32Array, id: number): number {
  for (let at = id; ; ) {
    const parent = up[at];
    if (parent < 0) return at;
    const grandparent = up[parent];
    if (grandparent < 0) return parent;
    up[at] = grandparent;
    at = grandparent;
  }
}
