// Keeps V8's optimiser away from code that runs only once for each batch of rows.
//
// The kernel does the work on each row, so optimising the TypeScript code around it gains nothing, and on Node 20 that
// takes a tenth of a short join's processor time. A higher budget leaves such code alone, while a loop over rows still
// reaches it within milliseconds. V8's flags belong to the whole process, so the command does this and the library does
// not.

export function optimiseOnlyHotLoops(): void {
  // The flag --interrupt-budget is set only on Node 20, as later releases of Node do not have it.
  if (!process.versions.node.startsWith('20.')) return;
  let starting = 0;
  process.on('worker', (thread) => {
    starting++;
    // V8 rejects cached bytecode once one of its flags has changed. So the optimiser's flag is set only after each
    // starting thread has sent a message, by which time it has loaded its bytecode.
    thread.once('message', async () => {
      if (--starting === 0) (await import('./optimiser-budget.js')).raiseInterruptBudget();
    });
  });
}
