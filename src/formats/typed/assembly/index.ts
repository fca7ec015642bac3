// AssemblyScript, which the build compiles into build/traits.wasm. `../cell-traits.ts` says what each function does.
export { respellCells, startRows, watchCells } from './cells';
