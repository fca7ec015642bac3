export { addEntry } from './entries';
export { surveyRows } from './parse';
export { scanRows } from './scan';
export { writeRows } from './write';
