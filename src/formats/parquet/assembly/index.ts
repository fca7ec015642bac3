// This AssemblyScript module has the loops over a page's values. `../functions.ts` says what each function does.
import { SLACK } from '../codes';

export { findNumberBounds, findTextBounds } from './bounds';
export { findCells, lookUp, spreadCells, totalLength } from './cells';
export { readDeltas, readPrefixed, totalOf } from './deltas';
export { countRecurring, dictionarySize, encodeCells, openDictionary } from './dictionary';
export { formatValues } from './format-values';
export { appendCells, appendCodes, leastStep, pickIndexes, spreadIndexes } from './indexes';
export { parseValues } from './parse-values';
export { dropNullPicks, keepPicked, pickCells, pickCodes, widenCodes } from './picks';
export { addLines, numberTags } from './row-tags';
export { countEqual, openBits, openRuns, readRuns, skipRuns } from './runs';
export { compress, decompress } from './snappy';
export { spellCells } from './spell';
export { countRows, dropNulls, splitRows, unescapeCells } from './split-rows';
export { weaveRows } from './weave';
export { countLevels, writeCodes, writeLevels, writeSameLevels } from './write-runs';

export function allocate(size: i32): i32 {
  return i32(heap.alloc(size + SLACK));
}

export function release(address: i32): void {
  heap.free(address);
}
