// Divides the items of --on, such as `id` or `dest=faa`, into the left and the right table's key. An item is split at
// `=` or at a table's name only if no column has the item's exact name.

import type { ByteText } from '../base/text.js';
import { parseColumn, splitOuterPair, splitPair, splitQualifier, type TableNames } from './column-items.js';
import { type ColumnRef, isName } from './columns.js';

/** The items that an option such as --on or --left-on gives as a table's key. */
export interface KeyItems {
  items: ColumnRef[];
  /** Whether the items are meant for both tables, as those of --on are. Only such items can be pairs like `a=b`. */
  isShared: boolean;
}

export interface KeySide {
  /** The index of this side's table among all the tables joined. It is absent for the result of earlier join steps. */
  table?: number;
  has(name: ByteText): boolean;
}

/** Tells whether the tables' column names are needed to parse the key, because an item contains `=`, `.` or `:`. */
export const isOpenKey = ({ items }: KeyItems): boolean => items.some((item) => isName(item) && /[=.:]/.test(item));

/**
 * Returns one side's key columns. `sides` has the left and the right side, and `own` is 0 for the left key or 1 for the
 * right.
 */
export function keyOf({ items, isShared }: KeyItems, sides: KeySide[], own: number, naming: TableNames): ColumnRef[] {
  return items.map((item) => {
    if (!isName(item)) return item;
    const pair = isShared ? pairOf(item, sides, naming) : undefined;
    const side = sides[own];
    if (!pair) return side.has(item) ? item : (withoutQualifier(item, side, naming, isShared) ?? item);
    const text = pair[own];
    const column = parseColumn(text);
    return isName(column) && side.has(column) ? column : (withoutQualifier(text, side, naming, false) ?? column);
  });
}

function pairOf(item: ByteText, [left, right]: KeySide[], naming: TableNames): ByteText[] | undefined {
  if (left.has(item) && right.has(item)) return undefined;
  const pair =
    splitPair(item).find(([first, second]) => left.has(first) && right.has(second)) ?? splitOuterPair(item)[0];
  if (!pair) return undefined;
  // As in SQL, a pair may have the right table's column first, if that column is qualified with its table's name.
  const isOfRight = (text: ByteText): boolean => !left.has(text) && isQualifiedAs(text, right, naming);
  const isReversed = isOfRight(pair[0]) && !isQualifiedAs(pair[1], right, naming);
  return isReversed ? pair.toReversed() : pair;
}

function isQualifiedAs(text: ByteText, { table }: KeySide, naming: TableNames): boolean {
  // An expression belongs to the table of its first qualified column, so `lower(orders.name)` belongs to `orders`.
  const inner = /(?<=[(\s,]|^)[a-z_]\w*\.[\w"]+/i.exec(text.replace(/'[^']*'/g, ''))?.[0] ?? '';
  const qualified = splitQualifier(text, naming) ?? (text.includes('(') ? splitQualifier(inner, naming) : undefined);
  if (!qualified || table === undefined) return false;
  // In a chain of joins, the qualifier `right` does not identify one table. In a step's key, however, it is taken to
  // mean that step's right table.
  return qualified.tables.includes(table) || (qualified.tables.length === 0 && table > 0);
}

/**
 * Removes the table's name from an item such as `orders.id`, or returns undefined if the item does not name this table.
 * An item for both sides may name either table. Items for the result of earlier steps are left for `ResultColumns` to
 * resolve.
 */
function withoutQualifier(
  text: ByteText,
  side: KeySide,
  naming: TableNames,
  isForBoth: boolean,
): ColumnRef | undefined {
  const qualified = side.table === undefined ? undefined : splitQualifier(text, naming);
  if (!qualified) return undefined;
  // In `1.5 * price`, the `1.` is part of a number, and does not mean table 1.
  if (/^\s*\d+\.\d+\s*[-+*/%|:]/.test(text) && !side.has(qualified.rest)) return undefined;
  const isKnown = qualified.tables.some((table) => table < naming.names.length);
  return isQualifiedAs(text, side, naming) || (isForBoth && isKnown) ? parseColumn(qualified.rest) : undefined;
}
