export { numberGroupKeys } from '../aggregates/keys';
export { mergeLane, writeGroups } from '../aggregates/lanes';
