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
  /** The place of the leaf's chunk in a row group. */
  index: number;
  path: string[];
  type: ColumnType;
  /**
   * The highest definition level, and then the highest repetition level. An entry has a value only at the highest
   * `level`.
   */
  level: number;
  repeat: number;
  /** Set if the leaf's dates or times were stored by the calendar of old Java. */
  legacy?: Legacy;
  /** The frequency of the leaf's values, if they are pandas periods. */
  period?: string;
}

/** A column or a value inside one, as plain data. */
export interface Shape {
  name: ByteText;
  type: ColumnType;
  /** The value is null below this definition level. A list or a map has items only above it. */
  level: number;
  /** The repetition level of a list's or a map's further items. */
  repeat: number;
  /** A struct's fields, a list's element, or a map's key and value. */
  parts: Shape[];
  leaves: Leaf[];
  /** The name of a type within the column that mrjoin can't carry, if it has one. */
  refused?: string;
  fieldId?: number;
  /** Set for a column that has no pages. It has one value in every row, or counts the rows by a step. */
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

/** `arrow` is what Arrow's schema says about each leaf, if the file has that schema. `properties` are the footer's. */
export function readSchema(
  elements: SchemaElement[],
  arrow: ArrowMeaning[] = [],
  properties = new Map<string, string>(),
): { columns: Shape[]; leaves: Leaf[] } {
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
      // V8 makes a new hidden class, of about a kilobyte, for each object here that starts with a spread.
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
  // Hive's timestamps have no zone. Nanoseconds could not count to 9999, which its tables use for "always".
  return { ...values, legacy, suffix: '', type: { kind: 'timestamp', unit: 'us', utc: false } as const };
}

const isRepeated = ({ element }: Node): boolean => element.repetition_type === 'REPEATED';

/** A repeated field that no annotation explains is a list that can't be null. */
function fieldOf(node: Node): Shape {
  return isRepeated(node) ? collection(node, node, [shapeOf(node)]) : shapeOf(node);
}

/** Describes one occurrence of the node, even if it is repeated. */
function shapeOf(node: Node): Shape {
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
function collection({ element, leaves }: Node, items: Node, parts: Shape[]): Shape {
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

const typeWithin = ({ type, level }: Shape, outerLevel: number): ColumnType =>
  level === outerLevel ? { ...type, required: true } : type;

const refusedIn = (parts: Shape[]): string | undefined => parts.find((part) => part.refused)?.refused;

/** Returns the fields of a struct at any depth, each named by its path. */
export function innerFields({ name, type, parts }: Shape): Shape[] {
  if (type.kind !== 'struct') return [];
  return parts
    .filter((part) => part.leaves.length > 0 || part.refused)
    .map((part) => ({ ...part, name: `${name}.${part.name}` }))
    .flatMap((part) => [part, ...innerFields(part)]);
}
