// From the items of --on to each side's key. Names are taken apart only if no column is called just so.

import type { ByteText } from '../base/text.js';
import { parseColumn, splitOuterPair, splitPair, splitQualifier, type TableNames } from './column-items.js';
import { type ColumnRef, isName } from './columns.js';

/** What an option gives as a table's key. */
export interface KeyItems {
  items: ColumnRef[];
  /** They are for both sides, and may be pairs. */
  isShared: boolean;
}

export interface KeySide {
  /** Its number in the chain. The result so far has none. */
  table?: number;
  has(name: ByteText): boolean;
}

/** Whether the key may depend on the names that the tables have. */
export const isOpenKey = ({ items }: KeyItems): boolean => items.some((item) => isName(item) && /[=.:]/.test(item));

/** `sides` are the left and the right, and `own` is the place of the one whose key this is. */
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
  // SQL takes the two in either order.
  const isOfRight = (text: ByteText): boolean => !left.has(text) && isQualifiedAs(text, right, naming);
  const isReversed = isOfRight(pair[0]) && !isQualifiedAs(pair[1], right, naming);
  return isReversed ? pair.toReversed() : pair;
}

function isQualifiedAs(text: ByteText, { table }: KeySide, naming: TableNames): boolean {
  // An expression belongs to the table of its first qualified column, so `lower(orders.name)` belongs to `orders`.
  const inner = /(?<=[(\s,]|^)[a-z_]\w*\.[\w"]+/i.exec(text.replace(/'[^']*'/g, ''))?.[0] ?? '';
  const qualified = splitQualifier(text, naming) ?? (text.includes('(') ? splitQualifier(inner, naming) : undefined);
  if (!qualified || table === undefined) return false;
  // In a step's own key, `right` is its own table.
  return qualified.tables.includes(table) || (qualified.tables.length === 0 && table > 0);
}

/** The result so far knows its tables' names itself. An item for both sides may name either's table. */
function withoutQualifier(
  text: ByteText,
  side: KeySide,
  naming: TableNames,
  isForBoth: boolean,
): ColumnRef | undefined {
  const qualified = side.table === undefined ? undefined : splitQualifier(text, naming);
  if (!qualified) return undefined;
  // In `1.5 * price`, the 1 is no table.
  if (/^\s*\d+\.\d+\s*[-+*/%|:]/.test(text) && !side.has(qualified.rest)) return undefined;
  const isKnown = qualified.tables.some((table) => table < naming.names.length);
  return isQualifiedAs(text, side, naming) || (isForBoth && isKnown) ? parseColumn(qualified.rest) : undefined;
}
