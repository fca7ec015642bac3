export { splitLineFields, splitRowFields } from '../vectors/split';
export { readDecimalCells, readTimeCells, spellDecimalCells } from '../vectors/values';
export { weaveCells } from '../vectors/weave';
