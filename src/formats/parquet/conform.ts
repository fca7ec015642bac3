// The files of one table may have narrower types than the table has. This module adjusts a file's column so that its
// values are spelled as values of the table's type: `1.5` as `1.50`, a date as its midnight, and a structure with the
// table's fields, in the table's order. The table's type was either widened from its files' or declared by its log.
import { JoinError } from '../../base/errors.js';
import { shown } from '../../base/text.js';
import { looseName } from '../../rules/columns.js';
import { type LoggedColumns, partitionValuesOf } from '../typed/logged.js';
import { typeName } from '../typed/type-names.js';
import { type Column, type ColumnType, isNumber } from '../typed/types.js';
import { WIDENED_FLOAT } from './codes.js';
import type { StoredColumn } from './schema.js';

/** Adjusts one file's column to the table's type, if that type was widened to hold the values of all the files. */
export const widenedTo = (shape: StoredColumn, type: ColumnType): StoredColumn =>
  type.widened ? conformed(shape, type) : shape;

/** Finds each column that a log declares in one of its files. A column that the file lacks is null in all its rows. */
export function loggedShapes(own: StoredColumn[], logged: LoggedColumns, file: string): (StoredColumn | undefined)[] {
  const values = partitionValuesOf(logged, file);
  if (logged.columns[0]?.fieldId !== undefined && own.every(({ fieldId }) => fieldId === undefined)) {
    const reason = "the table's log knows its columns by field ids, and this file has none";
    throw new JoinError('BAD_FILE', reason, 'Repair the table with the program that wrote it.', { file });
  }
  return logged.columns.map((column, place) => {
    const { name, type } = column;
    const text = values[logged.partitions.indexOf(place)];
    if (typeof text === 'string') return { ...absent(column), generated: { text } };
    const stored = text === null || type.kind === 'null' ? undefined : storedAs(column, own);
    const shape = stored && conformed(stored, type, file);
    return shape && (shape.leaves.length > 0 || shape.refused) ? { ...shape, name } : undefined;
  });
}

const absent = ({ name, type }: Column): StoredColumn => ({ name, type, level: 0, repeat: 0, parts: [], leaves: [] });

function storedAs({ name, storedName = name, fieldId }: Column, shapes: StoredColumn[]): StoredColumn | undefined {
  if (fieldId !== undefined) return shapes.find((shape) => shape.fieldId === fieldId);
  return (
    shapes.find((shape) => shape.name === storedName) ??
    shapes.find((shape) => looseName(shape.name) === looseName(storedName))
  );
}

/**
 * Adjusts a file's column so that its values are spelled as values of `type`. If a log has declared that type,
 * `loggedFile` is the file's name, and a file that contradicts the log is refused.
 */
function conformed(shape: StoredColumn, type: ColumnType, loggedFile?: string): StoredColumn {
  if (shape.refused && shape.parts.length === 0) return shape;
  if (loggedFile !== undefined && !widensTo(shape.type, type)) {
    const reason = `${shown(shape.name)} is ${typeName(shape.type)} in this file, but ${typeName(type)} in the table's log`;
    throw new JoinError('BAD_FILE', reason, 'Repair the table with the program that wrote it.', { file: loggedFile });
  }
  if (shape.parts.length === 0) {
    const leaves = shape.leaves.map((leaf) => {
      // Delta Lake specifies that a float which was widened to a double is spelled with all the digits of that double.
      const isExact = loggedFile !== undefined && leaf.physical === 'FLOAT' && 'bits' in type && type.bits === 64;
      return { ...leaf, kind: isExact ? WIDENED_FLOAT : leaf.kind, suffix: suffixOf(leaf.type, type) ?? leaf.suffix };
    });
    return { ...shape, type: type.kind === 'string' ? type : shape.type, leaves };
  }
  const parts = partsOf(shape, type, loggedFile) ?? shape.parts;
  const isHollow = type.kind !== 'struct' && parts.some(({ leaves }) => leaves.length === 0);
  const refused = isHollow
    ? 'structures whose stored fields were all dropped'
    : parts.find((part) => part.refused)?.refused;
  return {
    ...shape,
    parts,
    leaves: parts.flatMap((part) => part.leaves),
    refused: loggedFile ? refused : shape.refused,
  };
}

function partsOf({ parts }: StoredColumn, type: ColumnType, loggedFile?: string): StoredColumn[] | undefined {
  if (type.kind === 'list') return [conformed(parts[0], type.element, loggedFile)];
  if (type.kind === 'map') return [type.key, type.value].map((own, place) => conformed(parts[place], own, loggedFile));
  if (type.kind !== 'struct') return undefined;
  return type.fields.map((field) => {
    const part = loggedFile ? storedAs(field, parts) : parts.find(({ name }) => name === field.name);
    return part ? { ...conformed(part, field.type, loggedFile), name: field.name } : absent(field);
  });
}

function widensTo(own: ColumnType, wider: ColumnType): boolean {
  if (own.kind === 'decimal' && wider.kind === 'decimal') return own.scale <= wider.scale;
  if (own.kind === wider.kind || own.kind === 'null') return true;
  if (own.kind === 'integer') return isNumber(wider);
  if (own.kind === 'date') return wider.kind === 'timestamp';
  return [own, wider].every(({ kind }) => ['string', 'binary', 'json'].includes(kind));
}

/**
 * Returns the text that turns a value into one of a wider type when it is appended, such as `T00:00:00` for a date that
 * becomes a timestamp. Returns undefined if the text that the column already appends will do.
 */
function suffixOf(own: ColumnType, wider: ColumnType): string | undefined {
  if (wider.kind === 'timestamp') return (own.kind === 'date' ? 'T00:00:00' : '') + (wider.utc ? 'Z' : '');
  const scale = own.kind === 'decimal' ? own.scale : 0;
  if (wider.kind !== 'decimal' || wider.scale <= scale) return undefined;
  return (scale === 0 ? '.' : '') + '0'.repeat(wider.scale - scale);
}
