// AssemblyScript: the loops over a page's values. `../machine.ts` says what each function does.
import { SLACK } from '../codes';

export { findCells, lookUp, spreadCells, totalLength } from './cells';
export { readDeltas, readPrefixed, totalOf } from './deltas';
export { formatValues } from './format-values';
export { greatest, least, parseValues } from './parse-values';
export { countEqual, openBits, openRuns, readRuns, skipRuns, writeRuns } from './runs';
export { compress, decompress } from './snappy';
export { spellCells } from './spell';
export { countRows, dropNulls, splitRows, unescapeCells } from './split-rows';
export { findTextBounds } from './text-bounds';
export { weaveRows } from './weave';

export function allocate(size: i32): i32 {
  return i32(heap.alloc(size + SLACK));
}

export function release(address: i32): void {
  heap.free(address);
}
