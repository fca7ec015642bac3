import { setImmediate } from 'node:timers/promises';

const CALLS_IN_A_TURN = 256;
let calls = 0;

/** Await it before each blocking call, so that a long run of them lets signals and the host's other work through. */
export const takeTurns = (): Promise<void> | undefined =>
  ++calls % CALLS_IN_A_TURN === 0 ? setImmediate() : undefined;
