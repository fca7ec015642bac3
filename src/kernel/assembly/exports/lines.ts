export { joinLines } from '../lines';
export { sortLines } from '../sort-lines';
export { tagRows } from '../tags';
