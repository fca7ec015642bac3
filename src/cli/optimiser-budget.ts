// This module lies in the second half of the bundle, so that half has loaded its bytecode before the flag changes.
import { setFlagsFromString } from 'node:v8';

/** How many bytes of bytecode a function runs before V8 looks at it again. V8's own figure is about 66,000. */
const INTERRUPT_BUDGET = 1_000_000;

export const raiseInterruptBudget = (): void => setFlagsFromString(`--interrupt-budget=${INTERRUPT_BUDGET}`);
