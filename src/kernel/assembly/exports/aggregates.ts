export { addDistinct, mergeDistinct } from '../aggregates/distinct';
export { addExtremes, mergeExtremes } from '../aggregates/extremes';
export { numberGroupKeys } from '../aggregates/keys';
export { addToLane, mergeLane, writeGroups } from '../aggregates/lanes';
