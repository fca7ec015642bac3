export { scanRows } from './scan-rows';
export { scanStrings } from './scan-strings';
export { writeRows } from './write-rows';
