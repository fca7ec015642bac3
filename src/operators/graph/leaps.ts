/** The line of parents ends before so many steps. */
export const NO_ANCESTOR = -1;
/** It forks on the way, or a name on it has several spellings, so it takes a search. */
export const FORKS = -2;

/**
 * Turns each name's only parent into its ancestor `steps` up, by binary lifting. In a tree or a chain, that makes the time
 * grow with the logarithm of --depth.
 */
export async function leap(parents: Int32Array, steps: number, pause: () => Promise<void>): Promise<Int32Array> {
  const ancestors = new Int32Array(new SharedArrayBuffer(4 * parents.length));
  for (let id = 0; id < ancestors.length; id++) ancestors[id] = id;
  let reach = parents;
  for (let left = steps; left > 0; left >>= 1) {
    const known = reach;
    const follow = (id: number): number => (id < 0 ? id : known[id]);
    if (left & 1) ancestors.set(ancestors.map(follow));
    if (left > 1) reach = known.map(follow);
    await pause();
  }
  return ancestors;
}
