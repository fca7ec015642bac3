// Matches each file's columns to its table's by name. Files may order their columns differently, and under
// --union-by-name they may lack some.
import { JoinError, type Place } from '../../base/errors.js';
import { type ByteText, shown } from '../../base/text.js';
import { listColumns, looseName } from '../../rules/columns.js';

/** This position stands for a column that a file lacks, whose cells are all null. */
export const ABSENT = -1;

const MOST_NAMES_SHOWN = 5;

/**
 * Returns the position in one file of each of the table's columns. Throws if the file's columns are not the table's.
 */
export function matchColumns(table: ByteText[], file: ByteText[], unionByName: boolean, place: Place): number[] {
  const columns = pairNames(table, file);
  const paired = new Set(columns);
  const added = file.filter((_, index) => !paired.has(index));
  const lacking = table.filter((_, index) => columns[index] === ABSENT);
  if (added.length === 0 && (unionByName || lacking.length === 0)) return checkRepeats(table, columns, place);
  const listed = (verb: string, names: ByteText[]): string[] =>
    names.length === 0
      ? []
      : [
          `${verb} ${names.slice(0, MOST_NAMES_SHOWN).map(shown).join(', ')}${names.length > MOST_NAMES_SHOWN ? ', …' : ''}`,
        ];
  throw new JoinError(
    'BAD_FILE',
    `this file's header differs from that of the table's first file: it ${[...listed('adds', added), ...listed('lacks', lacking)].join(' and ')}`,
    `${unionByName ? 'Run the join again when nothing is writing to it' : 'Give --union-by-name to fill missing columns with nulls'}. ${listColumns(table)}`,
    place,
  );
}

/** Returns the columns of all the files, in order of first appearance. */
export function unionOfNames(files: Iterable<ByteText[]>): ByteText[] {
  const all: ByteText[] = [];
  for (const names of files) {
    for (const [index, column] of pairNames(names, all).entries()) if (column === ABSENT) all.push(names[index]);
  }
  return all;
}

const isInOrder = (columns: number[]): boolean => columns.every((column, index) => column === index);

/**
 * Returns the place in `names` of each wanted name. Exact matches go first, and the rest ignore letter case and outer
 * spaces.
 */
function pairNames(wanted: ByteText[], names: ByteText[]): number[] {
  const columns = wanted.map(() => ABSENT);
  const taken = new Set<number>();
  for (const spell of [(name: ByteText) => name, looseName]) {
    const free = new Map<ByteText, number[]>();
    for (let index = names.length - 1; index >= 0; index--) {
      if (taken.has(index)) continue;
      const name = spell(names[index]);
      const others = free.get(name);
      if (others) others.push(index);
      else free.set(name, [index]);
    }
    for (const [index, name] of wanted.entries()) {
      if (columns[index] === ABSENT) columns[index] = free.get(spell(name))?.pop() ?? ABSENT;
      taken.add(columns[index]);
    }
    if (!columns.includes(ABSENT)) break;
  }
  return columns;
}

/** Refuses a file that has moved one of two columns of the same name, as only their places tell them apart. */
function checkRepeats(table: ByteText[], columns: number[], place: Place): number[] {
  if (isInOrder(columns)) return columns;
  const counts = new Map<ByteText, number>();
  for (const name of table) counts.set(name, (counts.get(name) ?? 0) + 1);
  const moved = table.find((name, index) => counts.get(name) !== 1 && columns[index] !== index);
  if (moved === undefined) return columns;
  throw new JoinError(
    'BAD_FILE',
    `this file's columns are not in the table's order, and the name ${shown(moved)} fits more than one`,
    'Give each column a name of its own.',
    place,
  );
}
