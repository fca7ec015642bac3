// The entry point of the kernel. This folder is AssemblyScript, which the build compiles to WebAssembly and embeds in
// every bundle. The files in `../calls/` say what each exported function does.
export { useArea } from './bytes';
export * from './exports/aggregates';
export * from './exports/diff';
export * from './exports/exchange';
export * from './exports/expressions';
export * from './exports/fuzzy';
export * from './exports/graph';
export * from './exports/hash';
export * from './exports/lines';
export * from './exports/ordered';
export * from './exports/scan';
export * from './exports/values';
