export { dropEqualKeys } from '../diff/cancel';
export { dropHeldRows, listUnsettledRows } from '../diff/held';
export { diffKeys } from '../diff/keys';
