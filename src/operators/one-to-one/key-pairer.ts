import type { Tally } from '../../rules/tally.js';
import { floatsAt, intsAt, type OrderedBuildSide } from '../ordered/build-side.js';
import type { Entries } from '../ordered/entries.js';
import type { OrderedJob } from '../ordered/ordering.js';
import { ValueSorter } from '../ordered/sort-values.js';
import { ClosestPairs } from './closest-pairs.js';
import { type LeftLists, LeftValues } from './left-values.js';

/**
 * The data from which the pairs of --one-to-one are chosen: the right table's index, and the left table's values, which
 * lie in the same arena.
 */
export interface Pairing {
  side: OrderedBuildSide;
  lists: LeftLists;
  leftTable: Entries;
  /** The address of `lists.scratchBytes` bytes that no other thread uses. */
  scratch: number;
}

/** Returns a function that sorts the left values of the groups from `from` up to `to`, and fills in their partners. */
export function keyPairer(
  job: OrderedJob,
  { side, lists, leftTable, scratch }: Pairing,
  tally: Tally,
): (from: number, to: number) => void {
  const { heap } = side.image;
  const left = new LeftValues(lists, side, leftTable);
  // A key's rows are sorted before its distinct values are listed, so both steps can use the same scratch memory. The
  // sort takes 24 bytes for each row.
  const most = Math.floor(lists.scratchBytes / 24);
  const sorter = new ValueSorter(
    { lows: left.lows, entries: left.rows },
    { lows: floatsAt(heap, [scratch, 2 * most]), entries: intsAt(heap, [scratch + 16 * most, most]) },
    intsAt(heap, [scratch + 20 * most, most]),
    (row) => left.sortTextOfRow(row),
  );
  const pairs = new ClosestPairs(job, left, side, intsAt(heap, [scratch, lists.scratchBytes / 4]), tally);
  const { starts } = left;
  return (from, to) => {
    for (let group = from; group < to; group++) {
      if (starts[group] === starts[group + 1]) continue;
      sorter.sort(starts[group], starts[group + 1]);
      pairs.pair(group);
    }
    pairs.flush();
  };
}
