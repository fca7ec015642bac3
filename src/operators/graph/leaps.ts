/** The line of parents ends before so many steps. */
export const NO_ANCESTOR = -1;
/** It forks on the way, or a name on it has several spellings, so it takes a search. */
export const FORKS = -2;
/** What `leap` takes for each name while it runs. */
export const LEAP_BYTES = 12;

/**
 * Turns each name's only parent into its ancestor `steps` up, by binary lifting. In a tree or a chain, that makes the time
 * grow with the logarithm of --depth. It overwrites `parents`.
 */
export async function leap(parents: Int32Array, steps: number, pause: () => Promise<void>): Promise<Int32Array> {
  const ancestors = new Int32Array(new SharedArrayBuffer(4 * parents.length));
  for (let id = 0; id < ancestors.length; id++) ancestors[id] = id;
  let reach = parents;
  let doubled: Int32Array = new Int32Array(parents.length);
  for (let left = steps; left > 0; left >>= 1) {
    if (left & 1) follow(ancestors, reach, ancestors);
    if (left > 1) follow(reach, reach, doubled);
    [reach, doubled] = [doubled, reach];
    await pause();
  }
  return ancestors;
}

function follow(from: Int32Array, reach: Int32Array, to: Int32Array): void {
  for (let id = 0; id < from.length; id++) to[id] = from[id] < 0 ? from[id] : reach[from[id]];
}
