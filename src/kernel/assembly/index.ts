// AssemblyScript, which the build compiles to dist/kernel.wasm. `../kernel.ts` says what each function does.
export { findEntries, listIds, paste, useIndex } from './probe';
export { scan } from './scan';
