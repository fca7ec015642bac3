export { numberGroupKeys } from '../aggregates/keys';
export { addToLane, mergeLane, writeGroups } from '../aggregates/lanes';
