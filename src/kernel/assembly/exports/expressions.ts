export { gatherSelected, keepCellsInRange, keepListedCells, mayHaveNullCells } from '../vectors/filters';
export { splitLineFields, splitRowFields } from '../vectors/split';
export { readValueCells, spellDecimalCells } from '../vectors/values';
export { weaveCells } from '../vectors/weave';
