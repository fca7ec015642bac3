export { combineRows, insertPage, measurePage, widenAddresses, writePage } from '../build';
export { packChains } from '../chains';
export { countTies, rankRows, useRankedRows } from '../keep';
export { findHeads, hashKeys } from '../lookup';
export { countMatches } from '../matches';
export { countNumbers, findCounted, findNumbers, insertNumbers, readNumbers, writeCountedPage } from '../number-index';
export { joinRows } from '../probe';
export { countUnmatchedKeys, narrowSample, sketchUnmatchedKeys } from '../samples';
export { dropFound, listRows, tallyPage } from '../sweep';
