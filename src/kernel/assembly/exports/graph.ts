export { findFirsts, listPlaces, uniteEnds } from '../components';
export { gatherEdges, linkEdges } from '../edges';
export { copySpellings, gatherEnds, numberEnds } from '../ends';
export { numberNames, tallyNames } from '../names';
export { writePairs } from '../pairs';
