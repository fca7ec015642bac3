// V8 rejects saved bytecode once one of its flags has changed. This module is loaded with `import()`, which puts it in
// the lazily loaded half of the bundle. That half has therefore loaded its bytecode before the flag changes.
import { setFlagsFromString } from 'node:v8';

/** How many bytes of bytecode a function runs before V8 looks at it again. V8's own figure is about 66,000. */
const INTERRUPT_BUDGET = 1_000_000;

export const raiseInterruptBudget = (): void => setFlagsFromString(`--interrupt-budget=${INTERRUPT_BUDGET}`);
