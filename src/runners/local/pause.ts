import { setImmediate } from 'node:timers/promises';
import type { Scope } from '../../base/scope.js';

/** Yields to the event loop during long work in the driver, and throws if a signal has cancelled the run meanwhile. */
export async function pauseIn(scope: Scope): Promise<void> {
  await setImmediate();
  scope.signal.throwIfAborted();
}
