import type { ByteText } from '../base/text.js';

/** The shortest way from a name back to itself. Parents are tried in byte order, so every runner finds the same. */
export function shortestCycle(start: ByteText, parentsOf: (key: ByteText) => ByteText[]): ByteText[] {
  const cameFrom = new Map<ByteText, ByteText>();
  const queue = [start];
  for (const name of queue) {
    for (const parent of parentsOf(name).sort()) {
      if (cameFrom.has(parent)) continue;
      cameFrom.set(parent, name);
      queue.push(parent);
    }
    if (cameFrom.has(start)) break;
  }
  const backwards = [start];
  for (let name = cameFrom.get(start); name !== undefined && name !== start; name = cameFrom.get(name))
    backwards.push(name);
  return [start, ...backwards.reverse()];
}
