// Builds the Parquet schema of a result from its columns.
import { isUtf8 } from 'node:buffer';
import type { KeyValue, SchemaElement } from 'hyparquet';
import { usageError } from '../../base/errors.js';
import { type ByteText, fromByteText, shown } from '../../base/text.js';
import type { Column, ColumnType } from '../typed/types.js';
import { writeAnnotations } from './annotations.js';
import { leafOfType } from './leaf-types.js';
import { type Leaf, readSchema, type StoredColumn } from './schema.js';

export interface OutputSchema {
  elements: SchemaElement[];
  columns: StoredColumn[];
  leaves: Leaf[];
  /** Returns the footer's key-value metadata. It is computed on demand, because only the file's assembler needs it. */
  properties(): KeyValue[] | undefined;
}

export function outputSchema(columns: Column[]): OutputSchema {
  const elements = schemaOf(columns);
  const durations = columns
    .flatMap(({ type }) => leafTypes(type))
    .map((type) => (type.kind === 'duration' ? { duration: type.unit } : {}));
  return {
    elements,
    properties: () =>
      writeAnnotations(
        columns,
        durations.some(({ duration }) => duration),
      ),
    ...readSchema(elements, durations),
  };
}

function leafTypes(type: ColumnType): ColumnType[] {
  if (type.kind === 'list') return leafTypes(type.element);
  if (type.kind === 'map') return [type.key, type.value].flatMap(leafTypes);
  return type.kind === 'struct' ? type.fields.flatMap((field) => leafTypes(field.type)) : [type];
}

function schemaOf(columns: Column[]): SchemaElement[] {
  const names = new Set<ByteText>();
  for (const { name } of columns) {
    if (names.has(name)) {
      throw usageError(
        `two columns are called ${shown(name)}, which Parquet's readers refuse`,
        'Give one another name.',
      );
    }
    if (!isUtf8(Buffer.from(name, 'latin1'))) {
      throw usageError(`the name ${shown(name)} is not UTF-8, as Parquet's names must be`, GIVE_ENCODING);
    }
    names.add(name);
  }
  // Every column is optional, because a join may leave any column null.
  const elements = columns.flatMap(({ name, type }) => elementsOf(fromByteText(name), type, false));
  return [{ name: 'schema', num_children: columns.length }, ...elements];
}

export const GIVE_ENCODING = 'Give the encoding that its table was saved in, with --left-encoding or --right-encoding.';

function elementsOf(name: string, type: ColumnType, required = type.required): SchemaElement[] {
  const own = { name, repetition_type: required ? 'REQUIRED' : 'OPTIONAL' } as const;
  const collection = (kind: 'LIST' | 'MAP', items: string, parts: SchemaElement[][]): SchemaElement[] => [
    { ...own, num_children: 1, converted_type: kind, logical_type: { type: kind } },
    { name: items, repetition_type: 'REPEATED', num_children: parts.length },
    ...parts.flat(),
  ];
  switch (type.kind) {
    case 'list':
      return collection('LIST', 'list', [elementsOf('element', type.element)]);
    case 'map':
      return collection('MAP', 'key_value', [elementsOf('key', type.key, true), elementsOf('value', type.value)]);
    case 'struct':
      return [
        { ...own, num_children: type.fields.length },
        ...type.fields.flatMap((field) => elementsOf(fromByteText(field.name), field.type)),
      ];
    default:
      return [{ name, repetition_type: own.repetition_type, ...leafOfType(type) }];
  }
}
