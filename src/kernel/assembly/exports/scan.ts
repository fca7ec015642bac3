export { scanCarriedRows, scanKeyedLines } from '../carried';
export { normaliseKeys } from '../normalise';
export { indexWindow, skipRow } from '../row-index';
export { scanRows } from '../rows';
