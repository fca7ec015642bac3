// AssemblyScript, which the build compiles into every bundle. `../kernel.ts` says what each function does.
export { insertPage, measurePage, writePage } from './build';
export { useArea } from './bytes';
export { scanCarriedRows } from './carried';
export { gatherEdges, linkEdges, measureEdges, scatterEdges } from './edges';
export { joinLines } from './lines';
export { findHeads, hashKeys } from './lookup';
export { numberNames, tallyNames } from './names';
export { readNumbers } from './numbers';
export { writePairs } from './pairs';
export { listRanges, prefetchRanges, takePartners, writeWholePairs } from './partners';
export { countMatches, joinRows } from './probe';
export { indexWindow, skipRow } from './row-index';
export { scanRows } from './rows';
export { narrowSample, sampleLoneKeys } from './samples';
export { findGroups, searchValues } from './search';
export { sweepPage } from './sweep';
export { tagRows } from './tags';
