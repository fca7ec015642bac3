// This module names column types in messages, and words the note for a column that had to become text.
import { type ByteText, fromByteText, shown } from '../../base/text.js';
import type { ColumnType } from './types.js';

/** Returns a name such as `int64`, `decimal(12, 2)` or `list<timestamp(us, UTC)>`. */
export function typeName(type: ColumnType): string {
  switch (type.kind) {
    case 'integer':
      return `${type.signed ? '' : 'u'}int${type.bits}`;
    case 'float':
      return type.bits === 64 ? 'double' : `float${type.bits}`;
    case 'decimal':
      return `decimal(${type.precision}, ${type.scale})`;
    case 'list':
      return `list<${typeName(type.element)}>`;
    case 'map':
      return `map<${typeName(type.key)}, ${typeName(type.value)}>`;
    case 'struct':
      return `struct<${type.fields.map((field) => `${fromByteText(field.name)}: ${typeName(field.type)}`).join(', ')}>`;
    default:
      return 'unit' in type ? `${type.kind}(${type.unit}${'utc' in type && type.utc ? ', UTC' : ''})` : type.kind;
  }
}

/** Returns whether widening `a` and `b` into `common` has turned a typed value, at any depth, into text. */
export const becameText = (a: ColumnType, b: ColumnType, common: ColumnType): boolean =>
  [a, b].some((own) => isTextIn(common, own));

function isTextIn(common: ColumnType, own: ColumnType | undefined): boolean {
  if (!own || own.kind === 'null' || !common.widened) return false;
  if (common.kind === 'list' && own.kind === 'list') return isTextIn(common.element, own.element);
  if (common.kind === 'map' && own.kind === 'map')
    return isTextIn(common.key, own.key) || isTextIn(common.value, own.value);
  if (common.kind === 'struct' && own.kind === 'struct') {
    return common.fields.some(({ name, type }) =>
      isTextIn(type, own.fields.find((field) => field.name === name)?.type),
    );
  }
  return common.kind !== own.kind && (common.kind === 'string' || common.kind === 'json');
}

export const textNote = (column: ByteText, before: ColumnType, own: ColumnType, file: string): string =>
  `${file}: column ${shown(column)} is ${typeName(own)} here, but ${typeName(before)} in earlier parts. No type holds the values of both, so they are read as text.`;
