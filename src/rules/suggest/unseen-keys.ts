// Suggests a key from its column names alone. The samples of two large tables may be too small to share a value even of
// the true key. That happens most easily if both tables are sorted by the key, as each run of sampled rows then covers
// one narrow range.
import type { ColumnSample } from './column-sample.js';
import type { KeyColumn } from './key-column.js';
import { relationOf } from './names.js';
import type { Pair } from './overlap.js';

/** If two samples are expected to share fewer values than this, it is no surprise that they share none. */
const FEW_MEETINGS = 5;
const JUDGED_VALUES = 12;

/**
 * Returns the first pair of columns whose names and kinds fit, and whose samples are too small to be expected to share
 * a value.
 */
export function unseenKey([lefts, rights]: Pair<KeyColumn[]>): Pair<KeyColumn> | undefined {
  const isLikely = (from: KeyColumn, to: KeyColumn): boolean => {
    const relation = relationOf(from.words, to.words);
    const isNamed = relation === 'same' || (relation === 'common' && to.words.keyWord !== undefined);
    const isKeyKind = from.kind === to.kind && (to.kind === 'integer' || to.kind === 'text');
    return isNamed && isKeyKind && to.loosest.isUnique && meetings(from.loosest, to.loosest) < FEW_MEETINGS;
  };
  for (const left of lefts) {
    const right = rights.find((own) => isLikely(left, own) || isLikely(own, left));
    if (right) return [left, right];
  }
  return undefined;
}

/** Returns how many values, or runs of sorted values, the two samples should share if every value has a partner. */
function meetings(from: ColumnSample, to: ColumnSample): number {
  if (to.draw.share === 1) return Infinity;
  if (!isSorted(from) || !isSorted(to)) return from.values.length * to.coverage;
  if (from.draw.isFromStart || to.draw.isFromStart) return 0;
  return from.draw.runEnds.length * to.coverage + to.draw.runEnds.length * from.coverage;
}

function isSorted({ values }: ColumnSample): boolean {
  const first = values.slice(0, JUDGED_VALUES);
  const rises = first
    .slice(1)
    .map((value, at) => (value.length - first[at].length || (value > first[at] ? 1 : -1)) > 0);
  return new Set(rises).size === 1;
}
