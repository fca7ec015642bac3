// Gives the columns of a result different names, where several tables have a column of the same name.
import { usageError } from '../base/errors.js';
import { type ByteText, shown } from '../base/text.js';
import { foldCase } from '../values/text.js';
import type { Picked, ResultColumn } from './column-finder.js';

/**
 * Returns a name for each column. `ownerOf` numbers the groups of columns, such as tables. Where groups share a name,
 * the lowest one keeps it. The others get a suffix, which is their table's alias from --as or else `_right`.
 */
export function distinctNames(
  picked: Picked[],
  tables: { shape: { alias?: ByteText } }[],
  ownerOf: (column: ResultColumn) => number,
  ignoresCase = false,
): ByteText[] {
  const compared = (name: ByteText): ByteText => (ignoresCase ? foldCase(name) : name);
  const taken = new Set(picked.map(({ name }) => compared(name)));
  const firstOwner = new Map<ByteText, number>();
  for (const { column, name } of picked) {
    firstOwner.set(compared(name), Math.min(ownerOf(column), firstOwner.get(compared(name)) ?? Infinity));
  }
  return picked.map(({ column, name }) => {
    if (firstOwner.get(compared(name)) === ownerOf(column)) return name;
    const suffixed = `${name}_${tables[column.table].shape.alias ?? 'right'}`;
    const free = freeName(suffixed, (own) => taken.has(compared(own)));
    taken.add(compared(free));
    return free;
  });
}

/** Returns the name itself if it is not taken, and otherwise the name with the lowest number that makes it free. */
export function freeName(name: ByteText, isTaken: (name: ByteText) => boolean): ByteText {
  let free = name;
  for (let number = 2; isTaken(free); number++) free = `${name}${number}`;
  return free;
}

/** Refuses a name that --select gives with `as`, if another column of the result has that name too. */
export function checkNewNames(picked: Picked[]): void {
  const clash = picked.find((own) => own.isRenamed && picked.some((other) => other !== own && other.name === own.name));
  if (clash)
    throw usageError(`--select gives two columns the name ${shown(clash.name)}`, 'Rename or drop one of them.');
}
