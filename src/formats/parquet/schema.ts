// Builds columns from a footer's flat list of schema elements. It follows the format's rules for lists and maps,
// including those for the layouts of old writers.
import type { SchemaElement } from 'hyparquet';
import { type ByteText, toByteText } from '../../base/text.js';
import { type ColumnType, STRING } from '../typed/types.js';
import type { ArrowMeaning } from './arrow-schema.js';
import { PERIOD } from './codes.js';
import { DEEPEST, Unreadable } from './faults.js';
import { annotationName, type Storage, storageOf, typeOfLeaf } from './leaf-types.js';
import { type Legacy, legacyOf } from './legacy-times.js';
import { periodSpeller } from './periods.js';

/**
 * A leaf of the schema, which has one chunk in each row group. Each of its entries has a definition level, which says
 * how much of its path is not null, and a repetition level, which says at what depth a list goes on.
 */
export interface Leaf extends Storage {
  /** The position of the leaf's chunk among the chunks of a row group. */
  index: number;
  path: string[];
  type: ColumnType;
  /**
   * The leaf's highest definition level, and then its highest repetition level. An entry has a value only at the
   * highest definition level.
   */
  level: number;
  repeat: number;
  /** The old rules of Spark or Hive by which the leaf's dates or times were stored, if there are any. */
  legacy?: Legacy;
  /** The frequency of the leaf's values, if they are pandas periods. */
  period?: string;
}

/** Describes how a column, or a value inside one, is stored in a file. This is plain data, so threads can get it. */
export interface StoredColumn {
  name: ByteText;
  type: ColumnType;
  /** The definition level below which the value is null. A list or a map has items only above this level. */
  level: number;
  /** The repetition level that marks each item of a list or a map after the first. */
  repeat: number;
  /** A struct's fields, a list's element, or a map's key and value. */
  parts: StoredColumn[];
  leaves: Leaf[];
  /** The name of a type within the column that mrjoin does not support, if it has one. */
  refused?: string;
  fieldId?: number;
  /** The source of the values of a column that has no pages: one text for every row, or a counter with a step. */
  generated?: { text: ByteText } | { start: bigint; step: bigint };
}

interface Node {
  element: SchemaElement;
  children: Node[];
  leaves: Leaf[];
  level: number;
  repeat: number;
  refused?: string;
}

/**
 * Builds the columns and the leaves of a schema. `arrow` is what Arrow's schema says about each leaf, if the file has
 * one, and `properties` is the footer's key-value metadata.
 */
export function readSchema(
  elements: SchemaElement[],
  arrow: ArrowMeaning[] = [],
  properties = new Map<string, string>(),
): { columns: StoredColumn[]; leaves: Leaf[] } {
  let next = 0;
  let leafCount = 0;
  const readNode = (parent?: { level: number; repeat: number; path: string[] }): Node => {
    const element = elements[next++];
    if (element?.name === undefined) throw new Unreadable('its schema is malformed');
    const repetition = element.repetition_type ?? 'REQUIRED';
    const own = {
      level: parent ? parent.level + Number(repetition !== 'REQUIRED') : 0,
      repeat: parent ? parent.repeat + Number(repetition === 'REPEATED') : 0,
      path: parent ? [...parent.path, element.name] : [],
    };
    if (own.path.length > DEEPEST) {
      throw new Unreadable(`its schema is more than ${DEEPEST} levels deep`, 'Write it again with less nesting.');
    }
    if (parent && !element.num_children && element.type) {
      const meaning = arrow[leafCount];
      const type = typeOfLeaf(element, meaning);
      // The object does not start with a spread, because V8 would then make a hidden class of a kilobyte for each leaf.
      const leaf = { index: leafCount++, ...own, ...valuesOf(element, type ?? STRING, meaning?.period, properties) };
      const refused = type ? undefined : (annotationName(element) ?? (meaning?.period ? 'periods' : element.type));
      return { element, children: [], leaves: [leaf], refused, ...own };
    }
    const children: Node[] = [];
    while (children.length < (element.num_children ?? 0)) children.push(readNode(own));
    return { ...own, element, children, leaves: children.flatMap((child) => child.leaves) };
  };
  const root = readNode();
  return { columns: root.children.map(fieldOf), leaves: root.leaves };
}

function valuesOf(
  element: SchemaElement,
  type: ColumnType,
  period: string | undefined,
  properties: Map<string, string>,
) {
  const values = { type, ...storageOf(element, type) };
  if (period && element.type === 'INT64' && periodSpeller(period)) return { ...values, kind: PERIOD, width: 8, period };
  const legacy = legacyOf(type, properties);
  if (legacy?.writer !== 'hive' || type.kind === 'date') return { legacy, ...values };
  // Hive's timestamps have no zone. They are typed as microseconds, as nanoseconds cannot reach the common year 9999.
  return { ...values, legacy, suffix: '', type: { kind: 'timestamp', unit: 'us', utc: false } as const };
}

const isRepeated = ({ element }: Node): boolean => element.repetition_type === 'REPEATED';

/** Describes a field of the schema. A repeated field outside a LIST or a MAP is a list that can't be null. */
function fieldOf(node: Node): StoredColumn {
  return isRepeated(node) ? collection(node, node, [shapeOf(node)]) : shapeOf(node);
}

/** Describes a single value of a schema node, even if the node is repeated. */
function shapeOf(node: Node): StoredColumn {
  const { element, children, leaves, level, repeat } = node;
  const own = { name: toByteText(element.name), fieldId: element.field_id, level, repeat, leaves };
  if (children.length === 0) {
    return { type: leaves[0]?.type ?? STRING, parts: [], refused: leaves[0] ? node.refused : 'an empty group', ...own };
  }
  const annotation = annotationName(element);
  const [items] = children;
  if (children.length === 1 && isRepeated(items)) {
    const inner = items.children;
    if (annotation === 'MAP' && inner.length > 0 && inner.length <= 2)
      return collection(node, items, inner.map(fieldOf));
    if (annotation === 'LIST') {
      const isOld = inner.length !== 1 || isRepeated(inner[0]) || isOldItemName(items.element.name, element.name);
      return collection(node, items, [shapeOf(isOld ? items : inner[0])]);
    }
  }
  const parts = children.map(fieldOf);
  const fields = parts.map((part) => ({ name: part.name, type: typeWithin(part, level) }));
  const isStruct = annotation === undefined || annotation === 'MAP';
  return { ...own, type: { kind: 'struct', fields }, parts, refused: isStruct ? refusedIn(parts) : annotation };
}

const isOldItemName = (item: string, list: string): boolean => item === 'array' || item === `${list}_tuple`;

/** Describes a list or a map. A map with no values counts as a list of its keys. */
function collection({ element, leaves }: Node, items: Node, parts: StoredColumn[]): StoredColumn {
  const [first, second] = parts.map((part) => typeWithin(part, items.level));
  return {
    name: toByteText(element.name),
    fieldId: element.field_id,
    type: second ? { kind: 'map', key: first, value: second } : { kind: 'list', element: first },
    level: items.level - 1,
    repeat: items.repeat,
    parts,
    leaves,
    refused: refusedIn(parts),
  };
}

const typeWithin = ({ type, level }: StoredColumn, outerLevel: number): ColumnType =>
  level === outerLevel ? { ...type, required: true } : type;

const refusedIn = (parts: StoredColumn[]): string | undefined => parts.find((part) => part.refused)?.refused;

/** Returns the fields of a struct at any depth, each named by its path. */
export function innerFields({ name, type, parts }: StoredColumn): StoredColumn[] {
  if (type.kind !== 'struct') return [];
  return parts
    .filter((part) => part.leaves.length > 0 || part.refused)
    .map((part) => ({ ...part, name: `${name}.${part.name}` }))
    .flatMap((part) => [part, ...innerFields(part)]);
}
