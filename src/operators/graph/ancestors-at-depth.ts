/** Marks a name whose chain of parents ends before the wanted depth. */
export const NO_ANCESTOR = -1;
/**
 * Marks a name that needs a search, because its chain of parents meets a name with several parents or one that is
 * written in another way, as under --ignore-case.
 */
export const FORKS = -2;
/** The bytes of memory for each name that `leap` needs while it computes the ancestors at --depth. */
export const LEAP_BYTES = 12;

/**
 * Returns each name's ancestor `steps` levels up, given each name's only parent. It uses binary lifting, so the time
 * grows with the logarithm of --depth. It overwrites `parents`.
 */
export async function ancestorsAtDepth(
  parents: Int32Array,
  steps: number,
  pause: () => Promise<void>,
): Promise<Int32Array> {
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
