import { JoinError } from '../../base/errors.js';
import { shown } from '../../base/text.js';
import { matchColumns } from '../folder/match-columns.js';
import type { TypedSpec } from '../format.js';
import { namesOf } from '../typed/table.js';
import { loggedShapes, widenedTo } from './conform.js';
import { LEAVE_OUT } from './faults.js';
import { innerFields, type StoredColumn } from './schema.js';

/** Finds the wanted columns of a table in one of its files. */
export function wantedShapes(spec: TypedSpec, own: StoredColumn[], file: string): Map<number, StoredColumn> {
  const { columns, nested = [], log } = spec;
  const names = namesOf(columns);
  const all: (StoredColumn | undefined)[] = log
    ? loggedShapes(own, { columns, ...log }, file)
    : matchColumns(names, namesOf(own), spec.unionByName ?? false, { file }).map(
        (place, column) => own[place] && { ...own[place], name: names[column] },
      );
  const inner = new Map(all.flatMap((shape) => (shape ? innerFields(shape) : [])).map((shape) => [shape.name, shape]));
  for (const { name } of nested) all.push(inner.get(name));
  const types = [...columns, ...nested].map(({ type }) => type);
  const shapes = new Map<number, StoredColumn>();
  for (const column of spec.wanted ?? names.keys()) {
    const shape = all[column];
    if (shape?.refused) {
      const reason = `column ${shown(shape.name)} holds ${shape.refused}, a type that mrjoin does not support`;
      throw new JoinError('BAD_FILE', reason, `${LEAVE_OUT}, or write the file again with it as text.`, { file });
    }
    if (shape) shapes.set(column, widenedTo(shape, types[column]));
  }
  return shapes;
}
