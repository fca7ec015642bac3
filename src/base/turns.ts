import { setImmediate } from 'node:timers/promises';

const CALLS_IN_A_TURN = 256;
let calls = 0;

/**
 * Yields to the event loop on every 256th call. Await it before each blocking call, so that a long series of them does
 * not hold up signals or the host program's other work.
 */
export const takeTurns = (): Promise<void> | undefined =>
  ++calls % CALLS_IN_A_TURN === 0 ? setImmediate() : undefined;
