// Finds a cycle in a self-join's graph, and describes it for an error or the report.
import { JoinError } from '../base/errors.js';
import { type ByteText, quoted } from '../base/text.js';
import { type KeyRules, readableKey } from './keys.js';

const LONGEST_CYCLE_SHOWN = 12;

/** Shows a cycle on one line, without the middle of a long one. */
export function cycleText(cycle: string[]): string {
  const names =
    cycle.length > LONGEST_CYCLE_SHOWN ? [...cycle.slice(0, LONGEST_CYCLE_SHOWN - 2), undefined, cycle[0]] : cycle;
  return names.map((name) => (name === undefined ? '…' : quoted(name))).join(' → ');
}

/** Returns the error for a cycle under --multiply. `cycle` has the keys on the way from a name back to itself. */
export function cycleError(cycle: ByteText[], rules: KeyRules, file: string): JoinError {
  const names = cycle.map((key) => readableKey(key, rules));
  return new JoinError(
    'BAD_FILE',
    `${quoted(names[0])} is its own ancestor, so its quantities have no total: ${cycleText(names)}`,
    'Take one of these edges out. Without --multiply, the report counts the members of all cycles.',
    { file },
  );
}

/**
 * Returns the shortest path from a name back to itself, by breadth-first search. Parents are tried in byte order, so
 * every runner finds the same cycle.
 */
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
