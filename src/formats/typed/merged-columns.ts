// Merges the schemas of a table's files into one list of columns, for formats in which each file has its own schema.
import type { ByteText } from '../../base/text.js';
import { ABSENT, matchColumns, unionOfNames } from '../folder/match-columns.js';
import { namesOf, type TypedTable } from './table.js';
import { becameText, textNote } from './type-names.js';
import { type ColumnType, commonType, NO_VALUES } from './types.js';

/** One column of one file, with the size of its values as text. The names of its inner fields start with a dot. */
export interface Measured {
  name: ByteText;
  type: ColumnType;
  bytes: number;
  inner: Measured[];
}

/** Matches the files' columns by name, and gives each a type that holds the values of all of them. */
export function mergedColumns(
  files: { file: string; columns: Measured[] }[],
  unionByName: boolean,
): Omit<TypedTable, 'rowCount'> {
  const names = unionOfNames((unionByName ? files : files.slice(0, 1)).map(({ columns }) => namesOf(columns)));
  const columns = names.map(unmeasured);
  const inner = new Map<ByteText, Measured>();
  const notes: string[] = [];
  for (const { file, columns: own } of files) {
    for (const [column, place] of matchColumns(names, namesOf(own), unionByName, { file }).entries()) {
      if (place === ABSENT) continue;
      const before = columns[column].type;
      const { type } = add(columns[column], own[place]);
      if (becameText(before, own[place].type, type))
        notes[column] ??= textNote(names[column], before, own[place].type, file);
      for (const field of own[place].inner) {
        const name = names[column] + field.name;
        inner.set(name, add(inner.get(name) ?? unmeasured(name), field));
      }
    }
  }
  const nested = [...inner.values()];
  return {
    columns: columns.map(({ name, type }) => ({ name, type })),
    nested: nested.map(({ name, type }) => ({ name, type })),
    textBytes: [...columns, ...nested].map(({ bytes }) => bytes),
    notes: notes.filter(Boolean),
  };
}

const unmeasured = (name: ByteText): Measured => ({ name, type: NO_VALUES, bytes: 0, inner: [] });

function add(all: Measured, { type, bytes }: Measured): Measured {
  all.type = commonType([all.type, type]);
  all.bytes += bytes;
  return all;
}
